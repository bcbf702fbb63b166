"""PTO's enumerations."""

from asc_isa.enums import EnumType

GLOBAL_LAYOUT = EnumType(
    "Layout",
    "ND DN NZ SCALE MX_A_ND MX_A_DN MX_A_ZZ MX_B_ND MX_B_DN MX_B_NN HIF4_A_ZZ HIF4_B_NN NC1HWC0 GNC1HWC0 NCHW GNCHW "
    "NHWC NDC1HWC0 NCDHW FRACTAL_Z FRACTAL_Z_S16S8 FRACTAL_Z_3D",
)
TILE_LAYOUT = EnumType(
    "TileLayout", "ND DN NZ ZN ZZ NN NC1HWC0 NDC1HWC0 FRACTAL_Z FRACTAL_Z_3D NCHW NCDHW GNCHW GNC1HWC0"
)
PAD_VALUE = EnumType("PadValue", "Null Zero Max Min")
ATOMIC_TYPE = EnumType("AtomicType", "AtomicNone AtomicAdd")
RELU_MODE = EnumType("ReluPreMode", "NoRelu NormalRelu")
STORE_PHASE = EnumType("STPhase", "Unspecified Partial=2 Final")
ROUND_MODE = EnumType("RoundMode", "CAST_NONE CAST_RINT CAST_ROUND CAST_FLOOR CAST_CEIL CAST_TRUNC CAST_ODD")
COMPACT_MODE = EnumType("CompactMode", "Null Normal RowPlusOne RowAlignedPadding")

# The cube unit and its ways in and out.
ACC_PHASE = EnumType("AccPhase", "Unspecified Unknown=0 Partial=2 Final")
ACC_TO_VEC_MODE = EnumType("AccToVecMode", "SingleModeVec0 SingleModeVec1 DualModeSplitM DualModeSplitN")
FMATRIX_MODE = EnumType("SetFmatrixMode", "FMATRIX_A_AUTO FMATRIX_B_AUTO FMATRIX_A_MANUAL FMATRIX_B_MANUAL")
FIXPIPE_LAYOUT = EnumType("LayoutMode_t", "NZ2NZ NZ2ND NZ2DN")
INSERT_MODE = EnumType("TInsertMode", "SPLIT2=2 SPLIT4")

# Between cores.
SYNC_ALL_MODE = EnumType("SyncAllMode", "Hard Soft")
SYNC_CORE_TYPE = EnumType("SyncCoreType", "AIVOnly AICOnly Mix")
SPLIT_AXIS = EnumType(
    "TileSplitAxis", "TILE_NO_SPLIT TILE_UP_DOWN TILE_LEFT_RIGHT TILE_UP_DOWN_ODD TILE_LEFT_RIGHT_ODD"
)
DIRECTION = EnumType("Direction", "DIR_C2V=1 DIR_V2C DIR_BOTH DIR_V2C_CTRL DIR_C2V_GM DIR_V2C_GM DIR_BOTH_GM")
GRID_DIRECTION = EnumType("GridDirection", "SOURCE NORTH EAST WEST SOUTH")
GRID_SPAN = EnumType("GridSpan", "ROW COL")

# The vector unit.
CMP_MODE = EnumType("CmpMode", "EQ NE LT LE GT GE")
SATURATION_MODE = EnumType("SaturationMode", "ON OFF")
TILE_MASK_PATTERN = EnumType("MaskPattern", "P0101=1 P1010 P0001 P0010 P0100 P1000 P1111")
FILL_PAD_MODE = EnumType("TFillPadMode", "Normal InPlace Expand")
HIST_BYTE = EnumType("HistByte", "BYTE_0 BYTE_1 BYTE_2 BYTE_3")
PRINT_FORMAT = EnumType("PrintFormat", "Width8_Precision4 Width8_Precision2 Width10_Precision6")
QUANT_TYPE = EnumType("QuantType", "MXFP8 MXFP4_E2M1 INT8_SYM INT8_ASYM")
QUANT_SCALE_ALGORITHM = EnumType("QuantScaleAlg", "OCP NV")
MX_QUANT_ALGORITHM = EnumType("MxQuantAlg", "OcpMxFp8E4M3 NvMxFp8E4M3 OcpMxFp4E2M1 NvMxFp4E2M1 Hif4")
VEC_STORE_MODE = EnumType("VecStoreMode", "ND NZ")
VF_IMPL_KIND = EnumType(
    "VFImplKind",
    "VFIMPL_DEFAULT VFIMPL_1D_NO_POST_UPDATE VFIMPL_2D_NO_POST_UPDATE VFIMPL_1D_POST_UPDATE VFIMPL_2D_POST_UPDATE",
)


def _algorithm(operation: str) -> EnumType:
    return EnumType(f"{operation}Algorithm", "DEFAULT HIGH_PRECISION")


POW_ALGORITHM, DIV_ALGORITHM, EXP_ALGORITHM, LOG_ALGORITHM = map(_algorithm, ("Pow", "Div", "Exp", "Log"))
SQRT_ALGORITHM, RSQRT_ALGORITHM, RECIP_ALGORITHM = map(_algorithm, ("Sqrt", "Rsqrt", "Recip"))
FMOD_ALGORITHM, FMODS_ALGORITHM, REM_ALGORITHM, REMS_ALGORITHM = map(_algorithm, ("Fmod", "FmodS", "Rem", "RemS"))

# Gathers and scatters.
COALESCE = EnumType("Coalesce", "Row Elem")
GATHER_AXIS = EnumType("GatherAxis", "GATHER_ROW GATHER_COL")
GATHER_OOB = EnumType("GatherOOB", "Undefined Clamp Wrap Zero")
GATHER_EXEC = EnumType("GatherExec", "Scalar Simt")
SCATTER_AXIS = EnumType("ScatterAxis", "SCATTER_ROW SCATTER_COL")
SCATTER_ATOMIC = EnumType("ScatterAtomicOp", "None Add Max Min")
SCATTER_OOB = EnumType("ScatterOOB", "Undefined Skip Clamp Wrap")
SCATTER_CONFLICT = EnumType("ScatterConflict", "Last Default")
