// An operator's tiling data as its host code declares it. The tests give this to `--include`.
#include "register/tilingdata_base.h"

namespace optiling {
BEGIN_TILING_DATA_DEF(Line)
TILING_DATA_FIELD_DEF(int32_t, slope);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(LineOp, Line)

BEGIN_TILING_DATA_DEF(AffineTiling)
TILING_DATA_FIELD_DEF(uint8_t, count);
TILING_DATA_FIELD_DEF_STRUCT(Line, line);
TILING_DATA_FIELD_DEF_ARR(int32_t, 2, shifts);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Affine, AffineTiling)
REGISTER_TILING_DATA_CLASS(Affine_9, Line)
}  // namespace optiling

// As real tests do.
#define __aicore__
#define __ubuf__
#define GET_TILING_DATA_WITH_STRUCT(Type, name, tiling) Type name = {{}, 1000}
