// `DataCopy` of whole blocks: by count, and in bursts.
#pragma once

#include "ascsim/cpp/copies/params.h"
#include "ascsim/cpp/copies/routes.h"

namespace ascsim::copies {

using AscendC::DataCopyParams;

// One burst has a short form. Unlike the instruction, the builtin counts blocks on every chip, and may be empty.
inline void copy_bursts(const char* instruction, const char* builtin, Operand dst, Operand src,
                        const DataCopyParams& bursts) {
    uint32_t bytes = bursts.blockLen * BLOCK;
    if (bursts.blockCount == 1 && bytes && bytes <= UINT16_MAX) {
        issue(instruction, {dst, src, bytes});
    } else {
        issue(builtin, {dst, src, 0, bursts.blockCount, bursts.blockLen, bursts.srcGap, bursts.dstGap});
    }
}

inline void copy_blocks(Route route, Operand dst, Operand src, const DataCopyParams& bursts) {
    if (route.is(Hardware::GM, Hardware::UB)) {
        if (runs_on_vector()) copy_bursts("asc_copy_gm2ub", "copy_gm_to_ubuf", dst, src, bursts);
    } else if (route.is(Hardware::UB, Hardware::GM)) {
        if (runs_on_vector()) copy_bursts("asc_copy_ub2gm", "copy_ubuf_to_gm", dst, src, bursts);
    } else if (route.is(Hardware::UB, Hardware::UB)) {
        if (runs_on_vector()) copy_bursts("asc_copy_ub2ub", "copy_ubuf_to_ubuf", dst, src, bursts);
    } else {
        not_simulated("DataCopy to or from the cube's memories");
    }
}

template <class Dst, class Src> void copy_blocks(const Dst& dst, const Src& src, const DataCopyParams& bursts) {
    copy_blocks(route_of(dst, src), pointer_of(dst), pointer_of(src), bursts);
}

// The one burst that a count of elements stands for. A chip drops what does not fill a unit.
inline DataCopyParams burst_of(Route route, uint32_t count, uint32_t element_bits) {
    uint32_t unit = BLOCK, in_unit = unit * 8 / element_bits, rest = count % in_unit;
    bool runs_here = (route.from == Hardware::UB || route.to == Hardware::UB) != on_cube_core;
    if (rest && runs_here) {
        report(
            "warning", "alignment",
            Message("DataCopy moves whole blocks of %u bytes: it copies %u of these %u elements, and drops the last %u",
                    unit, count - rest, count, rest),
            Message("use DataCopyPad, which takes any length, or a count of %u", count - rest + in_unit));
    }
    return {1, uint16_t(count / in_unit), 0, 0};
}

template <class Dst, class Src> void copy_count(const Dst& dst, const Src& src, uint32_t count) {
    copy_blocks(dst, src, burst_of(route_of(dst, src), count, bits_of<typename Src::PrimType>));
}

}  // namespace ascsim::copies

namespace AscendC {

#define ASCSIM_BLOCK_COPIES(Dst, Src)                                                                      \
    template <class T> void DataCopy(const Dst<T>& dst, const Src<T>& src, uint32_t count) {               \
        ascsim::copies::copy_count(dst, src, count);                                                       \
    }                                                                                                      \
    template <class T> void DataCopy(const Dst<T>& dst, const Src<T>& src, const DataCopyParams& bursts) { \
        ascsim::copies::copy_blocks(dst, src, bursts);                                                     \
    }
ASCSIM_BLOCK_COPIES(LocalTensor, GlobalTensor)
ASCSIM_BLOCK_COPIES(GlobalTensor, LocalTensor)
ASCSIM_BLOCK_COPIES(LocalTensor, LocalTensor)
#undef ASCSIM_BLOCK_COPIES

}  // namespace AscendC
