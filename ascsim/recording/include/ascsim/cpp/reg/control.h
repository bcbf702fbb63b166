// Calling a vector function, its barrier, address registers, and the count of squeezed bytes.
#pragma once

#include "ascsim/cpp/reg/registers.h"

namespace ascsim::reg {

// The chip's address register goes by the passes of the innermost loops, and never sees the indices of the call.
inline void check_loop_indices(const uint32_t* indices, int count) {
    Loop here;
    for (Loop* loop = here.outer; loop && count--; loop = loop->outer) {
        if (loop->pass == indices[count]) continue;
        return report("warning", "constraint",
                      "an index of CreateAddrReg is not the number of its loop's pass: ascsim goes by the index, as "
                      "the vendor's page does, but a chip counts the passes",
                      "pass the counters of the innermost loops, from the outermost on, and start each at 0");
    }
}

template <class T, class... Strides>
AddrReg address_register(std::initializer_list<uint32_t> indices, Strides... strides) {
    constexpr uint32_t words = sizeof(T) == 8 ? 2 : 1;
    check_loop_indices(indices.begin(), sizeof...(strides));
    auto passes = list_of<sizeof...(strides)>(indices.begin());
    return made_by<AddrReg>(
        by_width(sizeof(T), "asc_update_addr_reg_b8", "asc_update_addr_reg_b16", "asc_update_addr_reg_b32"),
        strides * words..., option("index", passes));
}

}  // namespace ascsim::reg

namespace AscendC {

template <auto Function, class... Arguments> void VF_CALL(Arguments&&... arguments) {
    if (!ascsim::runs_on_vector()) return;
    ascsim::VectorFunction scope;
    Function(arguments...);
}

enum class SpecialPurposeReg { AR };
template <SpecialPurposeReg> void ClearSpr() { ascsim::issue("asc_clear_ar_spr"); }
template <SpecialPurposeReg> int64_t GetSpr() { return ascsim::ask<int64_t>("asc_get_squeeze_status"); }

}  // namespace AscendC

namespace AscendC::Reg {

using AscendC::ClearSpr;
using AscendC::GetSpr;

template <MemType Earlier, MemType Later> void LocalMemBar() {
    // A row for each earlier kind of access, and a column for each later one.
    constexpr const char* barriers[][6] = {
        {"VST_VST", "VST_VLD", "VST_ST", "VST_LD"},
        {"VLD_VST", nullptr, "VLD_ST"},
        {"ST_VST", "ST_VLD"},
        {"LD_VST"},
        {nullptr, nullptr, nullptr, nullptr, "VV_ALL", "VS_ALL"},
        {nullptr, nullptr, nullptr, nullptr, "SV_ALL"},
    };
    constexpr const char* barrier = barriers[int(Earlier)][int(Later)];
    static_assert(barrier != nullptr, "LocalMemBar has no barrier between these two kinds of access");
    ascsim::issue("mem_bar", {ascsim::member(barrier)});
}

template <class T> AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0) {
    return ascsim::reg::address_register<T>({index0}, stride0);
}
template <class T> AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1, uint32_t stride1) {
    return ascsim::reg::address_register<T>({index0, index1}, stride0, stride1);
}
template <class T>
AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1, uint32_t stride1, uint16_t index2,
                      uint32_t stride2) {
    return ascsim::reg::address_register<T>({index0, index1, index2}, stride0, stride1, stride2);
}
template <class T>
AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1, uint32_t stride1, uint16_t index2,
                      uint32_t stride2, uint16_t index3, uint32_t stride3) {
    return ascsim::reg::address_register<T>({index0, index1, index2, index3}, stride0, stride1, stride2, stride3);
}

}  // namespace AscendC::Reg
