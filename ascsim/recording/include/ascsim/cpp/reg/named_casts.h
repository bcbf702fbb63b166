// Traits of `Reg::Cast` that the API defines for its own use, and that kernels borrow.
#pragma once

#include "ascsim/cpp/reg/modes.h"

namespace AscendC {

#define ASCSIM_NAMED_CAST(NAME, SATURATION, ROUNDING)                                                                 \
    inline constexpr Reg::CastTrait NAME{Reg::RegLayout::ZERO, Reg::SatMode::SATURATION, Reg::MaskMergeMode::ZEROING, \
                                         RoundMode::ROUNDING};
ASCSIM_NAMED_CAST(layoutZMrgZ, UNKNOWN, UNKNOWN)
ASCSIM_NAMED_CAST(layoutZMrgZRndR, UNKNOWN, CAST_RINT)
ASCSIM_NAMED_CAST(layoutZMrgZRndA, UNKNOWN, CAST_ROUND)
ASCSIM_NAMED_CAST(layoutZMrgZRndC, UNKNOWN, CAST_CEIL)
ASCSIM_NAMED_CAST(layoutZMrgZRndF, UNKNOWN, CAST_FLOOR)
ASCSIM_NAMED_CAST(layoutZMrgZRndZ, UNKNOWN, CAST_TRUNC)
ASCSIM_NAMED_CAST(layoutZSatSMrgZ, SAT, UNKNOWN)
ASCSIM_NAMED_CAST(layoutZSatSMrgZRndR, SAT, CAST_RINT)
ASCSIM_NAMED_CAST(layoutZSatSMrgZRndA, SAT, CAST_ROUND)
ASCSIM_NAMED_CAST(layoutZSatSMrgZRndH, SAT, CAST_HYBRID)
ASCSIM_NAMED_CAST(LayoutZMrgZRndRSatS, SAT, CAST_RINT)
ASCSIM_NAMED_CAST(LayoutZMrgZRndASatS, SAT, CAST_ROUND)
ASCSIM_NAMED_CAST(LayoutZMrgZRndRSatNS, NO_SAT, CAST_RINT)
ASCSIM_NAMED_CAST(LayoutZMrgZRndASatNS, NO_SAT, CAST_ROUND)
#undef ASCSIM_NAMED_CAST

}  // namespace AscendC
