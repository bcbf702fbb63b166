// Which template arguments and operands the vendor's library takes, and which of those ascsim does.
#pragma once

#include "ascsim/cpp/libraries/matmul/cube/room.h"

namespace ascsim::matmul {

inline bool is_among(CubeFormat format, std::initializer_list<CubeFormat> formats) {
    for (CubeFormat each : formats) {
        if (format == each) return true;
    }
    return false;
}

inline void check_formats(const Kind& kind) {
    using F = CubeFormat;
    for (const MatrixKind* matrix : {&kind.inputs[LEFT], &kind.inputs[RIGHT], &kind.result}) {
        bool is_result = matrix == &kind.result, is_left = matrix == &kind.inputs[LEFT];
        bool is_known = is_among(matrix->format, {F::ND, F::NZ, F::COLUMN_MAJOR}) ||
                        (is_result && matrix->format == F::ND_ALIGN) ||
                        (is_left && is_among(matrix->format, {F::VECTOR, F::SCALAR}));
        bool needs_nz = matrix->memory == Hardware::L0C || (!is_result && matrix->memory == Hardware::L1);
        if (matrix->format == F::COLUMN_MAJOR && !IS_950) not_on_this_product("`CubeFormat::COLUMN_MAJOR`");
        if (!is_known || (needs_nz && matrix->format != F::NZ) ||
            (matrix->format == F::COLUMN_MAJOR && matrix->memory != Hardware::GM)) {
            fail("no-overload",
                 Message("Matmul does not take %s in this format at this position", is_result ? "C"
                                                                                    : is_left ? "A"
                                                                                              : "B"),
                 "ND and NZ go anywhere, except that TSCM inputs and CO1 are NZ; COLUMN_MAJOR is for GM, VECTOR for A, "
                 "and ND_ALIGN for C");
        }
    }
}

inline void check_kind(const Kind& kind) {
    const MatmulConfig& config = kind.config;
    check_formats(kind);
    if (kind.is_mx && !IS_950) not_on_this_product("a Matmul with MX scales");
    if (kind.is_sparse && IS_950) not_on_this_product("a sparse Matmul");
    if (kind.inputs[LEFT].element.bits != kind.inputs[RIGHT].element.bits ||
        config.decompMode != DecompressionMode::DECOMP_NONE) {
        cube_unit::only_on_other_chips("a Matmul whose A and B differ in width", "dequantise B on a vector core first");
    }
    if (kind.has_own_modules)
        not_simulated("a `MatmulPolicy` with modules of its own", "use callbacks, or the basic API");
    if (config.intraBlockPartSum)
        not_simulated("`intraBlockPartSum`", "let the second vector core's product add atomically");
    if (kind.is_sparse &&
        (kind.inputs[RIGHT].memory != Hardware::GM || kind.inputs[RIGHT_EXTRA].memory != Hardware::GM)) {
        not_simulated("a sparse matrix or its indices outside global memory");
    }
    bool has_callback = kind.load_callbacks[LEFT] || kind.load_callbacks[RIGHT] || kind.store_callback;
    if (config.enableStaticPadZeros && (has_callback || kind.result.memory == Hardware::L0C)) {
        not_simulated("`enableStaticPadZeros` with callbacks or a result at CO1, whose layouts it changes");
    }
    if (has_callback && (kind.is_batched() || kind.is_mx)) not_simulated("callbacks of a batched or an MX Matmul");
}

inline void check_input(const Kind& kind, const TCubeTiling& tiling, int role, const Input& input) {
    const MatrixKind& matrix = kind.inputs[role];
    const char* name = ROLE_NAMES[role];
    if (role != QUANT && input.memory != matrix.memory) {
        fail("no-overload",
             Message("the type of %s says that it lies in %s, and this tensor lies in %s", name,
                     space_name(matrix.memory), space_name(input.memory)),
             "give its `MatmulType` the tensor's position");
    }
    if (role == QUANT && input.memory == Hardware::UB)
        fail("no-overload", "the quantisation vector must lie in global memory or L1");
    if (role == BIAS && !tiling.isBias && tiling.baseK) {
        fail("constraint", "`SetBias` with a tiling whose `isBias` is 0",
             "call the tiling's `EnableBias(true)` on the host");
    }
    if (role == BIAS) require_room("`baseN` biases", 4 * tiling.baseN, Hardware::BIAS, size_of(Hardware::BIAS));
    if (input.is_transposed && !matrix.may_transpose && role < LEFT_EXTRA) {
        report("warning", "constraint", Message("%s is transposed, and its `MatmulType` does not allow for that", name),
               "pass `true` as the type's fourth argument, so that L1 has room for either shape");
    }
    if (role == LEFT && input.is_transposed &&
        (matrix.format == CubeFormat::VECTOR || (matrix.element.bits == 4 && !IS_950))) {
        fail("constraint", "Matmul cannot transpose an A that is a vector, or of `int4b_t`");
    }
    if (role == RIGHT && kind.is_sparse && !input.is_transposed) fail("constraint", "a sparse B must be transposed");
}

// Comes before a product's first call.
inline void check_job(const Kind& kind, const TCubeTiling& tiling, const Job& job) {
    constexpr const char* setters[] = {"SetTensorA", "SetTensorB", "SetTensorScaleA", "SetTensorScaleB"};
    if (!tiling.baseK) {
        fail("constraint", "this Matmul object has no tiling, or one of zeros",
             "pass it to `REGIST_MATMUL_OBJ` or `Init`, and check that `GetTiling` did not return -1");
    }
    for (int role = 0; role < BIAS; ++role) {
        bool has_callback = role < LEFT_EXTRA && kind.load_callbacks[role];
        if (!kind.has(role) || job.inputs[role].is_set || has_callback) continue;
        fail("constraint", Message("this product needs `%s` first",
                                   kind.is_sparse && role > RIGHT ? "SetSparseIndex" : setters[role]));
    }
    if (job.outer[LEFT] < 1 || job.outer[RIGHT] < 1 || job.k < 1) {
        fail("range",
             Message("a product's M, N and K must be positive, found %d, %d and %d", job.outer[LEFT], job.outer[RIGHT],
                     job.k),
             "let a core that has no part of C return early");
    }
}

inline void require_new_product(bool is_new) {
    if (!is_new)
        fail("constraint", "this object's product is done, so this call would compute nothing",
             "call `SetTensorA` or `SetTensorB` again");
}

// For a call that the configuration has switched off. Returns whether it is on.
inline bool is_enabled(bool is_on, const char* call, const char* option) {
    if (!is_on)
        cube_unit::has_no_effect(call, Message("while `%s` is false", option), "turn it on in the `MatmulConfig`");
    return is_on;
}

}  // namespace ascsim::matmul
