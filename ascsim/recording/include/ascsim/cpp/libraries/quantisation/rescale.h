// What all the quantising calls come to: a matrix is converted, scaled, offset, and converted again.
#pragma once

#include "ascsim/cpp/libraries/composite.h"
#include "ascsim/cpp/libraries/quantisation/sizes.h"

namespace ascsim::libraries {

template <class T> constexpr bool is_fp8 = SupportType<T, fp8_e4m3fn_t, fp8_e5m2_t>();
template <class T> constexpr bool is_fp4 = SupportType<T, fp4x2_e2m1_t, fp4x2_e1m2_t>();
template <class T> constexpr bool is_wide_float = SupportType<T, half, bfloat16_t, float>();
template <class T> constexpr bool is_quantised = is_fp8<T> || is_fp4<T> || SupportType<T, int8_t, hifloat8_t>();

// A scale or an offset: none, one for all elements, or a table.
struct Factor {
    bool is_scalar = false;
    float value = 0;
    const char* table_type = nullptr;
    AnyPointer table = nullptr;

    Factor() = default;
    template <class T, class = decltype(float(std::declval<T>()))>
    Factor(T value) : is_scalar(true), value(float(value)) {}
    template <class T>
    Factor(const LocalTensor<T>& entries) : table_type(type_of_table<T>()), table(pointer_of(entries)) {}

private:
    template <class T> static constexpr const char* type_of_table() {
        static_assert(is_wide_float<T> || SupportType<T, fp8_e8m0_t, uint64_t>(), "scales cannot have this type");
        if (is_wide_float<T>) return SupportType<T, half>() ? "OF_HALF" : sizeof(T) == 2 ? "OF_BFLOAT16" : "OF_FLOAT";
        return sizeof(T) == 1 ? "OF_E8M0" : "OF_UINT64";
    }
};

// The tensor of an offset that the configuration switches off need not have any memory.
template <bool is_used, class Offset> Factor factor_if(const Offset& offset) {
    if constexpr (is_used) return offset;
    return {};
}

// How many rows and columns share an entry of a table. 0 stands for all.
struct Sharing {
    uint32_t rows, columns;
};
constexpr Sharing PER_COLUMN{0, 1}, PER_ROW{1, 0};

inline Sharing in_groups(uint32_t size, bool along_rows) {
    require(size && size % 32 == 0, "constraint", "`groupSize` must be a positive multiple of 32, but it is %u", size);
    return along_rows ? Sharing{1, size} : Sharing{size, 1};
}

// For the policies of `Quantize`, `Dequantize` and `AntiQuantize`.
template <class Config, class Params> Sharing sharing_of(const Config& config, const Params& params) {
    using Policy = decltype(config.policy);
    if (config.policy != Policy::PER_GROUP) return config.policy == Policy::PER_TOKEN ? PER_ROW : PER_COLUMN;
    require(config.kDim == 0 || config.kDim == 1, "range", "`kDim` must be 0 or 1, but it is %d", config.kDim);
    return in_groups(params.groupSize, config.kDim == 1);
}

// For the policies of the `Ascend` calls, which take only two of those that they declare.
template <const auto& policy, class Params> Sharing sharing_by_policy(const Params& params, bool along_rows) {
    using Policy = std::decay_t<decltype(policy)>;
    static_assert(policy == Policy::PER_TOKEN || policy == Policy::PER_GROUP, "the policy is PER_TOKEN or PER_GROUP");
    return policy == Policy::PER_TOKEN ? PER_ROW : in_groups(params.groupSize, along_rows);
}

// Those calls go by `calCount`, whatever `m` is.
template <class Params> uint32_t rows_of(const Params& params) {
    require(params.n && params.calCount % params.n == 0, "constraint",
            "`calCount` must be a multiple of `n`, but they are %u and %u", params.calCount, params.n);
    return params.calCount / params.n;
}

struct Rescaling {
    const char* call;
    uint32_t rows, columns;
    Factor scale, offset = {};
    Sharing sharing = PER_COLUMN;
    uint32_t dst_stride = columns, src_stride = columns;
    const char* rounding = nullptr;  // of the results, if not to nearest even

    template <class T> Used used(const char* name, const LocalTensor<T>& tensor, uint32_t stride) const {
        return {name, tensor, rows ? (rows - 1) * stride + columns : 0};
    }
};

// Computes in the type `Work`. A quantised source gets its offset before its scale.
template <class Work, class T, class U>
void rescale(const LocalTensor<T>& dst, const LocalTensor<U>& src, const Rescaling& how) {
    if (!how.rows || !how.columns) return;
    const Factor &scale = how.scale, &offset = how.offset;
    Used results = how.used("dst", dst, how.dst_stride), source = how.used("src", src, how.src_stride);
    require_aligned(how.call, {results, source});
    if (bits_of<T> > bits_of<U>) {
        require_apart(how.call, results, {source}, "warning");
    } else if (results.start > source.start) {  // results that start no later never overtake their source
        require_same_or_apart(how.call, results, {source});
    }
    const char* work = SupportType<Work, half>() ? "IN_HALF" : sizeof(Work) == 2 ? "IN_BFLOAT16" : "IN_FLOAT";
    issue(
        "rescale",
        {pointer_of(dst), pointer_of(src), list({how.rows, how.columns}), how.dst_stride, how.src_stride, member(work),
         option_if(scale.is_scalar, "scale", scale.value), option_if(offset.is_scalar, "offset", offset.value),
         option_if(scale.table_type, "scales", scale.table), option_if(offset.table_type, "offsets", offset.table),
         option_if(scale.table_type, "table", member(scale.table_type)),
         option_if(scale.table_type, "group", list({how.sharing.rows, how.sharing.columns})),
         option_if(how.rounding, "rounding", member(how.rounding)),
         option_if(bits_of<U> <= 8 && (offset.is_scalar || offset.table_type), "offset_first", true),
         option_if(IS_950, "saturate", true), option_if(IS_950 && SupportType<U, int32_t>(), "ties_away", true)});
}

// The same on a vector core of the 950, whose loops load and store whole blocks of each row.
template <class Work, class T, class U>
void rescale_on_950(const LocalTensor<T>& dst, const LocalTensor<U>& src, const Rescaling& how) {
    if (!IS_950) not_on_this_product(Message("this form of `%s`", how.call));
    if (!runs_on_vector()) return;
    uint32_t narrowest = Std::max(8, Std::min(bits_of<T>, bits_of<U>));
    require(how.rows <= 1 || !how.scale.table_type || how.columns * narrowest % 256 == 0, "alignment",
            "the rows of `%s` must be whole blocks of 32 bytes, but have %u elements", how.call, how.columns);
    rescale<Work>(dst, src, how);
}

// The same for a call of several steps on A2 and A3, which works through its scratch space.
// One that `prepares_scales` has a barrier before it reads its source.
template <class Work, class T, class U>
void rescale_on_a2(const LocalTensor<T>& dst, const LocalTensor<U>& src, const Rescaling& how,
                   const LocalTensor<uint8_t>& scratch, ScratchSizes sizes, bool prepares_scales) {
    Used source = how.used("src", src, how.src_stride);
    use_scratch(how.call, scratch, sizes, Message("Get%sMaxMinTmpSize", how.call), {source});
    if (prepares_scales) barrier(PIPE_V);
    if (!prepares_scales && sizes.least && how.rows) read_then_barrier(src, Std::min(how.columns, 32u), scratch);
    rescale<Work>(dst, src, how);
    barrier(PIPE_V);
    leave_full_mask();
}

}  // namespace ascsim::libraries
