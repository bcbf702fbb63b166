// The 950's `Sort` of plain elements, with or without their indices.
#pragma once

#include "ascsim/cpp/libraries/composite.h"
#include "ascsim/cpp/libraries/sorting/sizes.h"

namespace AscendC {
inline constexpr SortConfig DEFAULT_SORT_CONFIG = {};
}

namespace ascsim::libraries {

template <class T> void check_sorted_type(const char* call, bool by_radix) {
    bool is_number = (std::is_integral_v<T> && !SupportType<T, bool>()) || SupportType<T, bfloat16_t>();
    if (!SupportType<T, half, float>() && !(by_radix && is_number))
        no_such_types(call, type_name<T>(), "this algorithm");
}

// Either tensor of indices may be null.
template <class T, class U = uint32_t>
void sort_elements(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& scratch,
                   uint32_t count, SortConfig config, bool reuses_source, const LocalTensor<U>* dst_indices = nullptr,
                   const LocalTensor<U>* src_indices = nullptr) {
    static_assert(std::is_integral_v<U> && sizeof(U) >= 4, "the indices of `Sort` are integers of 32 or 64 bits");
    if (!IS_950) not_on_this_product("`Sort` with a `SortConfig`");
    if (!runs_on_vector() || !count) return;
    bool by_radix = config.type == SortType::RADIX_SORT;
    check_sorted_type<T>("Sort", by_radix);
    require(by_radix || (count % SORT_RUN == 0 && sizeof(U) == 4), "constraint",
            "`MERGE_SORT` takes a multiple of 32 elements, with indices of 32 bits, but has %u", count);
    config.hasDstIndex = dst_indices, config.hasSrcIndex = src_indices;
    // A merge sort builds its records in `dst`.
    Used results("dst", dst, by_radix ? count : count * SORT_RECORD / sizeof(T)), source("src", src, count);
    Used result_indices("dstIndex", dst_indices ? *dst_indices : LocalTensor<U>(), dst_indices ? count : 0);
    Used source_indices("srcIndex", src_indices ? *src_indices : LocalTensor<U>(), src_indices ? count : 0);
    require(by_radix || dst.GetLength() >= count * SORT_RECORD, "out-of-bounds",
            "`MERGE_SORT` needs 8 bytes of `dst` for each of its %u elements, and has %u", count, dst.GetLength());
    require_aligned("Sort", {results, source, result_indices, source_indices});
    require_apart("Sort", results, {source, result_indices, source_indices});
    require_apart("Sort", result_indices, {source, source_indices});
    use_scratch("Sort", scratch, {sort_scratch(config, count, sizeof(T), sizeof(U), reuses_source)},
                "GetSortMaxMinTmpSize", {results, source, result_indices, source_indices});
    if (!by_radix) overwrite_scratch(dst, count * SORT_RECORD);
    issue("sort_rows", {pointer_of(dst), pointer_of(src), list({1u, count}), count, count, count,
                        option_if(config.isDescend, "descending", true), option_if(by_radix, "radix", true),
                        dst_indices ? option("dst_indices", pointer_of(*dst_indices)) : Operand(),
                        src_indices ? option("src_indices", pointer_of(*src_indices)) : Operand(),
                        option_if(sizeof(U) == 8, "index_size", 8)});
    // A rising merge sort negates its source, whatever `isReuseSource` says.
    bool reuses = by_radix && reuses_source && sizeof(T) > 1;
    if (reuses || (!by_radix && !config.isDescend)) overwrite_scratch(src, count * sizeof(T));
    if (reuses && src_indices) overwrite_scratch(*src_indices, count * sizeof(U));
}

}  // namespace ascsim::libraries

namespace AscendC {

template <class T, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
          uint32_t calCount) {
    ascsim::libraries::sort_elements(dst, src, sharedTmpBuffer, calCount, config, isReuseSource);
}

template <class T, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t calCount) {
    using namespace ascsim::libraries;
    sort_elements(dst, src, stack_on_vector_core(), calCount, config, isReuseSource);
}

template <class T, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dst, const LocalTensor<uint32_t>& dstIndex, const LocalTensor<T>& src,
          const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t calCount) {
    ascsim::libraries::sort_elements(dst, src, sharedTmpBuffer, calCount, config, isReuseSource, &dstIndex);
}

template <class T, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dst, const LocalTensor<uint32_t>& dstIndex, const LocalTensor<T>& src,
          uint32_t calCount) {
    using namespace ascsim::libraries;
    sort_elements(dst, src, stack_on_vector_core(), calCount, config, isReuseSource, &dstIndex);
}

template <class T, class U, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dst, const LocalTensor<U>& dstIndex, const LocalTensor<T>& src,
          const LocalTensor<U>& srcIndex, const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t calCount) {
    ascsim::libraries::sort_elements(dst, src, sharedTmpBuffer, calCount, config, isReuseSource, &dstIndex, &srcIndex);
}

template <class T, class U, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dst, const LocalTensor<U>& dstIndex, const LocalTensor<T>& src,
          const LocalTensor<U>& srcIndex, uint32_t calCount) {
    using namespace ascsim::libraries;
    sort_elements(dst, src, stack_on_vector_core(), calCount, config, isReuseSource, &dstIndex, &srcIndex);
}

}  // namespace AscendC
