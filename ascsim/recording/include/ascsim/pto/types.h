// PTO's keywords, enumerations and constants. Host code includes this too.
#pragma once

#include "ascsim/operands.h"

#pragma ascsim uses pipe_t event_t QuantMode_t mem_dsb_t

#define AICORE __aicore__
#define PTO_INLINE inline
#define PTO_INTERNAL __aicore__ inline
#define PTO_INST __aicore__ inline
#define PTO_STATIC_ASSERT static_assert
#define PTO_ASSERT(condition, ...) assert(condition)
#define PTO_CPU_ASSERT(...)
#define PTO_DIV_ROUNDUP(value, unit) (((value) + (unit) - 1) / (unit))
#define PTO_CEIL(value, unit) (PTO_DIV_ROUNDUP(value, unit) * (unit))
#define __tf__
#define __in__
#define __out__
#define __fp16 half
#define __cce_get_tile_ptr(pointer) (pointer)

#if __NPU_ARCH__ == 2201
#define PTO_NPU_ARCH_A2A3
#else
#define PTO_NPU_ARCH_A5
#endif

#ifdef __PTO_AUTO__
#error "ascsim does not record PTO's auto mode, in which the vendor's compiler places tiles and adds events"
#endif

// `building/dialects/pto.py` puts the enumerations of the instruction set here.
#pragma ascsim tile_enums

namespace ascsim {

inline constexpr bool IS_950 = __NPU_ARCH__ != 2201;
inline constexpr int SECOND_VECTOR_CORE = 16;  // what the 950's cube core adds to the id of a flag

}  // namespace ascsim

namespace pto {

using ::int4b_t;

enum class BLayout { RowMajor, ColMajor };
enum class SLayout { NoneBox, RowMajor, ColMajor };
enum class TileLayoutCustom { ND, DN, NZ, ZN, ZZ, NONE };

inline constexpr int DYNAMIC = -1;
inline constexpr int BLOCK_BYTE_SIZE = 32, C0_SIZE_BYTE = 32, BLOCK_LEN = 16, CUBE_BLOCK_SIZE = 512;
inline constexpr int REPEAT_BYTE = 256, REPEAT_MAX = 255, REPEAT_STRIDE_MAX = 255, CCE_VL = 256;
inline constexpr int FRACTAL_NZ_ROW = 16, FRACTAL_ZZ_ROW = 16, ACC_C0_SIZE = 16;
inline constexpr int MX_ROW_LEN = 16, MX_COL_LEN = 2, MX_BLOCK_SIZE = 32;
inline constexpr uint32_t BLOCK_SIZE = 32, B4_C0_SIZE = 64, TMP_UB_OFFSET = 184 << 10, TMP_UB_SIZE = 8 << 10;
inline constexpr uint64_t BLOCK_MAX_PER_REPEAT = 8, MASK_LEN = 64;

namespace GlobalTensorDim {
inline constexpr int DIM_0 = 0, DIM_1 = 1, DIM_2 = 2, DIM_3 = 3, DIM_4 = 4, TOTAL_DIM = 5;
}

namespace TileConfig {
inline constexpr int fractalABSize = 512, fractalCSize = 1024, fractalMxSize = 32, alignedSize = 32;
inline constexpr int fixedRowSize = 16, fixedColSize = 16, fixedMxRowSize = 16, fixedMxColSize = 2;
}  // namespace TileConfig

using TRandomKey = uint32_t[2];
using TRandomCounter = uint32_t[4];

struct MrgSortExecutedNumList {
    uint16_t mrgSortList0, mrgSortList1, mrgSortList2, mrgSortList3;
};

// A pad value of one's own has its bits in the lower half.
constexpr PadValue PadValueCustom16(uint16_t bits) { return PadValue(uint64_t(PadValue::CustomBase) + bits); }
constexpr bool isCustomPadValue(PadValue pad) { return pad >= PadValue::CustomBase; }
constexpr uint32_t getCustomPadBits(PadValue pad) { return uint32_t(pad); }

template <class T> constexpr PadValue PadValueCustom(T value) {
    uint64_t base = uint64_t(PadValue::CustomBase);
    if constexpr (std::is_floating_point_v<T>)
        return PadValue(base + __builtin_bit_cast(uint32_t, float(value)));
    else if constexpr (std::is_integral_v<T>)
        return PadValue(base + uint32_t(std::make_unsigned_t<T>(value)));
    else
        return PadValueCustom16(value.bits);
}
template <auto Value> inline constexpr PadValue PadCustom = PadValueCustom(Value);

constexpr int32_t CeilDivision(int32_t value, int32_t unit) { return unit ? (value + unit - 1) / unit : 0; }
constexpr uint32_t CeilAlignment(uint32_t value, uint32_t unit) { return unit ? (value + unit - 1) / unit * unit : 0; }

template <MaskPattern Pattern> constexpr int GetTimesByMask() {
    return Pattern == MaskPattern::P1111 ? 1 : Pattern <= MaskPattern::P1010 ? 2 : 4;
}

}  // namespace pto
