// Functions behind PTO's instructions that kernels call, as the instructions that they carry out.
#pragma once

#include "ascsim/pto/tiles.h"

namespace ascsim {

// For headers, whose calls `building/dialects/pto.py` does not see. `names` are the operands', as "dst,src".
template <class... Operands>
void tile_call(const char* call, const char* names, std::initializer_list<Operand> options, const Operands&... given) {
    operand_names = names;
    [&](const auto&... operands) { issue_on_tiles({call}, options, {&operands...}); }(TileOperand(given)...);
}

// A tile of this type at an address, with another valid region.
template <class TileType> TileState tile_at(uint64_t address, unsigned rows, unsigned cols) {
    TileType tile;
    operand_names = nullptr;
    assign(tile, address);
    tile.fixed_rows = rows, tile.fixed_cols = cols;
    return tile;
}

}  // namespace ascsim

namespace pto {

// Enables the first `count` lanes. With all 128, PTO's code shifts a word by its whole width.
inline void SetContinuousMask(unsigned count) {
    if (count >= 2 * MASK_LEN)
        ::ascsim::fail("not-simulated", "`SetContinuousMask` with 128 lanes or more", "use `set_vector_mask(-1, -1)`");
    auto first = [](unsigned lanes) { return lanes < MASK_LEN ? (uint64_t(1) << lanes) - 1 : ~uint64_t(0); };
    ::ascsim::issue("set_vector_mask", {count > MASK_LEN ? first(count - MASK_LEN) : 0, first(count)});
}
template <class T> void SetContMaskByDType(unsigned count) { SetContinuousMask(count); }
template <class T> void SetFullVecMaskByDType() { ::ascsim::issue("set_vector_mask", {~uint64_t(0), ~uint64_t(0)}); }
inline void SetVectorCount(uint64_t count) { ::ascsim::issue("set_vector_mask", {uint64_t(0), count}); }

template <class T, class Target, class Source>
void TMovToVecNd2Nz(typename Target::TileDType target, typename Source::TileDType source, uint32_t rows, uint32_t cols,
                    uint32_t source_rows) {
    static_assert(sizeof(T) == sizeof(*source) && ::ascsim::IS_950, "it is the 950's TMOV from ND to NZ");
    ::ascsim::tile_call("TMOV", "dst,src", {}, ::ascsim::tile_at<Target>(::ascsim::address_of(target), rows, cols),
                        ::ascsim::tile_at<Source>(::ascsim::address_of(source), source_rows, cols));
}

}  // namespace pto
