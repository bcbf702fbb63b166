// The names that these calls had in `MicroAPI`. Each takes whatever its successor takes.
#pragma once

#include "ascsim/cpp/reg/aligned.h"
#include "ascsim/cpp/reg/casts.h"
#include "ascsim/cpp/reg/indexed.h"
#include "ascsim/cpp/reg/logic.h"
#include "ascsim/cpp/reg/masks.h"
#include "ascsim/cpp/reg/powers.h"
#include "ascsim/cpp/reg/rearrange.h"
#include "ascsim/cpp/reg/reductions.h"
#include "ascsim/cpp/reg/unaligned.h"

namespace AscendC::Reg {

// Only operands that the successor takes match, so the tensors' `DataCopy` and `Copy` can be in scope too.
#define ASCSIM_FORWARD(Older, ...)                                                                          \
    auto Older(Operands&&... operands) -> decltype(Reg::__VA_ARGS__(std::forward<Operands>(operands)...)) { \
        Reg::__VA_ARGS__(std::forward<Operands>(operands)...);                                              \
    }
// For template arguments that are none, or a type and then values.
#define ASCSIM_RENAMED(Older, Newer)                     \
    template <int&..., class... Operands>                \
    ASCSIM_FORWARD(Older, Newer)                         \
    template <class T, auto... Modes, class... Operands> \
    ASCSIM_FORWARD(Older, Newer<T, Modes...>)
#define ASCSIM_RENAMED_WITH_TWO_TYPES(Older, Newer) \
    ASCSIM_RENAMED(Older, Newer)                    \
    template <class T, class U, auto... Modes, class... Operands> ASCSIM_FORWARD(Older, Newer<T, U, Modes...>)
#define ASCSIM_RENAMED_WITH_THREE_TYPES(Older, Newer)                      \
    ASCSIM_RENAMED_WITH_TWO_TYPES(Older, Newer)                            \
    template <class T, class U, class V, auto... Modes, class... Operands> \
    ASCSIM_FORWARD(Older, Newer<T, U, V, Modes...>)

ASCSIM_RENAMED(DataCopy, LoadAlign)
ASCSIM_RENAMED(DataCopy, StoreAlign)
ASCSIM_RENAMED(DataCopyUnAlignPre, LoadUnAlignPre)
ASCSIM_RENAMED(DataCopyUnAlign, LoadUnAlign)
ASCSIM_RENAMED(DataCopyUnAlign, StoreUnAlign)
ASCSIM_RENAMED(DataCopyUnAlignPost, StoreUnAlignPost)
ASCSIM_RENAMED_WITH_THREE_TYPES(DataCopyGather, Gather)
ASCSIM_RENAMED(DataCopyGatherB, GatherB)
ASCSIM_RENAMED_WITH_TWO_TYPES(DataCopyScatter, Scatter)
ASCSIM_RENAMED(Copy, Move)
ASCSIM_RENAMED(GatherMask, Squeeze)
ASCSIM_RENAMED(PrefixSum, Unsqueeze)
ASCSIM_RENAMED(Mula, MulAddDst)
ASCSIM_RENAMED(AddCarryOut, Add)
ASCSIM_RENAMED(SubCarryOut, Sub)
ASCSIM_RENAMED(AddCarryOuts, AddC)
ASCSIM_RENAMED(SubCarryOuts, SubC)
ASCSIM_RENAMED(FusedAbsSub, AbsSub)
ASCSIM_RENAMED(FusedMulDstAdd, MulDstAdd)
ASCSIM_RENAMED_WITH_TWO_TYPES(FusedExpSub, ExpSub)
ASCSIM_RENAMED_WITH_THREE_TYPES(FusedMulsCast, MulsCast)
ASCSIM_RENAMED(MaskInterleave, Interleave)
ASCSIM_RENAMED(MaskDeInterleave, DeInterleave)
template <class... Operands>
ASCSIM_FORWARD(MaskAnd, And)
template <class... Operands>
ASCSIM_FORWARD(MaskOr, Or)
template <class... Operands>
ASCSIM_FORWARD(MaskXor, Xor)
template <class... Operands>
ASCSIM_FORWARD(MaskNot, Not)
template <class... Operands>
ASCSIM_FORWARD(MaskSel, Select)
template <class... Operands>
ASCSIM_FORWARD(MaskMov, Move)
template <HighLowPart Part = HighLowPart::LOWEST, class... Operands>
ASCSIM_FORWARD(MaskPack, Pack<Part>)
template <HighLowPart Part = HighLowPart::LOWEST, class... Operands>
ASCSIM_FORWARD(MaskUnPack, UnPack<Part>)
#undef ASCSIM_RENAMED_WITH_THREE_TYPES
#undef ASCSIM_RENAMED_WITH_TWO_TYPES
#undef ASCSIM_RENAMED
#undef ASCSIM_FORWARD

template <class T = DefaultType, CMPMODE Mode = CMPMODE::EQ, class R, class Scalar>
void CompareScalar(MaskReg& dst, const R& src, Scalar scalar, const MaskReg& mask) {
    Compares<T, Mode>(dst, src, scalar, mask);
}

template <class T = DefaultType, class U = DefaultType, MaskMergeMode Mode = MaskMergeMode::ZEROING, class Result,
          class R>
void ReduceSum(Result& dst, const R& src, const MaskReg& mask) {
    Reduce<ReduceType::SUM, T, U, Mode>(dst, src, mask);
}
ASCSIM_REG_UNARY(ReduceMax) { Reduce<ReduceType::MAX, DefaultType, DefaultType, Mode>(dst, src, mask); }
ASCSIM_REG_UNARY(ReduceMin) { Reduce<ReduceType::MIN, DefaultType, DefaultType, Mode>(dst, src, mask); }
ASCSIM_REG_UNARY(ReduceSumWithDataBlock) { ReduceDataBlock<ReduceType::SUM, DefaultType, Mode>(dst, src, mask); }
ASCSIM_REG_UNARY(ReduceMaxWithDataBlock) { ReduceDataBlock<ReduceType::MAX, DefaultType, Mode>(dst, src, mask); }
ASCSIM_REG_UNARY(ReduceMinWithDataBlock) { ReduceDataBlock<ReduceType::MIN, DefaultType, Mode>(dst, src, mask); }
ASCSIM_REG_UNARY(PairReduceSum) { PairReduceElem<PairReduce::SUM, DefaultType, Mode>(dst, src, mask); }

}  // namespace AscendC::Reg
