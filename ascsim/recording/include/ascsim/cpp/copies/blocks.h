// `DataCopy` of whole blocks: by count, and in bursts.
#pragma once

#include "ascsim/cpp/copies/padded.h"

namespace ascsim::copies {

using AscendC::DataCopyParams;

// One burst has a short form. Unlike the instruction, the builtin counts blocks on every chip.
inline void copy_bursts(const char* instruction, const char* builtin, Operand dst, Operand src,
                        const DataCopyParams& bursts) {
    if (!has_bytes(bursts)) return;
    uint32_t bytes = bursts.blockLen * BLOCK;
    if (bursts.blockCount == 1 && bytes <= UINT16_MAX) {
        issue(instruction, {dst, src, bytes});
    } else {
        issue(builtin, {dst, src, 0, bursts.blockCount, bursts.blockLen, bursts.srcGap, bursts.dstGap});
    }
}

inline void load_l1(Operand dst, Operand src, const DataCopyParams& bursts) {
    if constexpr (IS_950) {
        DataCopyExtParams in_bytes(bursts.blockCount, bursts.blockLen * BLOCK, bursts.srcGap * BLOCK, bursts.dstGap, 0);
        load_padded(Hardware::L1, dst, src, in_bytes, {});
    } else if (bursts.blockCount == 1) {
        issue("asc_copy_gm2l1", {dst, src, bursts.blockLen * BLOCK});
    } else {
        issue("asc_copy_gm2l1", {dst, src, bursts.blockCount, bursts.blockLen, bursts.srcGap, bursts.dstGap});
    }
}

// A2 and A3 have no path from UB to L1, so the bursts go through global memory, where they keep their gaps.
inline void pass_blocks_to_l1(Operand dst, Operand src, const DataCopyParams& bursts) {
    if (!has_bytes(bursts)) return;
    uint32_t count = bursts.blockCount, length = bursts.blockLen, gap = bursts.srcGap;
    uint8_t* staged = room_on_the_way_to_l1(uint64_t(count * (length + gap) - gap) * BLOCK);
    kfc::ExpectingUndefined unused_parts;
    copy_bursts("asc_copy_ub2gm", "copy_ubuf_to_gm", staged, src, DataCopyParams(count, length, gap, gap));
    kfc::load_through_server([=] { load_l1(dst, staged, bursts); });
}

inline void copy_blocks(Route route, Operand dst, Operand src, const DataCopyParams& bursts) {
    uint32_t count = bursts.blockCount, length = bursts.blockLen;
    if (route.is(Hardware::GM, Hardware::UB)) {
        if (runs_on_vector()) copy_bursts("asc_copy_gm2ub", "copy_gm_to_ubuf", dst, src, bursts);
    } else if (route.is(Hardware::UB, Hardware::GM)) {
        if (runs_on_vector()) copy_bursts("asc_copy_ub2gm", "copy_ubuf_to_gm", dst, src, bursts);
    } else if (route.is(Hardware::UB, Hardware::UB)) {
        if (runs_on_vector()) copy_bursts("asc_copy_ub2ub", "copy_ubuf_to_ubuf", dst, src, bursts);
    } else if (route.is(Hardware::UB, Hardware::L1)) {
        if (!runs_on_vector()) return;
        if (!IS_950) return pass_blocks_to_l1(dst, src, bursts);
        copy_bursts("asc_copy_ub2l1", "copy_ubuf_to_cbuf", dst, src, bursts);
    } else if (route.is(Hardware::GM, Hardware::L1)) {
        if (runs_on_cube()) load_l1(dst, src, bursts);
    } else if (route.is(Hardware::L1, Hardware::GM)) {
        if (IS_950) no_route("DataCopy", route, "pass the data through UB with DataCopyL1ToUB, or through L0C");
        if (runs_on_cube()) issue("asc_copy_l12gm", {dst, src, count, length, bursts.srcGap, bursts.dstGap});
    } else if (route.is(Hardware::L1, Hardware::FIXBUF)) {
        uint32_t units = IS_950 ? 2 : 1;  // the API counts 128 bytes, and the 950's instruction 64
        if (!runs_on_cube()) return;
        issue("asc_copy_l12fb", {dst, src, count, length * units, bursts.srcGap, bursts.dstGap * units});
    } else if (route.is(Hardware::L1, Hardware::UB)) {
        no_route("DataCopy", route, IS_950 ? "use DataCopyL1ToUB" : "pass the data through global memory");
    } else if (route.from == Hardware::L0C) {
        no_route("DataCopy of blocks", route, "use Fixpipe, or DataCopyCO12DstParams");
    } else {
        no_route("DataCopy", route);
    }
}

template <class T, class U>
void load_bias(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& src, const DataCopyParams& bursts) {
    using To = AscendC::PrimT<T>;
    using From = AscendC::PrimT<U>;
    constexpr bool widens_half = std::is_same_v<From, half> && std::is_same_v<To, float>;
    constexpr bool is_bfloat16 = IS_950 && std::is_same_v<From, bfloat16_t>;  // always widened
    if (!runs_on_cube()) return;
    if (!widens_half && !std::is_same_v<To, std::conditional_t<is_bfloat16, float, From>>) {
        fail("no-overload", Message("DataCopy cannot turn a bias of %s into %s", type_name<From>(), type_name<To>()),
             "the table holds float or int32_t; half is widened to float, and on the 950 so is bfloat16_t");
    }
    issue("asc_copy_l12bt", {uint64_t(dst.GetPhyAddr()), pointer_of(src), int(widens_half), bursts.blockCount,
                             bursts.blockLen, bursts.srcGap, bursts.dstGap});
}

template <template <class> class Dst, template <class> class Src, class T>
void copy_blocks(const Dst<T>& dst, const Src<T>& src, const DataCopyParams& bursts) {
    Route route = route_of(dst, src);
    if constexpr (std::is_same_v<Dst<T>, Src<T>>) {
        if (route.is(Hardware::L1, Hardware::BIAS)) return load_bias(dst, src, bursts);
    } else if constexpr (std::is_same_v<Src<T>, AscendC::GlobalTensor<T>>) {
        if (route.to == Hardware::L1) {
            Operand to = carried(pointer_of(dst)), from = carried(pointer_of(src));
            return load_on_cube(dst, [=] { load_l1(to, from, bursts); });
        }
    }
    copy_blocks(route, pointer_of(dst), pointer_of(src), bursts);
}

// The one burst that a count of elements stands for. A chip drops what does not fill a unit.
inline DataCopyParams burst_of(Route route, uint32_t count, uint32_t element_bits) {
    uint32_t unit = route.to == Hardware::FIXBUF ? 128 : route.to == Hardware::BIAS && !IS_950 ? 64 : BLOCK;
    uint32_t in_unit = unit * 8 / element_bits, rest = count % in_unit;
    bool is_for_vector_core = route.from == Hardware::UB || route.is(Hardware::GM, Hardware::UB);
    if (route.is(Hardware::GM, Hardware::L1) && kfc::link().is_open) is_for_vector_core = true;  // it asks the server
    if (is_for_vector_core == on_cube_core) return {};
    if (count / in_unit > UINT16_MAX) {
        fail("range", Message("DataCopy's count of %u elements is more than any memory of the chip holds", count),
             "check for a negative count, or copy one tile at a time");
    }
    if (rest) {
        const char* way_out = route.from == Hardware::GM || route.to == Hardware::GM
                                  ? "use DataCopyPad, which takes any length, or a count of %u"
                                  : "use a count of %u";
        report(
            "warning", "alignment",
            Message("DataCopy moves whole blocks of %u bytes: it copies %u of these %u elements, and drops the last %u",
                    unit, count - rest, count, rest),
            Message(way_out, count - rest + in_unit));
    }
    return {1, uint16_t(count / in_unit), 0, 0};
}

// Only to and from global memory does the count of a 4-bit float type count values. Otherwise it counts their pairs.
template <class Dst, class Src> DataCopyParams burst_of(const Dst& dst, const Src& src, uint32_t count) {
    using T = typename Src::PrimType;
    bool counts_halves = AscendC::SupportType<T, fp4x2_e2m1_t, fp4x2_e1m2_t>() && !std::is_same_v<Dst, Src>;
    return burst_of(route_of(dst, src), count, counts_halves ? 4 : 8 * sizeof(T));
}

}  // namespace ascsim::copies

namespace AscendC {

#define ASCSIM_BLOCK_COPIES(Dst, Src)                                                                      \
    template <class T> void DataCopy(const Dst<T>& dst, const Src<T>& src, const DataCopyParams& bursts) { \
        ascsim::copies::copy_blocks(dst, src, bursts);                                                     \
    }                                                                                                      \
    template <class T> void DataCopy(const Dst<T>& dst, const Src<T>& src, uint32_t count) {               \
        ascsim::copies::copy_blocks(dst, src, ascsim::copies::burst_of(dst, src, count));                  \
    }
ASCSIM_BLOCK_COPIES(LocalTensor, GlobalTensor)
ASCSIM_BLOCK_COPIES(GlobalTensor, LocalTensor)
ASCSIM_BLOCK_COPIES(LocalTensor, LocalTensor)
#undef ASCSIM_BLOCK_COPIES

template <class T, class U>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& bursts) {
    using namespace ascsim::copies;
    Route route = route_of(dst, src);
    if (!route.is(Hardware::L1, Hardware::BIAS)) no_route("DataCopy between two types", route, "use Cast");
    load_bias(dst, src, bursts);
}

template <class T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& bursts,
              const DataCopyEnhancedParams&) {
    DataCopy(dst, src, bursts);
}

template <class T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& bursts,
              const DataCopyEnhancedParams&) {
    DataCopy(dst, src, bursts);
}

// Only this form reaches L0C.
template <class T, class U = T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& bursts,
              const DataCopyEnhancedParams&) {
    if (ascsim::IS_950 || !ascsim::copies::route_of(dst, src).is(Hardware::L1, Hardware::L0C)) {
        DataCopy(dst, src, bursts);
    } else if (ascsim::runs_on_cube()) {
        ascsim::issue("asc_copy_l12l0c", {ascsim::pointer_of(dst), ascsim::pointer_of(src), bursts.blockCount,
                                          bursts.blockLen, bursts.srcGap, bursts.dstGap});
    }
}

template <class T, uint8_t vector_core = 0>
void CopyCbufToUbuf(T* dst, T* src, uint16_t count, uint16_t length, uint16_t src_gap, uint16_t dst_gap) {
    static_assert(vector_core < 2, "a cube core has two vector cores");
    if (!ascsim::IS_950) ascsim::not_on_this_product("a copy from L1 to UB");
    if (!ascsim::runs_on_cube()) return;
    ascsim::issue("asc_copy_l12ub", {dst, src, bool(vector_core), count, length, src_gap, dst_gap});
}

template <class T, uint8_t vector_core = 0>
void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& bursts) {
    CopyCbufToUbuf<PrimT<T>, vector_core>(ascsim::pointer_of(dst), ascsim::pointer_of(src), bursts.blockCount,
                                          bursts.blockLen, bursts.srcGap, bursts.dstGap);
}

template <class T, uint8_t vector_core = 0>
void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    DataCopyL1ToUB<T, vector_core>(dst, src, ascsim::copies::burst_of(dst, src, count));
}

}  // namespace AscendC
