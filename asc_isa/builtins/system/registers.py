"""The control register, the atomic modes and the other system registers."""

from asc_isa.builtins.mapping import Builtin, BuiltinCall, Issued, issued, renamed
from asc_isa.dtypes import I64, U64
from asc_isa.enums import STORE_ATOMIC_CONFIG, EnumType
from asc_isa.families.system import atomic_modes, control, core, registers
from asc_isa.faults import not_simulated
from asc_isa.instruction import Form
from asc_isa.params import Param
from asc_isa.products import Product

_READ = [Form(returns=I64)]
_WRITE = [Form((Param("config", U64),))]

REGISTERS = (
    renamed("get_ctrl", control.GET_CTRL),
    renamed("set_ctrl", control.SET_CTRL),
    renamed("get_coreid", registers.CORE_ID),
    renamed("get_sys_cnt", registers.CYCLES),
    renamed("get_status", registers.STATUS),
    renamed("get_overflow_status", registers.OVERFLOW_STATUS),
    renamed("get_pc", registers.CHIP_CONSTANTS, "program_counter"),
    renamed("get_stack_phy_base", registers.CHIP_CONSTANTS, "phy_stack_base"),
    renamed("get_sys_va_base", registers.CHIP_CONSTANTS, "sys_virtual_base"),
    renamed("get_smmu_tag_ver", registers.CHIP_CONSTANTS, "smmu_tag_version"),
    renamed("get_ffts_base_addr", registers.GET_FLAG_ADDRESS),
    renamed("get_st_atomic_cfg", registers.STORE_ATOMIC_WORD),
)
ARCHITECTURE = Builtin(
    "get_arch_ver",
    "The architecture's number, in bits 32 to 43.",
    _READ,
    lambda call: registers.architecture_number(call.product) << 32,
)


def _set_flag_address(call: BuiltinCall) -> list[Issued]:
    # The 950 has no such register, but kernels for both architectures set it.
    return [] if call.product is Product.A950 else [issued("asc_set_ffts_base_addr", call["config"])]


SET_FLAG_ADDRESS = Builtin("set_ffts_base_addr", registers.SET_FLAG_ADDRESS.summary, _WRITE, _set_flag_address)

ATOMIC_MODES = (
    renamed("set_atomic_none", atomic_modes.SET_ATOMIC_NONE),
    *(
        renamed(instruction.name + variant, instruction, variant)
        for instruction in (atomic_modes.SET_ATOMIC_OPERATION, atomic_modes.SET_ATOMIC_TYPE)
        for variant in instruction.variants
    ),
)

ATOMIC_TYPE = EnumType("atomic_type_t", "ATOMIC_NONE ATOMIC_F32 ATOMIC_F16 ATOMIC_S16 ATOMIC_S32 ATOMIC_S8 ATOMIC_BF16")
ATOMIC_OPERATION = EnumType("atomic_op_t", "ATOMIC_SUM")


def _set_store_atomic(call: BuiltinCall) -> Issued | list[Issued]:
    if call.product is Product.A950:
        return []  # start-up code sets it, and all that would read it is refused
    name = registers.SET_STORE_ATOMIC.name
    if "config" not in call:
        call.require("op", "ATOMIC_SUM")
        return issued(name, ATOMIC_TYPE.values[call.require("type", *ATOMIC_TYPE.values)], 0)
    word = call.value("config")
    if STORE_ATOMIC_CONFIG.get(word, "reserved1"):
        raise not_simulated(f"`set_st_atomic_cfg` with `config` = {word:#x}", help="it models bits 0 to 4")
    return issued(name, STORE_ATOMIC_CONFIG.get(word, "atomic_type"), STORE_ATOMIC_CONFIG.get(word, "atomic_op"))


SET_STORE_ATOMIC = Builtin(
    "set_st_atomic_cfg",
    registers.SET_STORE_ATOMIC.summary,
    [*_WRITE, Form((Param("type", ATOMIC_TYPE), Param("op", ATOMIC_OPERATION)))],
    _set_store_atomic,
)

TRAP = Builtin(
    "trap",
    core.TRAP.summary,
    [Form(), Form((Param("code", U64),))],
    lambda call: issued("trap", *call.passed()),
)

_READ_ONLY = "condition_flag l2_in_main l2_vaddr_base lpcnt para_base shmem_sz thread_dim thread_id"
_WRITTEN = "condition_flag lpcnt pcie_rd_ctrl data_exp_0 data_exp_1 data_exp_2 data_exp_3"
UNDOCUMENTED = tuple(
    Builtin(f"{verb}_{name}", "An undocumented register.", forms, refused="no page describes this register")
    for verb, names, forms in (("get", _READ_ONLY, _READ), ("set", _WRITTEN, _WRITE))
    for name in names.split()
)
