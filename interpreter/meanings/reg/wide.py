import numpy as np

from asc_isa.families.reg import wide
from asc_isa.instruction import Call, Instruction
from asc_isa.numerics import Array, stored_scalar
from interpreter.meanings import meaning
from interpreter.meanings.reg.lanes import Function, sources, under_mask
from interpreter.meanings.reg.logic import compare
from interpreter.meanings.reg.reductions import reduce_sum
from interpreter.meanings.shared import arithmetic
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Plan


def _wrapping(instruction: Instruction, function: Function) -> None:
    """The control register's saturation mode does not reach these."""

    @meaning(instruction)
    def lanewise(call: Call, context: CallContext) -> Plan:
        scalar = (stored_scalar(call["value"], call.overload.types_by_name["value"]),) if "value" in call else ()
        return under_mask(call, sources(call), lambda *lanes: function(*lanes, *scalar))


def _either_way(forwards: Function, backwards: Function) -> Function:
    def shifted(values: Array, distance: Array) -> Array:
        other_way: Array = backwards(values, -distance)
        return np.where(distance < 0, other_way, forwards(values, distance))

    return shifted


_wrapping(wide.ADD, np.add)
_wrapping(wide.SUB, np.subtract)
_wrapping(wide.MUL, np.multiply)
_wrapping(wide.DIV, arithmetic.divide)
_wrapping(wide.MAX, np.maximum)
_wrapping(wide.MIN, np.minimum)
_wrapping(wide.SHIFT_LEFT, _either_way(arithmetic.shift_left, arithmetic.shift_right))
_wrapping(wide.SHIFT_RIGHT, _either_way(arithmetic.shift_right, arithmetic.shift_left))
meaning(wide.SUM)(reduce_sum)
meaning(*wide.COMPARE)(compare)
