"""The enumerations and bit-field unions that operands are written with."""

from __future__ import annotations

from collections.abc import Callable


class EnumType:
    """Members are given as `"A B=4 C"`: as in C, each counts on from the one before."""

    def __init__(self, name: str, members: str, *, takes_numbers: bool = False, scoped: bool = False) -> None:
        self.name = name
        self.takes_numbers = takes_numbers  # a plain integer may stand for a member
        self.scoped = scoped  # an `enum class` in C++
        self.values: dict[str, int] = {}
        value = -1
        for member in members.split():
            member, _, explicit = member.partition("=")
            value = int(explicit) if explicit else value + 1
            self.values[member] = value
        self._by_lower_case = {member.lower(): member for member in self.values}

    def member_named(self, name: str) -> str | None:
        return self._by_lower_case.get(name.lower())

    def member_of_value(self, value: int) -> str | None:
        return next((member for member, number in self.values.items() if number == value), None)

    def __repr__(self) -> str:
        return self.name


Naming = Callable[[str], str]


class TagType(EnumType):
    """In C++, a member such as `ROUND_R` is a `std::integral_constant` of a scoped enumerator, here `ROUND::R`.

    `enumerator` makes that name from the member's, and `type_name` the name of the constant's type, if kernels use it.
    """

    def __init__(self, name: str, members: str, enumerator: Naming, type_name: Naming | None = None) -> None:
        super().__init__(name, members)
        self.enumerator = enumerator
        self.type_name = type_name


class ConfigType:
    """A union of a 64-bit word, `config`, with bit fields, given lowest first as `"a:16 b:8"`."""

    def __init__(self, name: str, fields: str, default: int = 0) -> None:
        self.name = name
        self.default = default
        self.fields = {"config": (0, 64)}  # offset and width
        offset = 0
        for field in fields.split():
            field, _, width = field.partition(":")
            self.fields[field] = (offset, int(width))
            offset += int(width)

    def get(self, word: int, field: str) -> int:
        offset, width = self.fields[field]
        return (word >> offset) & ((1 << width) - 1)

    def put(self, word: int, field: str, value: int) -> int:
        offset, width = self.fields[field]
        return word & ~(((1 << width) - 1) << offset) | (value << offset)

    def __repr__(self) -> str:
        return self.name


# The Ascend C API. The compiler owns the numbers of its built-in enums, so only an event id may be written as one.
PIPE = EnumType("pipe_t", "PIPE_S PIPE_V PIPE_M PIPE_MTE1 PIPE_MTE2 PIPE_MTE3 PIPE_ALL PIPE_FIX=10")
EVENT = EnumType("event_t", " ".join(f"EVENT_ID{i}" for i in range(8)), takes_numbers=True)
MUTEX_MODE = EnumType("ascMutexExecuteMode", "ASC_LOCK_BLOCK ASC_LOCK_NON_BLOCK", takes_numbers=True)
DATA_BARRIER = EnumType("mem_dsb_t", "DSB_ALL DSB_DDR DSB_UB DSB_SEQ")
MEMORY_BARRIER = EnumType(
    "MEM_TYPE",
    "VV_ALL VST_VLD VLD_VST VST_VST VS_ALL VST_LD VLD_ST VST_ST SV_ALL ST_VLD LD_VST ST_VST SS_ALL ST_LD LD_ST ST_ST",
)
MASK_PATTERN = EnumType(
    "pat_mode",
    "PAT_ALL PAT_VL1 PAT_VL2 PAT_VL3 PAT_VL4 PAT_VL8 PAT_VL16 PAT_VL32 PAT_VL64 PAT_VL128 PAT_M3 PAT_M4 PAT_H PAT_Q "
    "PAT_ALLF=15",
)
VA_REGISTER = EnumType("ub_addr8_t", " ".join(f"VA{i}" for i in range(8)))
_CACHED = "NORMAL_FIRST_VICTIM NORMAL_LAST_VICTIM NORMAL_PERSISTENT"
LOAD_CACHE_MODE = EnumType("asc_load_l2_cache_mode", f"{_CACHED} NOTALLOC_KEEP=4 NOTALLOC_CLEAN NOTALLOC_DROP")
STORE_CACHE_MODE = EnumType("asc_store_l2_cache_mode", f"{_CACHED} NOTALLOC_CLEAN=4")
# Calls take these two as integers, so they have the compiler's numbers. A leading V means a word for each column.
QUANT_MODE = EnumType(
    "QuantMode_t",
    "NoQuant F322F16 VQF322HIF8_PRE QF322HIF8_PRE VQF322HIF8_PRE_HYBRID QF322HIF8_PRE_HYBRID VREQ8=8 REQ8 VDEQF16 "
    "DEQF16 VQF322FP8_PRE QF322FP8_PRE VQF322F32_PRE QF322F32_PRE F322BF16 VREQ4=21 REQ4 VQF322B8_PRE QF322B8_PRE "
    "VQF322S4_PRE QF322S4_PRE VDEQS16 DEQS16 VQF322F16_PRE=31 QF322F16_PRE VQF322BF16_PRE QF322BF16_PRE "
    "VQS322BF16_PRE QS322BF16_PRE "
    "VSHIFTS322S16=12 SHIFTS322S16",  # A2 and A3 have these two where the 950 has its fp8 modes
)
QUANT_POST_MODE = EnumType(
    "QuantMode_post",
    "NoConv " + " ".join(f"{v}Q{s}162{d}_POST" for d in ("B8", "S4", "S16") for s in "SF" for v in ("V", "")),
)
UNIT_FLAG_MODE = EnumType("asc_unit_flag_mode", "DISABLE ENABLE_KEEP=2 ENABLE_UPDATE", scoped=True)
RELU_MODE = EnumType("asc_relu_pre_mode", "NONE NORMAL SCALAR VECTOR", scoped=True)
DUAL_TARGET_MODE = EnumType("asc_dual_dst_mode", "DUAL_DST_DISABLE DUAL_DST_SPLIT_M DUAL_DST_SPLIT_N", scoped=True)
REPEAT_DIRECTION = EnumType("asc_l13d_repeat_direction", "M_DIRECTION K_DIRECTION", scoped=True)
CHANNEL_PAD_MODE = EnumType(
    "asc_channel_pad_mode",
    "NONE EXPAND_1B EXPAND_2B EXPAND_4B EXPAND_8B EXPAND_16B COMPACT_4B COMPACT_8B COMPACT_16B",
    scoped=True,
)
HF32_ROUNDING = EnumType("asc_hf32_round_mode", "NEAREST_AWAY NEAREST_EVEN NEAREST_ZERO=0", scoped=True)
SATURATION_MODE = EnumType("asc_saturation_mode", "FLOAT=48 FLOAT8=50 INT=53 CAST=59", scoped=True)  # bits of CTRL
SATURATION_STRATEGY = EnumType("asc_override_strategy", "USE_API USE_GLOBAL", scoped=True)
HALF_POSITION = TagType(
    "asc_position_mode", "ASC_POSITION_EVEN ASC_POSITION_ODD", lambda member: member.removeprefix("ASC_POSITION_")
)
QUARTER_POSITION = TagType(
    "asc_position_quarter_mode",
    " ".join(f"ASC_DISPERSE_{which}_QUARTER" for which in ("FIRST", "SECOND", "THIRD", "FOURTH")),
    lambda member: member.removeprefix("ASC_"),
)
OTHER_NAMES = {"asc_quant_mode": QUANT_MODE, "asc_mutex_execute_mode": MUTEX_MODE}

# Width is lowest, as the hardware has it: early versions of the vendor's union had it and height swapped.
FMATRIX_CONFIG = ConfigType(
    "asc_l13d_fmatrix_config",
    "l1_width:16 l1_height:16 padding_left_size:8 padding_right_size:8 padding_top_size:8 padding_bottom_size:8",
)
LOAD3D_CONFIG = ConfigType("asc_load3d_v2_config", "rpt_stride:16 rpt_time:8 rpt_mode:1 reserved2:39", default=1 << 16)
FILL_CONFIG = ConfigType(
    "asc_fill_value_config", "repeat:15 reserved1:1 blk_num:15 reserved2:1 dst_gap:15 reserved3:17"
)
STORE_ATOMIC_CONFIG = ConfigType("asc_store_atomic_config", "atomic_type:3 atomic_op:2 reserved1:59")
L0C_COPY_CONFIG = ConfigType("asc_set_l0c_copy_params_config", "nd_num:16 src_nd_stride:16 dst_nd_stride:16")
NDIM_PAD_CONFIG = ConfigType(
    "asc_ndim_pad_count_config", " ".join(f"loop{i}_{side}_count:8" for i in range(1, 5) for side in ("lp", "rp"))
)

CONSTANTS = {"ASC_C_API_MRGSORT_ELEMENT_LEN": 4, "ASC_VDEQ_SIZE": 16}

CONFIGS = {value.name: value for value in list(vars().values()) if isinstance(value, ConfigType)}
