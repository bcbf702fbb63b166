// What the vendor's compiler knows without any header. Every source begins with it.
#pragma once

#include <cassert>

#include "ascsim/arrays.h"
#include "ascsim/calls.h"
#include "ascsim/kernels.h"
#include "ascsim/printing.h"
#include "ascsim/scalars.h"
#include "ascsim/uncached.h"

// The rewriter reads these words and removes them. They are macros so that a source's own fallback stays off.
#define __aicore__ __aicore__
#define __global__ __global__
#define __gm__ __gm__
#define __ubuf__ __ubuf__
#define __kfc_workspace__ __kfc_workspace__

#define __local_mem__ __ubuf__
#define GM_ADDR __gm__ uint8_t*
#define __forceinline__ inline
#define __inline__ inline
#define __host__
#define __host_aicore__ [ host, aicore ]
#define ASCENDC_HOST __host__
#define ASCENDC_AICORE __aicore__
#define ASCENDC_HOST_AICORE __host_aicore__
#define __VEC_SCOPE__ __vec_scope__
#define __BLOCK_LOCAL__ __attribute__((section("ascsim_block_local")))
#define ASC_IS_AIC (::ascsim::on_cube_core)
#define ASC_IS_AIV (!::ascsim::on_cube_core)
#define ASCEND_IS_AIC ASC_IS_AIC
#define ASCEND_IS_AIV ASC_IS_AIV
#define ascendc_assert(condition, ...) assert(condition)

// The program knows these without asking the interpreter.
inline int64_t asc_get_block_idx() { return block_idx; }
inline int64_t asc_get_block_num() { return block_num; }
inline int64_t asc_get_sub_block_id() { return ascsim::sub_block_idx; }
inline int64_t asc_get_sub_block_num() { return ascsim::sub_block_num; }
inline int64_t get_block_idx() { return block_idx; }
inline int64_t get_block_num() { return block_num; }
inline int64_t get_subblockid() { return ascsim::sub_block_idx; }
inline int64_t get_subblockdim() { return ascsim::sub_block_num; }
constexpr int64_t asc_get_vf_len() { return 256; }
constexpr uint64_t get_imm(uint64_t address) { return address; }

// A hint for the instruction cache.
template <class Length> void icache_preload(Length) {}

template <auto Function, class... Arguments> void asc_vf_call(Arguments&&... arguments) {
    if (ascsim::runs_on_vector()) Function(static_cast<Arguments&&>(arguments)...);
}

// `building/declarations.py` puts the instructions, builtins, registers, enums and configs that a source names here.
#pragma ascsim declarations
