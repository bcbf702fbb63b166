// Where a base block of the result goes, and the copy that takes it there.
#pragma once

#include "ascsim/cpp/libraries/matmul/cube/into_l1.h"

namespace ascsim::matmul {

using AscendC::CO2Layout;

// One base block of the result.
struct Tile {
    int row = 0, column = 0;  // among the base blocks
    Span outer[2];
    Span k;
    // For each side: the run of tiles during which its cache in L1 is kept, and which of that run's rows or columns
    // of base blocks this tile is in.
    int cache_run[2] = {}, place_in_run[2] = {};
};

// The base blocks of a product, and their order.
struct Grid {
    const Kind& kind;
    const TCubeTiling& tiling;
    const Job& job;

    int count_along(int side) const { return parts(job.outer[side], max(1, tiling_of(tiling, side).base)); }
    int k_parts() const { return kind.config.isPartialOutput ? parts(job.k, max(1, tiling.baseK)) : 1; }
    int count() const { return count_along(LEFT) * count_along(RIGHT) * k_parts(); }

    // In the order M, strips of `stepN` columns of base blocks follow each other, and each is done row by row.
    Tile tile_at(int number) const {
        IterateOrder stated = kind.config.iterateOrder;
        bool is_order_m = stated == IterateOrder::UNDEF ? tiling.iterateOrder == 0 : stated == IterateOrder::ORDER_M;
        int across = is_order_m ? RIGHT : LEFT, along = 1 - across, step = max(1, tiling_of(tiling, across).step);
        int block = number / k_parts(), strip = block / (step * count_along(along)),
            rest = block % (step * count_along(along));
        int width = min(step, count_along(across) - strip * step), indices[2];
        indices[along] = rest / width, indices[across] = strip * step + rest % width;
        Tile tile = {indices[LEFT], indices[RIGHT], {}, {0, job.k}};
        tile.cache_run[along] = strip * count_along(along) + indices[along];
        tile.cache_run[across] = strip, tile.place_in_run[across] = rest % width;
        for (int side : {LEFT, RIGHT}) {
            int base = tiling_of(tiling, side).base, first = indices[side] * base;
            tile.outer[side] = {first, min(base, job.outer[side] - first)};
        }
        if (int first = number % k_parts() * tiling.baseK; kind.config.isPartialOutput)
            tile.k = {first, min(tiling.baseK, job.k - first)};
        return tile;
    }
};

// How the kernel has asked for a result.
struct Output {
    Place place;
    uint8_t atomic = 0;
    bool is_sequential = false;  // the base block goes to the place's start, and is as wide as it is
};

struct Copy {
    int64_t skipped;  // elements of the target
    cube_unit::Store store;
    int64_t reach = 0;  // from its first element to behind its last
};

// Returns the elements from one row of C to the next.
inline int64_t result_line(const Kind& kind, const TCubeTiling& tiling, const Job& job) {
    int unit = kind.result.format == CubeFormat::ND_ALIGN ? kind.result.element.in_block() : 1;
    int64_t heads = int64_t(tiling.CLayoutInfoN) * tiling.CLayoutInfoG;
    if (kind.result.layout == LayoutMode::BSNGD) return heads * aligned(tiling.CLayoutInfoS2, unit);
    if (kind.result.layout == LayoutMode::SBNGD)
        return tiling.CLayoutInfoB * heads * aligned(tiling.CLayoutInfoS2, unit);
    return aligned(job.result_width ? job.result_width : job.whole_outer[RIGHT], unit);
}

inline Copy copy_to_rows(const Kind& kind, int64_t line, const Tile& tile, bool is_sequential, cube_unit::Store store) {
    auto [rows, columns] = tile.outer;
    // A2 and A3 leave no room between sequential rows, so each row's padding is lost under the next.
    if (kind.result.format == CubeFormat::ND_ALIGN && (IS_950 || !is_sequential)) {
        store.nSize = aligned(store.nSize, kind.result.element.in_block());
    }
    store.dstStride = (is_sequential ? store.nSize : line) / (store.halves == 2 ? 2 : 1);
    int64_t reach = int64_t(store.mSize - 1) * store.dstStride + store.nSize;
    if (is_sequential) return {0, store, reach};
    if (store.halves == 2) return {(rows.first * line + int64_t(columns.first) * rows.count) / 2, store};
    return {rows.first * line / (store.halves ? 2 : 1) + columns.first, store, reach};
}

inline Copy copy_to_fractals(const Kind& kind, const Job& job, const Tile& tile, bool is_sequential,
                             cube_unit::Store store) {
    auto [rows, columns] = tile.outer;
    const Element& element = kind.result.element;
    store.isChannelSplit = kind.config.isEnableChannelSplit;
    int width = store.isChannelSplit || element.bits == 8 ? element.in_block() : ROWS;
    int64_t height = is_sequential ? store.srcStride : aligned(job.whole_outer[LEFT], store.isChannelSplit ? ROWS : 1);
    if (store.isChannelSplit) store.mSize = aligned(store.mSize, job.inputs[LEFT].is_transposed ? width : ROWS);
    store.nSize = aligned(store.nSize, min(width, ROWS));
    store.dstStride = IS_950 ? height * width : element.bytes(height * width) / BLOCK;
    return {is_sequential ? 0 : (columns.first * height + rows.first * width) / (store.halves ? 2 : 1), store,
            ((parts(store.nSize, width) - 1) * height + store.mSize) * width};
}

// `sub_block` is the vector core whose UB is meant.
inline Copy copy_of(const Kind& kind, const TCubeTiling& tiling, const Job& job, const Tile& tile, const Output& output,
                    int sub_block) {
    auto [rows, columns] = tile.outer;
    CubeFormat format = kind.result.format;
    CO2Layout layout = format == CubeFormat::NZ             ? CO2Layout::NZ
                       : format == CubeFormat::COLUMN_MAJOR ? CO2Layout::COLUMN_MAJOR
                                                            : CO2Layout::ROW_MAJOR;
    cube_unit::Store store = {
        {uint16_t(columns.count), uint16_t(rows.count), uint16_t(aligned(rows.count, ROWS)), 0, kind.config.enableRelu},
        output.place.memory,
        layout};
    if (store.target == Hardware::UB) {
        store.halves = kind.policy == Policy::SPLIT_N ? 2 : kind.policy == Policy::SPLIT_M || kind.is_for_both_cores();
        store.second_core = sub_block && !store.halves;
        if (store.halves == 1) store.mSize = aligned(store.mSize, 2);
    }
    store = cube_unit::fitted_to_target(store);
    if (format == CubeFormat::NZ) return copy_to_fractals(kind, job, tile, output.is_sequential, store);
    if (format != CubeFormat::COLUMN_MAJOR)
        return copy_to_rows(kind, result_line(kind, tiling, job), tile, output.is_sequential, store);
    store.dstStride = output.is_sequential ? rows.count : job.whole_outer[LEFT];
    return {output.is_sequential ? 0 : int64_t(columns.first) * store.dstStride + rows.first, store};
}

inline void set_layout_registers(CO2Layout layout) {
    if (layout != CO2Layout::NZ) cube_unit::set_batch(1, 0, 0);
    if (layout == CO2Layout::COLUMN_MAJOR) issue("asc_set_l0c2gm_channel_para", {uint64_t(1) << 48});
}

// The kernel's own copy gets the strides of A2 and A3 on every chip, and needs no unit flag.
inline AscendC::DataCopyOutParams params_for_callback(const Kind& kind, const Tile& tile, const cube_unit::Store& store,
                                                      const uint64_t* words) {
    bool is_nz = store.layout == CO2Layout::NZ;
    AscendC::DataCopyOutParams params;
    params.quantMode = kind.quantisation == NoQuant ? NoQuant : store.quantPre;
    params.cBurstNum = parts(tile.outer[RIGHT].count, ROWS), params.burstLen = 2 * tile.outer[LEFT].count;
    params.dstStride = is_nz && IS_950 ? kind.result.element.bytes(store.dstStride) / BLOCK : store.dstStride;
    params.oriNSize = is_nz ? 0 : tile.outer[RIGHT].count;
    params.quantScalar = store.deqScalar, params.cbufWorkspaceAddr = words ? address_of(words) : 0;
    params.curM = tile.row, params.curN = tile.column;
    return params;
}

}  // namespace ascsim::matmul
