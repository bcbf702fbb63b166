"""C's operators and conversions on scalars, except that integers are exact and only a cast wraps them."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from asc_isa.dtypes import BOOL, F32, F64, I32, I64, U64, DType
from asc_isa.enums import EnumType
from asc_isa.faults import Code, Fault, Span
from asc_isa.named import Named
from asc_isa.numerics import encode_scalar, nearest_double
from asc_isa.values import Scalar
from assembler.support.limits import Limits
from assembler.values.expr import Expr, apply
from assembler.values.linear import is_factor, weighted_sum
from assembler.values.scope import Undeclared


class Untyped(Named):
    """Types of expressions that get their meaning from where they are used."""

    BITS = "bits(...)"
    FIELDS = "{...}"
    MEMBER = "a name that only an enum operand takes"
    STRING = "a string"
    WINDOW = "a window m[r0, c0]"


_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
_PLAIN: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "min": min,
    "max": max,
}
_BITWISE = {"&": operator.and_, "|": operator.or_, "^": operator.xor}


def is_integer(type_: Any) -> bool:
    return isinstance(type_, EnumType) or (isinstance(type_, DType) and not type_.is_float)


def is_float(type_: Any) -> bool:
    return isinstance(type_, DType) and type_.is_float


def exact(value: Any) -> int | float | Fraction:
    """Returns the number that a scalar value stands for. A literal is a Fraction until something rounds it."""
    return float(value) if isinstance(value, Scalar) else value


def rounded(value: Any, dtype: DType) -> Scalar:
    if isinstance(value, Scalar) and value.dtype is dtype:
        return value
    return Scalar(dtype, encode_scalar(exact(value), dtype))


def from_bits(bits: int, dtype: DType, span: Span | None) -> int | Scalar:
    if not 0 <= bits < 1 << 8 * dtype.size:
        raise Fault(Code.RANGE, f"these bits do not fit {dtype}", span=span, found=f"found {bits:#x}")
    return Scalar(dtype, bits) if dtype.is_float else dtype.wrap(bits)


def whole(value: Any, span: Span | None) -> int:
    """Returns a float as an integer, and refuses one with a fraction, which C would silently drop."""
    number = exact(value)
    if not math.isfinite(number) or number != int(number):
        way_out = "write a whole number, or truncate it with a cast such as (int32_t)"
        raise Fault(Code.RANGE, "an integer is needed here", span=span, found=f"found {float(number)}", help=way_out)
    return int(number)


def promoted(type_: Any) -> DType:
    return I32 if isinstance(type_, EnumType) or (not type_.is_float and type_.bits < 32) else type_


def common_type(left: Any, right: Any) -> DType:
    left, right = promoted(left), promoted(right)
    if left.is_float and right.is_float and left is not right and max(left.bits, right.bits) < 32:
        return F32
    return max(left, right, key=lambda dtype: (dtype.is_float, dtype.bits, not dtype.signed))


def number(expr: Expr, span: Span) -> Expr:
    """Returns the expression if it is an integer or a float, and raises otherwise."""
    if is_integer(expr.type) or is_float(expr.type):
        return expr
    if expr.type is Untyped.MEMBER:
        raise Undeclared(expr.value, span)
    way_out = "give the bits a type, as in (half)bits(0x3c00)" if expr.type is Untyped.BITS else None
    raise Fault(Code.SYNTAX, "expected a number", span=span, found=f"found {expr.type}", help=way_out)


def integer(expr: Expr, span: Span) -> Expr:
    if is_integer(number(expr, span).type):
        return expr
    return apply(I64, lambda value: whole(value, span), expr)


def truth(expr: Expr, span: Span) -> Expr:
    return apply(BOOL, lambda value: int(exact(value) != 0), number(expr, span))


def unchanged_as(expr: Expr, dtype: DType, low: int | None = None, high: int | None = None) -> Expr | None:
    """Returns the expression with this type, if each value that it can have is one already, and in this range."""
    given = expr.type
    if not (expr.fits and isinstance(given, DType)) or given.packed:
        return None
    if given.is_float or dtype.is_float:
        fits = given is dtype
    else:
        fits = (dtype.low if low is None else low) <= given.low and given.high <= (dtype.high if high is None else high)
    if not fits:
        return None
    same = Expr(dtype, expr.evaluate, expr)
    same.fits, same.lookup = True, expr.lookup
    return same


def cast(expr: Expr, dtype: DType, span: Span) -> Expr:
    if same := unchanged_as(expr, dtype):
        return same
    if expr.type is Untyped.BITS:
        return apply(dtype, lambda bits: from_bits(bits, dtype, span), expr)
    if dtype.is_float:
        return apply(dtype, lambda value: rounded(value, dtype), number(expr, span))
    if dtype is BOOL:
        return truth(expr, span)

    def wrapped(value: Any) -> int:
        value = exact(value)
        return dtype.wrap(int(value) if isinstance(value, int) or math.isfinite(value) else whole(value, span))

    return apply(dtype, wrapped, number(expr, span))


def unary(symbol: str, operand: Expr, span: Span) -> Expr:
    if symbol == "!":
        return apply(BOOL, lambda value: 1 - value, truth(operand, span))
    dtype = promoted((integer if symbol == "~" else number)(operand, span).type)
    if symbol == "~":
        inverted = operator.invert if dtype.signed else lambda value: dtype.wrap(~value)
        return apply(dtype, inverted, integer(operand, span))
    if symbol == "+":
        return apply(dtype, lambda value: value, operand)
    if not dtype.is_float:
        return weighted_sum(dtype, (-1, operand))
    return apply(dtype, lambda value: -exact(value), operand)


def binary(symbol: str, left: Expr, right: Expr, span: Span, limits: Limits) -> Expr:
    dtype = common_type(number(left, span).type, number(right, span).type)
    if symbol in _COMPARISONS:
        compare = _COMPARISONS[symbol]
        if dtype.is_float:
            return apply(BOOL, lambda a, b: int(compare(a, b)), _as_float(left), _as_float(right))
        return apply(BOOL, lambda a, b: int(compare(a, b)), left, right)
    if not dtype.is_float:
        if symbol in ("+", "-"):
            return weighted_sum(dtype, (1, left), (1 if symbol == "+" else -1, right))
        if symbol == "*" and left.constant != right.constant and (is_factor(left) or is_factor(right)):
            return weighted_sum(dtype, (left.value, right) if left.constant else (right.value, left))
        dtype = promoted(left.type) if symbol in ("<<", ">>") else dtype
        return apply(dtype, _integer_operator(symbol, span, limits), left, right)
    if symbol != "/" and symbol not in _PLAIN:
        raise Fault(Code.SYNTAX, f"`{symbol}` needs integers", span=span, found=f"found {dtype}")
    function = _PLAIN.get(symbol, _float_quotient)
    result = apply(dtype, function, _as_float(left), _as_float(right))
    return result if dtype is F64 else cast(result, dtype, span)


def _as_float(expr: Expr) -> Expr:
    dtype = expr.type
    if is_float(dtype) and dtype is not F64:
        return apply(F64, lambda value: float(rounded(value, dtype)), expr)
    return apply(F64, nearest_double, expr)


def _float_quotient(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def _integer_operator(symbol: str, span: Span, limits: Limits) -> Callable[[int, int], int]:
    most = limits.constant_bits

    def product(a: int, b: int) -> int:
        result = a * b
        if result.bit_length() > most:
            raise limits.exceeded("constant_bits").at(span)
        return result

    def quotient(a: int, b: int) -> int:
        if not b:
            raise Fault(Code.RANGE, "division by zero", span=span)
        return a // b if (a < 0) == (b < 0) else -(-a // b)

    def shift(a: int, b: int) -> int:
        if b < 0:
            raise Fault(Code.RANGE, "a shift cannot be negative", span=span, found=f"found {b}")
        if symbol == "<<" and a.bit_length() + b > most:
            raise limits.exceeded("constant_bits").at(span)
        return a << b if symbol == "<<" else a >> b

    checked = {"*": product, "/": quotient, "%": lambda a, b: a - quotient(a, b) * b, "<<": shift, ">>": shift}
    return checked.get(symbol) or _BITWISE.get(symbol) or _PLAIN[symbol]


def quant_word(scale: Expr, offset: Expr, signed: Expr, span: Span) -> Expr:
    """Returns the fixpipe's word: a float scale's top 19 bits in bits 13 to 31, an offset in 37 to 45, a flag in 46."""

    def word(scale: Scalar, offset: int, signed: int) -> int:
        if not -256 <= offset <= 255:
            raise Fault(Code.RANGE, "the offset has 9 bits", span=span, found=f"found {offset}", help="use -256 to 255")
        return scale.bits & 0xFFFFE000 | (offset & 0x1FF) << 37 | signed << 46

    return apply(U64, word, cast(scale, F32, span), integer(offset, span), truth(signed, span))
