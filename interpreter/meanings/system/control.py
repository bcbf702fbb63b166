from asc_isa.dtypes import BF16, F16, F32, I8, I16, I32
from asc_isa.enums import SATURATION_MODE
from asc_isa.families.system import control
from asc_isa.families.system.atomic_modes import ATOMIC_OPERATIONS, AtomicMode
from asc_isa.families.system.control import ATOMIC_FIELDS, CONTROL_AT_LAUNCH, GET_CTRL, SET_CTRL, ControlBit
from asc_isa.faults import not_simulated
from asc_isa.instruction import Call, is_950
from asc_isa.products import Product
from interpreter.meanings import meaning
from interpreter.meanings.system.atomic_modes import ATOMIC_OPERATION
from interpreter.plans.call_context import CallContext
from interpreter.plans.settings import ATOMIC_MODE, COUNTER_MODE, CTRL, control_bit, set_control_bit

_ATOMIC_TYPES = (None, F32, F16, I16, I32, I8, BF16)  # by their codes
_TYPE_AT, _OPERATION_AT = 6, 9
_KEPT_ELSEWHERE = 0b11111 << _TYPE_AT | 1 << ControlBit.COUNTER_MODE

_UNMODELLED = {ControlBit.CACHED_UB_LOADS}
# Bit 3 is set at launch, but the vendor's own code clears it freely.
_MAY_CHANGE = sum(1 << bit for bit in ControlBit if bit not in _UNMODELLED) | 1 << 3
_CACHE_HINTS = control.LOAD_CACHE_FIELD.bits | control.STORE_CACHE_FIELD.bits


def _implied(product: Product) -> int:
    """Returns the bits that count as set in any case: A2 and A3 have no bit 60, and behave as if it were set."""
    return 0 if product is Product.A950 else 1 << ControlBit.GLOBAL_SATURATION


@meaning(GET_CTRL)
def get_control(call: Call, context: CallContext) -> None:
    word = context.get(CTRL) & ~_implied(call.product) | context.get(COUNTER_MODE) << ControlBit.COUNTER_MODE
    if mode := context.get(ATOMIC_MODE):
        word |= _ATOMIC_TYPES.index(mode.dtype) << _TYPE_AT | ATOMIC_OPERATIONS.index(mode.operation) << _OPERATION_AT
    context.result(word)


def _atomic_mode(word: int) -> AtomicMode | None:
    type_code, operation_code = word >> _TYPE_AT & 7, word >> _OPERATION_AT & 3
    if type_code >= len(_ATOMIC_TYPES) or operation_code >= len(ATOMIC_OPERATIONS):
        raise ATOMIC_FIELDS.broken("config", f"found type {type_code} and operation {operation_code}")
    dtype = _ATOMIC_TYPES[type_code]
    return AtomicMode(ATOMIC_OPERATIONS[operation_code], dtype) if dtype else None


@meaning(SET_CTRL)
def set_control(call: Call, context: CallContext) -> None:
    word = call["config"] & ~_KEPT_ELSEWHERE | _implied(call.product)
    if unknown := (word ^ CONTROL_AT_LAUNCH) & ~_MAY_CHANGE & ~(_CACHE_HINTS if is_950(call) else 0):
        what = f"bit {unknown.bit_length() - 1} of the control register"
        raise not_simulated(what, operand="config", help="leave that bit as `asc_get_ctrl` gives it")
    context.set(CTRL, word)
    mode = _atomic_mode(call["config"])
    context.set(ATOMIC_MODE, mode)
    # `asc_get_ctrl` shows no operation while the mode is off, so writing its word back must keep the chosen one.
    if (operation := call["config"] >> _OPERATION_AT & 3) or mode:
        context.set(ATOMIC_OPERATION, ATOMIC_OPERATIONS[operation])
    context.set(COUNTER_MODE, bool(call["config"] >> ControlBit.COUNTER_MODE & 1))


def _saturation_bit(call: Call) -> tuple[ControlBit, bool]:
    """Returns the bit of the call's kind of saturation, and its value when that is on."""
    bit = ControlBit(SATURATION_MODE.values[call["saturation_mode"]])
    return bit, bit is ControlBit.SATURATE_INTEGERS


@meaning(control.SET_SATURATION)
def set_saturation(call: Call, context: CallContext) -> None:
    bit, when_on = _saturation_bit(call)
    set_control_bit(context, bit, bool(call["enable_sat"]) == when_on)


@meaning(control.GET_SATURATION)
def get_saturation(call: Call, context: CallContext) -> None:
    bit, when_on = _saturation_bit(call)
    context.result(int(control_bit(context, bit) == when_on))


@meaning(*control.SET_FIELD)
def set_field(call: Call, context: CallContext) -> None:
    field, (param,) = call.variant, call.overload.params
    context.set(CTRL, context.get(CTRL) & ~field.bits | param.type.values[call[param.name]] << field.shift)


@meaning(*control.GET_FIELD)
def get_field(call: Call, context: CallContext) -> None:
    context.result((context.get(CTRL) & call.variant.bits) >> call.variant.shift)
