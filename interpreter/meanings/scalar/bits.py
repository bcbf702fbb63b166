from collections.abc import Callable

from asc_isa.dtypes import F16, F32, I32, U64, Rounding
from asc_isa.families.scalar import bits
from asc_isa.instruction import Call, Instruction
from asc_isa.numerics import as_unsigned, convert, stored_scalar
from asc_isa.values import Scalar
from interpreter.meanings import meaning
from interpreter.plans.call_context import CallContext
from interpreter.plans.settings import saturates_floats


def _counts(instruction: Instruction, count: Callable[[int], int]) -> None:
    meaning(instruction)(lambda call, context: context.result(count(*call.operands.values())))


def _lowest_one(value: int) -> int:
    return (value & -value).bit_length() - 1


_counts(bits.COUNT_ONES, int.bit_count)
_counts(bits.COUNT_ZEROS, lambda value: 64 - value.bit_count())
_counts(bits.LEADING_ZEROS, lambda value: 64 - value.bit_length())
_counts(bits.FIRST_ONE, _lowest_one)
_counts(bits.FIRST_ZERO, lambda value: _lowest_one(value ^ U64.high))
_counts(bits.SIGN_BITS, lambda value: -1 if value in (0, -1) else 63 - max(value, ~value).bit_length())


@meaning(bits.CHANGE_BIT)
def change_bit(call: Call, context: CallContext) -> None:
    position = call["idx"] % 64
    context.result(call["bits"] & ~(1 << position) | call.variant << position)


@meaning(bits.FLOAT_TO_INT, bits.CONVERT_TO_INT)
def float_to_int(call: Call, context: CallContext) -> None:
    context.result(int(convert(stored_scalar(call["value"], F32), F32, I32, call.variant, saturate=True)))


@meaning(bits.CONVERT_TO_HALF)
def float_to_half(call: Call, context: CallContext) -> None:
    rounded = convert(stored_scalar(call["value"], F32), F32, F16, Rounding.ODD, saturate=saturates_floats(context))
    context.result(Scalar(F16, int(as_unsigned(rounded))))
