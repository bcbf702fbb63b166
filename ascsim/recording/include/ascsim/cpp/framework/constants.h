// The sizes, modes and rounding helpers that all families of calls share.
#pragma once

#include "ascsim/cpp/framework/rules.h"

namespace AscendC {

// Kernels mix these with their own numbers, so each has the type that the vendor gives it.
constexpr uint16_t ONE_BLK_SIZE = 32;
constexpr int32_t ONE_REPEAT_BYTE_SIZE = 256, DEFAULT_BLOCK_SIZE = 256, ONE_BYTE_BIT_SIZE = 8;
constexpr int32_t DEFAULT_BLK_NUM = 8, DEFAULT_BLK_STRIDE = 1, MAX_REPEAT_TIMES = 255, HALF_FACTOR = 2;
constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8, HALF_DEFAULT_REPEAT_STRIDE = 4, ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
constexpr uint8_t DEFAULT_DATA_COPY_NBURST = 1, DEFAULT_DATA_COPY_STRIDE = 0;
constexpr uint64_t FULL_MASK = ~uint64_t(0);
constexpr int32_t FULL_MASK_LEN = 128, HALF_MASK_LEN = 64;
constexpr int32_t BLOCK_CUBE = 16, CUBE_MAX_SIZE = 256, DEFAULT_C0_SIZE = 32, BYTE_PER_FRACTAL = 512;
constexpr uint8_t B8_BYTE_SIZE = 1, B16_BYTE_SIZE = 2, B32_BYTE_SIZE = 4, B64_BYTE_SIZE = 8;
constexpr uint8_t B16_DATA_NUM_PER_BLOCK = 16, B32_DATA_NUM_PER_BLOCK = 8;
constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128, B32_DATA_NUM_PER_REPEAT = 64;
constexpr uint32_t ONE_BLK_HALF_NUM = 16, ONE_BLK_FLOAT_NUM = 8;
constexpr uint32_t HALF_REPEAT_SIZE = 128, FLOAT_REPEAT_SIZE = 64, ONE_REPEAT_HALF_SIZE = 128,
                   ONE_REPEAT_FLOAT_SIZE = 64;
constexpr uint32_t INT4_TWO = 2, INT4_BIT_NUM = 4, BRCB_BROADCAST_NUMBER = 8, CACHE_LINE_SIZE = 64;
constexpr uint32_t F32_INF = 0x7f800000, F32_NEG_INF = 0xff800000, F32_NAN = 0x7fc00000;

constexpr uint32_t TOTAL_UB_SIZE = (ascsim::IS_950 ? 248 : 192) * 1024;
// On A2 and A3, some calls keep temporary data in UB from this address on.
constexpr uint32_t TMP_UB_OFFSET = (ascsim::IS_950 ? 248 : 184) * 1024, TMP_UB_SIZE = 8 * 1024;
constexpr int32_t TOTAL_VEC_LOCAL_SIZE = TMP_UB_OFFSET;
constexpr uint32_t TOTAL_L1_SIZE = 512 * 1024 - (ascsim::IS_950 ? 0 : 128);
constexpr uint32_t TOTAL_L0A_SIZE = 64 * 1024, TOTAL_L0B_SIZE = 64 * 1024;
constexpr uint32_t TOTAL_L0C_SIZE = (ascsim::IS_950 ? 256 : 128) * 1024;
constexpr size_t RESERVED_WORKSPACE = 16 << 20;

#if __NPU_ARCH__ == 3510
constexpr uint32_t VECTOR_REG_WIDTH = 256, VECTOR_REG_WIDTH_2XVL = 512, ONE_BLOCK_SIZE = 32;
constexpr uint32_t B64_DATA_NUM_PER_REPEAT = 32;
#endif

enum class RoundMode : uint8_t {
    CAST_NONE,
    CAST_RINT,
    CAST_FLOOR,
    CAST_CEIL,
    CAST_ROUND,
    CAST_TRUNC,
    CAST_ODD,
    CAST_HYBRID,
    CAST_EVEN,
    CAST_ZERO,
    UNKNOWN = 0xFF,
};
enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };
enum class CacheMode { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT = 4 };
enum class CacheRwMode { READ = 1, WRITE, RW };

constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
constexpr uint32_t ConstCeil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }
constexpr int32_t CeilDivision(int32_t a, int32_t b) { return b ? (a + b - 1) / b : 0; }

constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
constexpr uint32_t GetUBSizeInBytes() { return ascsim::IS_950 ? TOTAL_UB_SIZE : 0; }
constexpr uint32_t GetRuntimeUBSize() { return GetUBSizeInBytes(); }  // less only beside SIMT
constexpr uint32_t GetVecLen() { return ascsim::IS_950 ? ONE_REPEAT_BYTE_SIZE : 0; }

}  // namespace AscendC
