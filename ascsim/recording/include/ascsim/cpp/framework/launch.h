// A core's kind, and its place in its launch.
#pragma once

#include "ascsim/cpp/framework/events.h"

#define ASCEND_IS_NOT_AIC ASCEND_IS_AIV
#define ASCEND_IS_NOT_AIV ASCEND_IS_AIC

namespace AscendC {

constexpr int32_t MIX = 0, AIC = 1, AIV = 2;

using ::asc_vf_call;

// Unlike `block_idx`, this counts the vector cores of a mixed launch one by one.
inline int64_t GetBlockIdx() { return block_idx * ascsim::sub_block_num + ascsim::sub_block_idx; }
inline int64_t GetBlockNum() { return block_num; }
inline int64_t GetSubBlockIdx() { return ascsim::sub_block_idx; }
inline int64_t GetSubBlockNum() { return ascsim::sub_block_num; }
inline int64_t GetTaskRatio() { return ascsim::sub_block_num; }
inline int64_t GetTaskRation() { return ascsim::sub_block_num; }

inline void* GetSsbufBaseAddr() { return ascsim::pointer_at("SSBUF", 0); }

inline void GetArchVersion(uint32_t& version) { version = __NPU_ARCH__; }
inline int64_t GetSystemCycle() { return ascsim::ask<int64_t>("asc_get_system_cycle"); }
inline int64_t GetProgramCounter() { return ascsim::ask<int64_t>("asc_get_program_counter"); }

template <int Count = 1> void Nop() {
    if (ascsim::IS_950 && Count > 0) PipeBarrier<PIPE_ALL>();
}

enum class EngineType : int32_t { AIC = 1, AIV };

template <EngineType Kind, auto Function, class... Arguments> void Async(Arguments... arguments) {
    if (Kind == EngineType::AIC ? ascsim::runs_on_cube() : ascsim::runs_on_vector()) Function(arguments...);
}

}  // namespace AscendC

// A source that needs this as a constant is compiled once for each kind of core: see `building/per_unit.py`.
#if defined(__DAV_CUBE__)
constexpr int32_t g_coreType = AscendC::AIC;
#elif defined(__DAV_VEC__)
constexpr int32_t g_coreType = AscendC::AIV;
#else
constexpr struct {
    operator int32_t() const { return ascsim::on_cube_core ? AscendC::AIC : AscendC::AIV; }
} g_coreType;
#endif
