"""Flags between cores, locks between pipes, and the scalar unit's barrier."""

from asc_isa.builtins.mapping import Builtin, BuiltinCall, Issued, Passed, issued, same_as
from asc_isa.dtypes import I64, U8, U64
from asc_isa.enums import EVENT, PIPE, ConfigType, EnumType
from asc_isa.families.sync.cores import ARRIVE, INTRA_ARRIVE, INTRA_WAIT, WAIT_FOR_CORES
from asc_isa.families.sync.pipes import LOCK, SCALAR_BARRIER, UNLOCK
from asc_isa.faults import not_simulated
from asc_isa.instruction import Form, Instruction
from asc_isa.params import Param, flag
from asc_isa.products import ONLY_950

_PIPE = Param("pipe", PIPE)
_MESSAGE = ConfigType("a message to the cross-core flags", "count:4 scope:2 unused:2 flag_id:4 rest:52")
_SCOPES = ("inter", "subblock", "block")


def arrival(pipe: Passed | str, message: int) -> Issued:
    """Returns the call that this message to the cross-core flags stands for."""
    count, scope, unused, flag_id, rest = (_MESSAGE.get(message, field) for field in list(_MESSAGE.fields)[1:])
    if count != 1 or scope >= len(_SCOPES) or unused or rest:
        way_out = "send `1 | mode << 4 | flag_id << 8`, with a mode of 0 to 2 and a flag_id of 0 to 15"
        raise not_simulated(f"the message {message:#x} to the cross-core flags", help=way_out)
    return issued(f"asc_sync_{_SCOPES[scope]}_arrive", pipe, flag_id)


def _wait(call: BuiltinCall) -> Issued:
    if "pipe" not in call:
        return issued("asc_sync_block_wait", "PIPE_S", call["flag_id"])
    return issued("asc_sync_block_wait", *call.passed())


SIGNAL = Builtin(
    "ffts_cross_core_sync",
    ARRIVE.summary,
    [Form((_PIPE, Param("config", U64)))],
    lambda call: arrival(call["pipe"], call.value("config")),
)
WAIT = Builtin(
    "wait_flag_dev",
    WAIT_FOR_CORES.summary,
    [Form((Param("flag_id", I64),)), Form((_PIPE, Param("flag_id", I64)))],
    _wait,
)
WITHIN_BLOCK = tuple(
    Builtin(name, instruction.summary, instruction.forms, same_as(instruction.name), products=ONLY_950)
    for name, instruction in (("set_intra_block", INTRA_ARRIVE), ("wait_intra_block", INTRA_WAIT))
)
DATA_BARRIER = Builtin("dsb", SCALAR_BARRIER.summary, SCALAR_BARRIER.forms, same_as(SCALAR_BARRIER.name))


def _mutex(name: str, instruction: Instruction) -> Builtin:
    def lower(call: BuiltinCall) -> Issued:
        mode = "ASC_LOCK_NON_BLOCK" if call.value("non_blocking") else "ASC_LOCK_BLOCK"
        return issued(instruction.name, call["pipe"], call["mutex_id"], mode)

    form = Form((_PIPE, Param("mutex_id", U8), flag("non_blocking")))
    return Builtin(name, instruction.summary, [form], lower, products=ONLY_950)


MUTEXES = (_mutex("get_buf", LOCK), _mutex("rls_buf", UNLOCK))

MEMORY = EnumType("mem_t", "L1 L0A L0B L0C UB BT", scoped=True)  # programs use these names for things of their own
HARDWARE_EVENTS = Builtin(
    "",
    "Set or await an event that is tied to an access to one memory.",
    [Form((_PIPE, Param("tpipe", PIPE), Param("id", EVENT), Param("memory", MEMORY), flag("is_virtual")))],
    variants=dict.fromkeys(["hset_flag", "hwait_flag"]),
    refused="no source says which access the event is tied to",
)
