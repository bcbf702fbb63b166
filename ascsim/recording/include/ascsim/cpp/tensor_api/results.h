// The Tensor API's copy from L0C to global memory.
#pragma once

#include "ascsim/cpp/cube/cube.h"
#include "ascsim/cpp/tensor_api/tensors.h"

namespace AscendC::Te {

enum class RoundMode : uint8_t { DEFAULT, HYBRID };

struct CopyL0C2GMTrait {
    RoundMode roundMode = RoundMode::DEFAULT;
    bool enableRelu = false, enableChannelSplit = false;

    constexpr CopyL0C2GMTrait() {}
    constexpr CopyL0C2GMTrait(RoundMode rounding, bool relu, bool splits_channels)
        : roundMode(rounding), enableRelu(relu), enableChannelSplit(splits_channels) {}
};

struct FixpipeParams {
    uint8_t unitFlag = 0;
    bool subBlockId = false;

    constexpr FixpipeParams() {}
    constexpr FixpipeParams(uint8_t unit_flag, bool second_core = false)
        : unitFlag(unit_flag), subBlockId(second_core) {}
};

}  // namespace AscendC::Te

namespace ascsim::te {

template <class T> constexpr QuantMode_t plain_mode() {
    return std::is_same_v<T, half> ? F322F16 : std::is_same_v<T, bfloat16_t> ? F322BF16 : NoQuant;
}

// The mode that scales sums of type `U` to `T` by one word.
template <class T, class U> constexpr QuantMode_t scaling_mode(AscendC::Te::RoundMode rounding) {
    constexpr bool from_float = std::is_same_v<U, float>;
    if (std::is_same_v<T, half>) return from_float ? QF322F16_PRE : DEQF16;
    if (std::is_same_v<T, bfloat16_t>) return from_float ? QF322BF16_PRE : QS322BF16_PRE;
    if (std::is_same_v<T, fp8_e4m3fn_t>) return QF322FP8_PRE;
    if (std::is_same_v<T, hifloat8_t>) {
        return rounding == AscendC::Te::RoundMode::HYBRID ? QF322HIF8_PRE_HYBRID : QF322HIF8_PRE;
    }
    if (sizeof(T) == 1) return from_float ? QF322B8_PRE : REQ8;
    return QF322F32_PRE;
}

// Returns the copy of so many matrices, and sets the registers that it needs.
template <class To, class From>
cube_unit::Store prepare_store(const To& to, const From& from, int64_t matrices, AscendC::Te::CopyL0C2GMTrait trait,
                               uint8_t unit_flag) {
    using AscendC::CO2Layout, AscendC::Std::min;
    using Dst = typename To::Pattern;
    if (!std::is_same_v<typename From::Pattern, AscendC::Te::NZLayoutPtn> || (Dst::is_fractal && Dst::by_columns)) {
        fail("no-overload", "CopyL0C2GM takes NZ in L0C, and makes ND, DN or NZ");
    }
    cube_unit::ResultCopy copy;
    copy.mSize = min(from.rows().length(), to.rows().length());
    copy.nSize = min(from.columns().length(), to.columns().length());
    copy.srcStride = from.along.outer_stride / 16;
    copy.dstStride = (Dst::is_fractal ? to.along : to.lines).outer_stride;
    copy.reluEn = trait.enableRelu;
    copy.isChannelSplit = trait.enableChannelSplit;
    copy.unitFlag = unit_flag;
    if (Dst::is_fractal) {  // the matrices of a batch stand side by side
        if (matrices > 1) copy.nSize = min(matrices * from.along.length(), to.batch.outer * to.along.length());
        cube_unit::set_batch(1, 0, 0);
        return {copy, AscendC::Hardware::GM, CO2Layout::NZ};
    }
    cube_unit::set_batch(matrices, from.batch.outer_stride / 16, to.batch.outer_stride);
    if (Dst::by_columns) issue("asc_set_l0c2gm_channel_para", {uint64_t(1) << 48});
    return {copy, AscendC::Hardware::GM, Dst::by_columns ? CO2Layout::COLUMN_MAJOR : CO2Layout::ROW_MAJOR};
}

// `scale` is nothing, a quantisation word, or a tensor in L1 with one for each column.
template <class T, class U, class To, class From, class Scale = std::nullptr_t>
void store_result(AscendC::Te::CopyL0C2GMTrait trait, uint8_t unit_flag, const Tensor<T, To>& dst,
                  const Tensor<U, From>& src, const Scale& scale = nullptr) {
    int64_t matrices = src.frame.batch.outer;
    if constexpr (std::is_null_pointer_v<Scale> || std::is_integral_v<Scale>) {
        cube_unit::Store store = prepare_store(dst.frame, src.frame, matrices, trait, unit_flag);
        store.quantPre = std::is_integral_v<Scale> ? scaling_mode<T, U>(trait.roundMode) : plain_mode<T>();
        if constexpr (std::is_integral_v<Scale>) issue("asc_set_l0c_copy_prequant", {uint64_t(scale)});
        cube_unit::issue_store(dst.matrix(0), src.matrix(0), store);
    } else {
        cube_unit::Store store = prepare_store(dst.frame, src.frame, 1, trait, unit_flag);
        store.quantPre = QuantMode_t(scaling_mode<T, U>(trait.roundMode) - 1);  // see `scaling_of`
        for (int64_t matrix = 0; matrix < matrices; ++matrix) {
            cube_unit::store_with_words(dst.matrix(matrix), src.matrix(matrix), scale.matrix(matrix), store);
        }
    }
}

}  // namespace ascsim::te
