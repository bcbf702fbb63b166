// All that a caller has told a tiling class about its product.
#pragma once

#include <algorithm>

#include "ascsim/cpp/tiling/matmul/types.h"

namespace ascsim::matmul_host {

namespace api = ::matmul_tiling;

constexpr int64_t UNSET = -1;
constexpr int64_t FRACTAL = 16;  // rows of a fractal
constexpr int64_t FRACTAL_BYTES = 512;
constexpr int64_t WIDEST_BASE = 256;  // the columns of biases that the bias table of A2 holds

constexpr int64_t ceil_div(int64_t count, int64_t unit) { return (count + unit - 1) / unit; }
constexpr int64_t round_up(int64_t count, int64_t unit) { return ceil_div(count, unit) * unit; }

// Returns 0 for a type that Matmul's tilings do not know.
constexpr int64_t bits_of(api::DataType type) {
    using api::DataType;
    switch (type) {
        case DataType::DT_INT4:
        case DataType::DT_FLOAT4_E2M1:
        case DataType::DT_FLOAT4_E1M2:
            return 4;
        case DataType::DT_INT8:
        case DataType::DT_UINT8:
        case DataType::DT_HIFLOAT8:
        case DataType::DT_FLOAT8_E4M3FN:
        case DataType::DT_FLOAT8_E5M2:
        case DataType::DT_FLOAT8_E8M0:
            return 8;
        case DataType::DT_FLOAT16:
        case DataType::DT_BF16:
        case DataType::DT_BFLOAT16:
        case DataType::DT_INT16:
        case DataType::DT_UINT16:
            return 16;
        case DataType::DT_FLOAT:
        case DataType::DT_INT32:
        case DataType::DT_UINT32:
            return 32;
        case DataType::DT_INT64:
        case DataType::DT_UINT64:
            return 64;
        default:
            return 0;
    }
}

struct Matrix {
    api::TPosition position = api::TPosition::GM;
    api::CubeFormat format = api::CubeFormat::ND;
    api::DataType type = api::DataType::DT_FLOAT;
    bool is_transposed = false;

    int64_t bits() const { return bits_of(type); }
    int64_t bytes(int64_t count) const { return count * bits() / 8; }
    int64_t per_block() const { return 256 / bits(); }  // the elements in 32 bytes, which the vendor calls C0
    bool is_nz() const { return format == api::CubeFormat::NZ; }
    bool is_in_l1() const { return position == api::TPosition::TSCM; }
};

// What the caller wants along one of M, N and K, in elements.
struct Axis {
    int64_t original = UNSET;  // of the matrix in memory
    int64_t computed = UNSET;  // of the part of it that is multiplied
    int64_t single = UNSET, least_single = UNSET, most_single = UNSET, single_unit = 1;  // on one core
    int64_t base = UNSET, most_base = UNSET;                                             // in one `Mmad`

    int64_t length() const { return computed == UNSET ? original : computed; }
};

struct Sizes {
    int64_t m, n, k;
};

// The axes B, S, N, G and D of a batch.
struct BatchLayout {
    int32_t b = 0, s = 0, n = 0, g = 0, d = 0;
};

// In bytes. The defaults are those of A2, as for the vendor's classes when they are given no platform.
struct Space {
    int64_t l1 = 512 * 1024 - 256, l0c = 128 * 1024, ub = 192 * 1024 - 256, l0a = 64 * 1024, l0b = 64 * 1024;
    int64_t bias_table = 1024;
};

struct Request {
    bool is_950 = false;
    Space space;
    int64_t cores = 1;

    Matrix a, b, c, bias;
    bool are_scales_in_gm = true;
    Axis m, n, k;
    int64_t original_kb = UNSET;

    BatchLayout a_layout, b_layout, c_layout;
    int32_t batch = 0;
    bool is_normal_batch = false;  // whose matrices need not all fit L1

    api::MatmulConfigParams config;
    bool has_bias = false, has_scale_vector = false, is_mx = false, is_sparse = false, splits_k = false;

    bool has_single_shape() const { return m.single != UNSET || n.single != UNSET || k.single != UNSET; }
    bool is_shape_left_open() const {
        return cores > 1 && !has_single_shape() && m.computed == UNSET && n.computed == UNSET;
    }
    bool is_n_buffer_33() const { return config.scheduleType == api::ScheduleType::N_BUFFER_33; }
    bool is_outer_product() const { return config.scheduleType == api::ScheduleType::OUTER_PRODUCT; }

    // The multiples of which L1 and L0 hold a base block. An axis that is transposed on its way comes in squares.
    Sizes units() const {
        bool are_both_along_k = !a.is_transposed && b.is_transposed;
        int64_t along_k = are_both_along_k ? a.per_block() : std::max(FRACTAL, a.per_block());
        if (is_mx || is_sparse) along_k = 64;
        if (is_mx && a.format == api::CubeFormat::VECTOR) along_k = 1024;
        return {a.is_transposed ? std::max(FRACTAL, a.per_block()) : FRACTAL,
                b.is_transposed ? FRACTAL : std::max(FRACTAL, b.per_block()), along_k};
    }
};

// Thrown inside `GetTiling`, which then returns -1.
struct NoTiling {
    const char* reason;
};

}  // namespace ascsim::matmul_host
