"""The constants that choose a builtin's mode, with the compiler's names and numbers."""

from asc_isa.enums import EnumType

MODE = EnumType("Mode", "MODE_UNKNOWN MODE_MERGING MODE_ZEROING")
POST = EnumType("Post", "NO_POST_UPDATE POST_UPDATE")
POSITION = EnumType("Pos", "POS_LOWEST POS_HIGHEST")
HALF = EnumType("HiloPart", "LOWER HIGHER")
ORDER = EnumType("Order", "INC_ORDER DEC_ORDER")
STORE_MODE = EnumType("StoreMode", "MODE_NO_STORED MODE_STORED")
BIN = EnumType("Bin", "Bin_N0 Bin_N1")
SPECIAL_REGISTER = EnumType("Spr", "SPR_AR=74")

ROUNDING = EnumType("ROUND", "ROUND_R ROUND_A ROUND_F ROUND_C ROUND_Z ROUND_O ROUND_H")
SATURATION = EnumType("RoundingSaturation", "RS_DISABLE RS_ENABLE")
ONE_OF_TWO = EnumType("Part", "PART_EVEN PART_ODD")
ONE_OF_FOUR = EnumType("Part_T", "PART_P0 PART_P1 PART_P2 PART_P3")

# The last three are for masks, and share their numbers with earlier members.
DISTRIBUTION = EnumType(
    "Dist",
    "NORM BRC_B8 BRC_B16 BRC_B32 US_B8=6 US_B16 DS_B8 DS_B16 BDINTLV DINTLV_B8 DINTLV_B16 UNPK_B8 UNPK_B16 BLK E2B_B16 "
    "E2B_B32 UNPK_B32 DINTLV_B32 UNPK4_B8 SPLT4CHN_B8 SPLT2CHN_B8 SPLT2CHN_B16 US=1 DS=2 PK=1",
)
STORE_DISTRIBUTION = EnumType(
    "DistVST",
    "NORM_B8 NORM_B16 NORM_B32 ONEPT_B8 ONEPT_B16 ONEPT_B32 PK_B16 PK_B32 INTLV_B8 INTLV_B16 PK_B64 INTLV_B32 PK4_B32 "
    "MRG4CHN_B8 MRG2CHN_B8 MRG2CHN_B16",
)
