"""The constants that choose a builtin's mode, with the compiler's names and numbers."""

from asc_isa.enums import TagType


def _last_word(member: str) -> str:
    return member.rpartition("_")[2]


MODE = TagType("Mode", "MODE_UNKNOWN MODE_MERGING MODE_ZEROING", lambda member: f"{_last_word(member)}_VALUE")
POST = TagType("Post", "NO_POST_UPDATE POST_UPDATE", "{}_VALUE".format)
POSITION = TagType("Pos", "POS_LOWEST POS_HIGHEST", _last_word)
HALF = TagType("HiloPart", "LOWER HIGHER", str.title)
ORDER = TagType("Order", "INC_ORDER DEC_ORDER", "{}_VALUE".format)
STORE_MODE = TagType("StoreMode", "MODE_NO_STORED MODE_STORED", lambda member: "".join(member.split("_")[1:]))
BIN = TagType("Bin", "Bin_N0 Bin_N1", _last_word)
SPECIAL_REGISTER = TagType("Spr", "SPR_AR=74", "{}_VALUE".format)

ROUNDING = TagType(
    "ROUND",
    "ROUND_R ROUND_A ROUND_F ROUND_C ROUND_Z ROUND_O ROUND_H",
    _last_word,
    lambda member: f"Round{_last_word(member)}Type",
)
SATURATION = TagType("RoundingSaturation", "RS_DISABLE RS_ENABLE", "{}_VALUE".format)
ONE_OF_TWO = TagType("Part", "PART_EVEN PART_ODD", _last_word)
ONE_OF_FOUR = TagType("Part_T", "PART_P0 PART_P1 PART_P2 PART_P3", _last_word)

# The last three are for masks, and share their numbers with earlier members.
DISTRIBUTION = TagType(
    "Dist",
    "NORM BRC_B8 BRC_B16 BRC_B32 US_B8=6 US_B16 DS_B8 DS_B16 BDINTLV DINTLV_B8 DINTLV_B16 UNPK_B8 UNPK_B16 BLK E2B_B16 "
    "E2B_B32 UNPK_B32 DINTLV_B32 UNPK4_B8 SPLT4CHN_B8 SPLT2CHN_B8 SPLT2CHN_B16 US=1 DS=2 PK=1",
    "DIST_{}".format,
)
STORE_DISTRIBUTION = TagType(
    "DistVST",
    "NORM_B8 NORM_B16 NORM_B32 ONEPT_B8 ONEPT_B16 ONEPT_B32 PK_B16 PK_B32 INTLV_B8 INTLV_B16 PK_B64 INTLV_B32 PK4_B32 "
    "MRG4CHN_B8 MRG2CHN_B8 MRG2CHN_B16",
    "DIST_{}".format,
)
