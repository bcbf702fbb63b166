"""System registers. Those that only a chip can know have a stated value."""

from asc_isa.dtypes import I64, U16, U32, U64
from asc_isa.enums import STORE_ATOMIC_CONFIG
from asc_isa.instruction import Form, Instruction
from asc_isa.params import Param
from asc_isa.products import A2_A3, MEMORIES, ONLY_950, VL, Product

_NUMBER = [Form(returns=I64)]
_LARGEST_MEMORY = max(memory.size for memories in MEMORIES.values() for memory in memories.values())


def architecture_number(product: Product) -> int:
    return 3510 if product is Product.A950 else 2201


CHIP_CONSTANTS = Instruction(
    "asc_get_",
    "An address or version that only a chip knows: always 0 in ascsim.",
    _NUMBER,
    variants=dict.fromkeys(["program_counter", "phy_stack_base", "sys_virtual_base", "smmu_tag_version"]),
)
CYCLES = Instruction(
    "asc_get_system_cycle",
    "Cycles, or the time. ascsim has no clock: a core's first read in a launch gives 1, the next 2, and so on.",
    _NUMBER,
    aliases=[Form(returns=I64, stem="asc_get_system_clock")],
)
IDLE_SLOTS = Instruction(
    "asc_get_pipe_",
    "The free places in a pipe's queue of calls.",
    [Form(suffix="_idle_slot_count", returns=U64)],
    variants=dict.fromkeys(["mte1", "mte2", "mte3", "v", "m", "fix"]),
    products=ONLY_950,
    refused="how full a pipe's queue is, which depends on the chip's timing",
)
NO_OPERATION = Instruction("asc_nop", "Do nothing for a cycle.", products=ONLY_950)
STATUS = Instruction(
    "asc_get_status",
    "The flags for overflow, underflow and NaN. ascsim keeps none: always 0, with a note that says so.",
    _NUMBER,
)
OVERFLOW_STATUS = Instruction(
    "asc_get_overflow_status",
    "An undocumented overflow register.",
    [Form(returns=U64)],
    products=A2_A3,
    refused="the overflow register, which no page describes",
)
CORE_ID = Instruction("asc_get_core_id", "The core's number: in ascsim, the one on its `.core` line.", _NUMBER)
ARCHITECTURE = Instruction(
    "asc_get_arch_ver",
    "Set `core_version` to the architecture's number: 2201 on A2 and A3, 3510 on the 950.",
    [Form((Param("core_version", U32, updated=True),))],
)
VECTOR_LENGTH = Instruction("asc_get_vf_len", f"The bytes in a vector register: {VL}.", _NUMBER, products=ONLY_950)
BUFFER_ADDRESS = Instruction(
    "asc_get_phy_buf_addr",
    "The on-chip address `offset`, to be cast to a pointer: `(__ubuf__ half*)asc_get_phy_buf_addr(0)`.",
    [Form((Param("offset", U64, high=_LARGEST_MEMORY),), returns=U64)],
    notes=["Such a pointer is bounded only by its memory, and may alias declared buffers."],
)

SET_FLAG_ADDRESS = Instruction(
    "asc_set_ffts_base_addr",
    "Set the address of the cross-core flags.",
    [Form((Param("config", U64, high=(1 << 48) - 1),))],
    products=A2_A3,
    notes=["It has no effect on values, except that of `asc_get_ffts_base_addr`: ascsim's flags work without it."],
)
GET_FLAG_ADDRESS = Instruction(
    "asc_get_ffts_base_addr", "What `asc_set_ffts_base_addr` has set, or 0.", _NUMBER, products=A2_A3
)

_SCALAR_ATOMICS = "`asc_atomic_add`"
_OLD_ATOMICS = "the 950's old register for atomic scalar stores"

SET_STORE_ATOMIC = Instruction(
    "asc_set_store_atomic_config_v1",
    "Set the type and the operation of the scalar unit's atomic store.",
    [Form((Param("type", U16, high=6), Param("op", U16, high=0)))],
    products=A2_A3,
    notes=["It has no effect on values, except that of `asc_get_store_atomic_config`: the C API has no such store."],
)
SET_STORE_ATOMIC_950 = Instruction(
    "asc_set_store_atomic_config_v2",
    SET_STORE_ATOMIC.summary,
    [Form((Param("type", U16), Param("op", U16)))],
    products=ONLY_950,
    deprecated=_SCALAR_ATOMICS,
    refused=_OLD_ATOMICS,
)
_CONFIG = (Param("config", STORE_ATOMIC_CONFIG, updated=True),)
GET_STORE_ATOMIC = Instruction(
    "asc_get_store_atomic_config",
    "Set `config` to what `asc_set_store_atomic_config_v1` has set, or 0.",
    [Form(_CONFIG, products=A2_A3), Form(_CONFIG, products=ONLY_950, deprecated=_SCALAR_ATOMICS, refused=_OLD_ATOMICS)],
)
STORE_ATOMIC_WORD = Instruction(
    "get_st_atomic_cfg",
    "The word that `asc_get_store_atomic_config` gives.",
    [Form(returns=I64, products=A2_A3), Form(returns=I64, products=ONLY_950, refused=_OLD_ATOMICS)],
)
