"""PTO's enumerations."""

from asc_isa.enums import EnumType

GLOBAL_LAYOUT = EnumType(
    "Layout",
    "ND DN NZ SCALE MX_A_ND MX_A_DN MX_A_ZZ MX_B_ND MX_B_DN MX_B_NN HIF4_A_ZZ HIF4_B_NN NC1HWC0 GNC1HWC0 NCHW GNCHW "
    "NHWC NDC1HWC0 NCDHW FRACTAL_Z FRACTAL_Z_S16S8 FRACTAL_Z_3D",
)
TILE_LAYOUT = EnumType("TileLayout", "ND DN NZ ZN ZZ NN")
PAD_VALUE = EnumType("PadValue", "Null Zero Max Min")
ATOMIC_TYPE = EnumType("AtomicType", "AtomicNone AtomicAdd")
RELU_MODE = EnumType("ReluPreMode", "NoRelu NormalRelu")
STORE_PHASE = EnumType("STPhase", "Unspecified Partial=2 Final")
ROUND_MODE = EnumType("RoundMode", "CAST_NONE CAST_RINT CAST_ROUND CAST_FLOOR CAST_CEIL CAST_TRUNC CAST_ODD")
