// Gathers and scatters.
#pragma once

#include "ascsim/cpp/reg/halves.h"

namespace ascsim::reg {

// Calls `transfer(plane, indices, mask)` for each half of 64-bit elements, with the indices of their 32-bit words.
template <class R, class Index, class Transfer>
void by_words(const Planes<R>& planes, const Index& index, const MaskReg& given, Transfer transfer) {
    static_assert(!is_pair<R> || is_pair<Index> || !is_wide<Index>, "there are fewer indices than elements");
    PlaneMask<R> mask(given);
    RegTensor<uint32_t> words{Named{"words"}};
    if constexpr (is_wide<Index>)
        issue("vmuls", {words, Planes<Index>(index)[0], 2u, mask});
    else
        issue("vmuls", {words, index, 2u, mask});
    transfer(as<uint32_t>(planes[0]), words, mask);
    issue("vadds", {words, words, 1u, mask});
    transfer(as<uint32_t>(planes[1]), words, mask);
}

}  // namespace ascsim::reg

namespace AscendC::Reg {

template <class = DefaultType, class T, class = DefaultType, class R, class Index>
void Gather(R& dst, T* base, const Index& index, const MaskReg& mask) {
    using namespace ascsim::reg;
    if constexpr (sizeof(T) == 8) {
        Planes<R> planes(dst, Unread{});
        by_words(planes, index, mask, [&](auto& plane, auto& words, auto& enabled) {
            ascsim::issue("asc_gather", {plane, (uint32_t*)base, words, enabled});
        });
        planes.write_back();
    } else if constexpr (sizeof(T) == 1) {
        ascsim::issue("asc_gather", {as<uint16_t>(dst), (uint8_t*)base, index, mask});
    } else {
        ascsim::issue("asc_gather", {as<Lane<T>>(dst), lanes_at(base), index, mask});
    }
}

template <class T = DefaultType, class = DefaultType, class R, class Index>
void Scatter(T* base, const R& src, const Index& index, const MaskReg& mask) {
    using namespace ascsim::reg;
    if constexpr (sizeof(T) == 8) {
        by_words(Planes<R>(src), index, mask, [&](auto& plane, auto& words, auto& enabled) {
            ascsim::issue("vscatter", {plane, (uint32_t*)base, words, enabled});
        });
    } else {
        ascsim::issue("vscatter", {src, lanes_at(base), index, mask});
    }
}

template <class T = DefaultType, class R, class Index>
void GatherB(R& dst, T* base, const Index& offsets, const MaskReg& mask) {
    ascsim::issue("vgatherb", {dst, ascsim::reg::lanes_at(base), offsets, mask});
}

// From the lanes of a register.
template <class = DefaultType, class = DefaultType, class R, class Index>
void Gather(R& dst, const R& src, const Index& index) {
    using namespace ascsim::reg;
    static_assert(sizeof(ElementOf<R>) == sizeof(ElementOf<Index>), "the indices must be as wide as the elements");
    ascsim::issue("vselr", {as<ElementOf<Index>>(dst), as<ElementOf<Index>>(src), index});
}

}  // namespace AscendC::Reg
