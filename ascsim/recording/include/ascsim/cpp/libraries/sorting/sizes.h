// Sorts: what the kernel side and the host side share.
#pragma once

#include "ascsim/cpp/libraries/scratch_sizes.h"

namespace AscendC {

enum class SortType { RADIX_SORT, MERGE_SORT };
struct SortConfig {
    SortType type = SortType::RADIX_SORT;
    bool isDescend = false;
    bool hasSrcIndex = false, hasDstIndex = false;  // only the host reads these
};

enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };
enum class TopKAlgo { RADIX_SELECT, MERGE_SORT };
enum class TopKOrder { UNSET, LARGEST, SMALLEST };
struct TopKConfig {
    TopKAlgo algo = TopKAlgo::MERGE_SORT;
    TopKOrder order = TopKOrder::UNSET;
    bool sorted = true;
};

}  // namespace AscendC

namespace ascsim::libraries {

constexpr uint32_t SORT_RECORD = 8, SORT_RUN = 32;  // in bytes, and the elements that a chip sorts at a time
constexpr uint32_t RADIX_BUCKETS = 256;

constexpr uint32_t sort_scratch(AscendC::SortConfig config, uint32_t count, uint32_t size, uint32_t index_size,
                                bool reuses_source) {
    if (config.type == AscendC::SortType::MERGE_SORT) return SORT_RECORD * count;
    bool makes_indices = config.hasDstIndex && !config.hasSrcIndex;
    uint32_t copied = reuses_source ? 0 : size + (config.hasSrcIndex ? index_size : 0);
    uint32_t per_element = size == 1 ? (makes_indices ? 5 : 7) : 7 + copied + (makes_indices ? 4 : 0);
    return AlignUp(count, SORT_RUN) * per_element + 2 * RADIX_BUCKETS;
}

// A call of `TopK`, on `rows` rows that are padded to `length` elements.
struct TopKShape {
    uint32_t rows, length, k, element_size;
    bool is_small, has_indices, is_largest;

    constexpr uint32_t count_at_once() const { return is_small ? rows * length : length; }
    constexpr uint32_t made_indices() const { return has_indices ? 0 : 4 * count_at_once(); }

    constexpr uint32_t merge_scratch() const {
        if (!is_small) return 2 * SORT_RECORD * length + made_indices();
        uint32_t masks_and_negatives = IS_950 ? 0 : 64 + (is_largest ? 0 : 4 * count_at_once());
        return SORT_RECORD * count_at_once() + made_indices() + masks_and_negatives;
    }

    // Radix selection goes by keys that rise as unsigned numbers.
    constexpr bool makes_keys(bool is_unsigned) const { return !is_unsigned || !is_largest; }

    constexpr uint32_t radix_scratch(bool is_unsigned, bool reuses_source, bool is_sorted) const {
        uint32_t candidates = element_size * (element_size == 8 && length < RADIX_BUCKETS ? RADIX_BUCKETS : length);
        uint32_t positions = 4 * length > 2 * RADIX_BUCKETS ? 4 * length : 2 * RADIX_BUCKETS;
        uint32_t keys = makes_keys(is_unsigned) && !reuses_source ? element_size * length : 0;
        uint32_t sort = sort_scratch({AscendC::SortType::RADIX_SORT, true, true, true}, k, element_size, 4, false);
        return candidates + positions + keys + made_indices() + (is_sorted ? sort : 0);
    }
};

}  // namespace ascsim::libraries
