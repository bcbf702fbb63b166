// The copies out of L0C that all forms of `Fixpipe` come down to.
#pragma once

#include "ascsim/cpp/cube/fixpipe_params.h"
#include "ascsim/cpp/cube/operands.h"

namespace ascsim::cube_unit {

using AscendC::CO2Layout;

// The operands of one copy out of L0C, in the units of the chip's instruction.
struct Store : ResultCopy {
    Hardware target;
    CO2Layout layout;
    uint8_t relu = reluEn;  // 2 for a leaky one
    uint8_t halves = 0;
    bool second_core = false;
};

inline void issue_store(Operand dst, Operand src, const Store& s) {
    bool to_rows = s.layout == CO2Layout::ROW_MAJOR, to_ub = s.target == Hardware::UB;
    const char* name = to_ub                      ? "copy_matrix_cc_to_ub"
                       : s.target == Hardware::GM ? "copy_matrix_cc_to_gm"
                                                  : "copy_matrix_cc_to_cbuf";
    if (!IS_950) {
        return issue(name, {dst, src, 0, s.nSize, s.mSize, s.dstStride, s.srcStride, s.unitFlag, s.quantPre, s.relu,
                            s.isChannelSplit, to_rows});
    }
    // Other targets have a cache hint in the place of `halves`. The row of zeros turns off the later stages.
    // clang-format off
    issue(name, {dst, src, 0, s.nSize, s.mSize, s.dstStride, s.srcStride,
                 to_ub ? s.halves : 0, to_ub ? Operand(s.second_core) : Operand(),
                 0, s.unitFlag, s.quantPre, s.relu, s.isChannelSplit, to_rows,
                 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, s.layout == CO2Layout::COLUMN_MAJOR});
    // clang-format on
}

enum class Scaling { NONE, ONE_WORD, BY_COLUMN };

// A mode that takes a word for each column has the number before that of its twin with one word.
constexpr Scaling scaling_of(QuantMode_t mode) {
    constexpr QuantMode_t with_one_word[] = {
        DEQF16,        REQ8,         QF322B8_PRE,  QS322BF16_PRE, QF322F16_PRE,
        QF322BF16_PRE, QF322F32_PRE, QF322FP8_PRE, QF322HIF8_PRE, QF322HIF8_PRE_HYBRID};
    for (QuantMode_t each : with_one_word) {
        if (mode == each) return Scaling::ONE_WORD;
        if (mode == each - 1) return Scaling::BY_COLUMN;
    }
    return Scaling::NONE;
}

inline void set_batch(uint16_t matrices, uint16_t src_stride, uint32_t dst_stride) {
    issue(IS_950 ? "asc_set_l0c2gm_nz2nd" : "asc_set_l0c_copy_params", {matrices, src_stride, dst_stride});
}

// Returns the copy without what its target does not have, which the vendor's code drops too.
inline Store fitted_to_target(Store store) {
    if (store.target != Hardware::GM && std::exchange(store.isChannelSplit, false)) {
        has_no_effect("isChannelSplit", "on the way to L1 or UB", "only a copy to global memory splits channels");
    }
    if (IS_950 || store.layout == CO2Layout::NZ) return store;
    if (store.target == Hardware::L1 || store.layout == CO2Layout::COLUMN_MAJOR) {
        has_no_effect(store.layout == CO2Layout::ROW_MAJOR ? "CO2Layout::ROW_MAJOR" : "CO2Layout::COLUMN_MAJOR",
                      "on this path on A2 and A3: the result is NZ", "pass CFG_NZ as the third template argument");
        store.layout = CO2Layout::NZ;
    }
    return store;
}

template <class T, class U> void store_whole(T* dst, U* src, const Store& store) {
    if (scaling_of(store.quantPre) == Scaling::ONE_WORD) issue("asc_set_l0c_copy_prequant", {store.deqScalar});
    if (IS_950 || store.target == Hardware::GM) barrier(PIPE_FIX);
    issue_store(dst, src, store);
}

// Returns how many of the target's elements the vendor's code leaves for the columns before this one.
inline uint64_t elements_before(uint32_t column, const Store& store, size_t size) {
    if (store.layout == CO2Layout::ROW_MAJOR) return column;
    if (store.layout == CO2Layout::COLUMN_MAJOR) return uint64_t(column) * store.dstStride;
    if (column && (IS_950 || size == 1)) {
        differs_from_page(
            "the vendor's code copies so many columns in parts, and spaces the parts by `dstStride` "
            "blocks of 32 bytes for every 16 columns, as ascsim does",
            "copy at most 256 columns (1024 on the 950) with each call");
    }
    return uint64_t(column) / AscendC::BLOCK_CUBE * store.dstStride * AscendC::ONE_BLK_SIZE / size;
}

// Each column's word passes through the start of the fixpipe's buffer. Too many columns go in parts of half its size.
template <class T, class U> void store_with_words(T* dst, U* src, const uint64_t* words, Store store) {
    if (scaling_of(store.quantPre) != Scaling::BY_COLUMN) {
        return report("warning", "constraint", "with a workspace and this `quantPre`, Fixpipe copies nothing",
                      "use a mode whose name starts with V, or leave the workspace out");
    }
    constexpr uint32_t most = IS_950 ? 1024 : 256, words_in_unit = 16;
    uint32_t columns = store.nSize, part = columns > most ? most / 2 : most;
    for (uint32_t first = 0; first < columns; first += part) {
        store.nSize = columns - first < part ? columns - first : part;
        uint32_t length = AscendC::DivCeil(store.nSize, words_in_unit) * (IS_950 ? 2 : 1);
        issue("asc_copy_l12fb", {pointer_at("FB", 0), words + first, 1, length, 0, 0});
        issue("asc_set_l0c2gm_config", {0, 0, false});
        barrier(PIPE_FIX);
        issue_store(dst + elements_before(first, store, sizeof(T)), src + first * store.srcStride, store);
    }
}

}  // namespace ascsim::cube_unit
