// The modes of a core, which its control register holds.
#pragma once

#include "ascsim/cpp/framework/constants.h"

namespace ascsim {

// These take bits `first` to `last` of the control register.
constexpr uint64_t bit_range(int first, int last) { return ~uint64_t(0) >> (63 - last + first) << first; }

inline uint64_t get_control_bits(int first, int last) {
    return (ask<uint64_t>("get_ctrl") & bit_range(first, last)) >> first;
}

inline void set_control_bits(int first, int last, uint64_t value) {
    uint64_t others = last - first == 63 ? 0 : ask<uint64_t>("get_ctrl") & ~bit_range(first, last);
    issue("set_ctrl", {others | value << first});
}

// Hints for the L2 cache, by CacheRwMode. They have no effect on values.
struct ScalarCacheModes {
    bool is_set[4];
    AscendC::CacheMode modes[4];
};

}  // namespace ascsim

namespace AscendC {

inline void InitSocState() { ascsim::issue("init_soc_state"); }

template <int8_t First, int8_t Last> void SetCtrlSpr(int64_t value) { ascsim::set_control_bits(First, Last, value); }
template <int8_t First, int8_t Last> int64_t GetCtrlSpr() { return ascsim::get_control_bits(First, Last); }
template <int8_t First, int8_t Last> void ResetCtrlSpr() {
    constexpr uint64_t usual = uint64_t(1) << 60 | 1 << 3;
    SetCtrlSpr<First, Last>((usual & ascsim::bit_range(First, Last)) >> First);
}

enum class SaturationMode : uint8_t { FLOAT, FLOAT8, INT, CAST };
enum class OverrideStrategy : uint8_t { USE_API, USE_GLOBAL };

constexpr int8_t SATURATION_BITS[] = {48, 50, 53, 59};  // only that of INT means saturation when it is 1

template <SaturationMode Mode> void SetSaturationFlag(bool saturates) {
    SetCtrlSpr<SATURATION_BITS[int(Mode)], SATURATION_BITS[int(Mode)]>(saturates == (Mode == SaturationMode::INT));
}
template <SaturationMode Mode> bool GetSaturationFlag() {
    return GetCtrlSpr<SATURATION_BITS[int(Mode)], SATURATION_BITS[int(Mode)]>() == (Mode == SaturationMode::INT);
}

#if __NPU_ARCH__ == 3510
template <OverrideStrategy Strategy> void SetSaturationStrategy() { SetCtrlSpr<60, 60>(int(Strategy)); }
inline OverrideStrategy GetSaturationStrategy() { return OverrideStrategy(GetCtrlSpr<60, 60>()); }

template <CacheRwMode Use, CacheMode Mode> void SetScalarCacheMode() {
    auto& [is_set, modes] = ascsim::per_core<ascsim::ScalarCacheModes>();
    is_set[int(Use)] = true, modes[int(Use)] = Mode;
}
template <CacheRwMode Use> CacheMode GetScalarCacheMode() {
    auto& [is_set, modes] = ascsim::per_core<ascsim::ScalarCacheModes>();
    return is_set[int(Use)] ? modes[int(Use)] : CacheMode::CACHE_MODE_NORMAL;
}
#endif

}  // namespace AscendC
