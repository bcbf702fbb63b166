// What one product is made of, without template arguments, so that one piece of code serves all Matmul objects.
#pragma once

#include "ascsim/cpp/copies/matrices.h"
#include "ascsim/cpp/cube/cube.h"
#include "ascsim/cpp/framework/global_memory.h"
#include "ascsim/cpp/libraries/matmul/constant_tiling.h"

namespace ascsim::matmul {

using AscendC::Hardware;

constexpr int ROWS = 16;        // of a fractal
constexpr int BLOCK = 32;       // bytes, which are a fractal's width
constexpr int FRACTAL = 512;    // bytes
constexpr int SCALED_RUN = 64;  // elements along K that have one pair of MX scales

// The two matrices come first, and are called sides. What goes with each along K follows: MX scales, or sparse indices.
enum Role { LEFT, RIGHT, LEFT_EXTRA, RIGHT_EXTRA, BIAS, QUANT, ROLES };
constexpr int side_of(int role) { return role % 2; }

constexpr const char* ROLE_NAMES[] = {"A", "B", "scaleA", "scaleB", "the bias", "the quantisation vector"};

struct Element {
    const char* name;
    int bits;
    void (*copy_to_nz)(void* in_l1, void* in_gm, const AscendC::Nd2NzParams&);

    constexpr int in_block() const { return BLOCK * 8 / bits; }
    constexpr int64_t bytes(int64_t count) const { return (count * bits + 7) / 8; }
    Operand at(const void* pointer) const { return {Operand::POINTER, name, 0, pointer}; }
};

template <class T> void copy_to_nz(void* in_l1, void* in_gm, const AscendC::Nd2NzParams& shape) {
    copies::load_nz_to_l1("asc_copy_gm2l1_nd2nz", static_cast<T*>(in_l1), static_cast<T*>(in_gm), shape, false);
}

template <class T> constexpr Element element_of = {type_name<T>(), bits_of<T>, copy_to_nz<T>};

// A `MatmulType`.
struct MatrixKind {
    Element element = element_of<uint8_t>;
    Hardware memory = Hardware::GM;
    CubeFormat format = CubeFormat::ND;
    LayoutMode layout = LayoutMode::NONE;
    bool may_transpose = false, is_from_ub = false, is_shared = false;
};

template <class Type>
constexpr MatrixKind matrix_kind = {element_of<typename Type::T>,
                                    AscendC::GetPhyType(Type::pos),
                                    Type::format,
                                    Type::layout,
                                    Type::isTrans,
                                    AscendC::PhyPosIsUB(Type::srcPos),
                                    Type::ibShare};

template <class Type> constexpr MatrixKind extra_kind() {
    if constexpr (AscendC::HasScalePosition<Type>::value) {
        return {element_of<fp8_e8m0_t>, AscendC::GetPhyType(Type::scalePosition), Type::scaleFormat, LayoutMode::NONE,
                Type::isScaleTrans,     AscendC::PhyPosIsUB(Type::srcScalePos)};
    } else if constexpr (AscendC::HasSparseIndex<Type>::value) {
        return {element_of<int8_t>, AscendC::GetPhyType(Type::indexPosition), CubeFormat::NZ};
    } else {
        return {};
    }
}

// Returns the mode with one word that turns the sums of T into results, or NoQuant if they take no quantisation.
template <class T, class Result> constexpr QuantMode_t quantisation_for() {
    using namespace AscendC;
    constexpr bool to_bytes = SupportType<Result, int8_t, uint8_t>();
    if (std::is_same_v<typename GetMmDstType<T>::Type, int32_t>) {
        if (IS_950 && std::is_same_v<Result, bfloat16_t>) return QS322BF16_PRE;
        return to_bytes ? REQ8 : std::is_same_v<Result, half> ? DEQF16 : NoQuant;
    }
    if (to_bytes) return QF322B8_PRE;
    if (bits_of<T> != 8) return NoQuant;
    if (SupportType<Result, fp8_e4m3fn_t, fp8_e5m2_t>()) return QF322FP8_PRE;
    if (std::is_same_v<Result, hifloat8_t>) return QF322HIF8_PRE;
    return std::is_same_v<Result, half> ? QF322F16_PRE : std::is_same_v<Result, float> ? QF322F32_PRE : QF322BF16_PRE;
}

// The same for a conversion without a scale.
template <class Sum, class Result> constexpr QuantMode_t cast_for() {
    if (!std::is_same_v<Sum, float>) return NoQuant;
    return std::is_same_v<Result, half> ? F322F16 : std::is_same_v<Result, bfloat16_t> ? F322BF16 : NoQuant;
}

template <class Result, class Sum>
void store_sums(void* target, void* sums, const uint64_t* words, const cube_unit::Store& store, uint8_t atomic) {
    constexpr const char* modes[] = {"asc_set_atomic_add_", "asc_set_atomic_max_", "asc_set_atomic_min_"};
    if (atomic) set_atomic<Result>(modes[atomic - 1]);
    if (words) {
        barrier(PIPE_FIX);  // the copy before may still read its words
        cube_unit::store_with_words(static_cast<Result*>(target), static_cast<Sum*>(sums), words, store);
    } else {
        cube_unit::store_whole(static_cast<Result*>(target), static_cast<Sum*>(sums), store);
    }
    if (atomic) AscendC::DisableDmaAtomic();
}

// The template arguments of an object.
struct Kind {
    MatrixKind inputs[ROLES], result;
    Element sum;
    MatmulConfig config;
    Policy policy;
    bool has_own_modules, is_mx, is_sparse;
    LoadCallback load_callbacks[2];
    StoreCallback store_callback;
    QuantMode_t quantisation, cast;
    bool needs_quantisation;
    void (*store)(void* target, void* sums, const uint64_t* words, const cube_unit::Store&, uint8_t atomic);

    bool is_for_both_cores() const { return inputs[LEFT].is_shared && inputs[RIGHT].is_shared; }
    bool is_batched() const { return inputs[LEFT].layout != LayoutMode::NONE; }
    bool has_steps() const { return config.doMultiDataLoad || config.doSpecialMDL; }  // of several base blocks
    bool loads_base_blocks() const {
        return !has_steps() && (!is_batched() || config.batchMode == BatchMode::SINGLE_LARGE_THAN_L1);
    }
    bool has(int role) const { return role < LEFT_EXTRA || is_mx || (is_sparse && role == RIGHT_EXTRA); }
};

template <class A, class B, class C, class Bias, const auto& Config, class Callbacks, class Chosen>
constexpr Kind kind_of() {
    using Sum = typename AscendC::GetMmDstType<typename A::T>::Type;
    using Result = typename C::T;
    constexpr bool is_mx = AscendC::HasScalePosition<A>::value;
    return {
        {matrix_kind<A>, matrix_kind<B>, extra_kind<A>(), extra_kind<B>(), matrix_kind<Bias>, {element_of<uint32_t>}},
        matrix_kind<C>,
        element_of<Sum>,
        AscendC::ToMatmulConfig(Config),
        Chosen::policy,
        replaces_modules<Chosen>,
        is_mx,
        AscendC::HasSparseIndex<B>::value,
        {Callbacks::CopyA1Ptr, Callbacks::CopyB1Ptr},
        Callbacks::DataCopyOutPtr,
        is_mx ? NoQuant : quantisation_for<typename A::T, Result>(),
        cast_for<Sum, Result>(),
        !std::is_same_v<Sum, Result> && cast_for<Sum, Result>() == NoQuant,
        store_sums<Result, Sum>};
}

// A tensor that the kernel has passed.
struct Place {
    char* start = nullptr;
    Hardware memory = Hardware::GM;
    uint32_t bytes = 0;   // of a local one
    uint8_t channel = 0;  // see `hand_over_tscm`

    Place() = default;
    Place(void* in_gm) : start(static_cast<char*>(in_gm)) {}
    template <class T> Place(const AscendC::GlobalTensor<T>& tensor) : Place((void*)tensor.address_) {}
    template <class T>
    Place(const AscendC::LocalTensor<T>& tensor)
        : start((char*)pointer_of(tensor)), memory(memory_of(tensor)), bytes(tensor.GetLength()) {
        if (auto* buffer = reinterpret_cast<AscendC::TBufType*>(tensor.GetBufferHandle())) channel = buffer->channel;
    }

    bool is_staged() const { return memory == Hardware::GM && bytes; }  // it stands in for a tensor in UB

    // A place that has a length keeps one.
    Place after(int64_t skipped) const {
        Place rest = *this;
        rest.start += skipped, rest.bytes -= skipped < bytes ? skipped : bytes ? bytes - 1 : 0;
        return rest;
    }
};

struct Input : Place {
    bool is_set = false, is_transposed = false;
};

// What an object's setters have been given.
struct Job {
    Input inputs[ROLES];
    int outer[2] = {}, k = 0;                      // M and N, and K, of this core's product
    int64_t whole_outer[2] = {}, whole_k[2] = {};  // of the matrices in global memory that it is a part of
    int64_t result_width = 0;                      // if it is not that N
    uint32_t scalar_word = 0;                      // a left matrix that is one number, repeated to fill 32 bits
    bool has_quant_word = false;
    uint64_t quant_word = 0, user_tiling = 0, user_data = 0;
    int batches[2] = {};

    Job() = default;
    explicit Job(const TCubeTiling& t)
        : outer{t.singleCoreM, t.singleCoreN},
          k(t.singleCoreK),
          whole_outer{t.M, t.N},
          whole_k{t.Ka, t.Kb},
          result_width(t.N),
          batches{t.BatchNum, t.BatchNum} {}
};

}  // namespace ascsim::matmul
