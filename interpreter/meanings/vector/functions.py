from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from asc_isa.dtypes import F32
from asc_isa.families.vector import functions as isa
from asc_isa.faults import WARNING, Code, Fault
from asc_isa.instruction import Call, is_950
from asc_isa.numerics import Array, decode, stored_scalar
from asc_isa.values import Pointer, Scalar
from interpreter.meanings import meaning
from interpreter.meanings.shared import powers
from interpreter.meanings.shared.arithmetic import Function, on_values
from interpreter.meanings.shared.operations import saturates_half
from interpreter.meanings.shared.philox import philox
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Flow, Plan

_ATAN_CLIP = 10000
_DIGAMMA_SERIES = (1 / 240, -1 / 252, 1 / 120, -1 / 12, 0)  # in 1 / x², the highest power first
_DIGAMMA_SHIFT = 12  # from where on that series is accurate enough


def _each(function: Callable[[float], float]) -> Function:
    """For the functions that NumPy lacks."""
    return lambda values: np.fromiter(map(function, values.tolist()), np.float64, len(values))


def _is_pole(values: Array) -> Array:
    return (values <= 0) & (values == np.floor(values))


def _lgamma(values: Array) -> Array:
    return np.where(_is_pole(values), np.inf, _each(math.lgamma)(np.where(_is_pole(values), 1, values)))


def _digamma(values: Array) -> Array:
    """By reflection, recurrence and the asymptotic series. A zero gives an infinity, and the other poles NaN."""
    positive = np.where(values < 0, 1 - values, values)
    shifted = positive + _DIGAMMA_SHIFT
    result = np.log(shifted) - 0.5 / shifted + np.polyval(_DIGAMMA_SERIES, shifted**-2)
    result -= (1 / (positive[:, None] + np.arange(_DIGAMMA_SHIFT))).sum(1)
    reflected = np.where(_is_pole(values), np.nan, result - np.pi / np.tan(np.pi * (values - np.rint(values))))
    return np.where(values < 0, reflected, result)


_FUNCTIONS: dict[str, Function] = {
    "math_sin": np.sin,
    "math_cos": np.cos,
    "math_tan": np.tan,
    "math_asin": np.arcsin,
    "math_acos": np.arccos,
    "math_atan": np.arctan,
    "math_clipped_atan": lambda values: np.arctan(np.clip(values, -_ATAN_CLIP, _ATAN_CLIP)),
    "math_tanh": np.tanh,
    "math_erf": _each(math.erf),
    "math_erfc": _each(math.erfc),
    "math_lgamma": _lgamma,
    "math_digamma": _digamma,
    "math_sign": lambda values: (values > 0) * 1.0 - (values < 0),  # 0 for NaN
    "math_fmod": np.fmod,
    "math_hypot": np.hypot,
}
# What `limit` applies to, if not the argument.
_LIMITED: dict[str, tuple[str, Function]] = {
    "math_fmod": ("a quotient", np.divide),
    "math_hypot": ("a result", np.hypot),
}


def _warn_beyond_limit(call: Call, *stored: Array) -> Fault | None:
    what, measure = _LIMITED.get(call.overload.name, ("an argument", np.positive))
    values = measure(*(decode(each, call.dtype).astype(np.float64) for each in stored))
    limit = float(call["limit"])
    beyond = values[np.isfinite(values) & (np.abs(values) > limit)]
    if not beyond.size:
        return None
    message = f"{what} is {beyond[0]:g}, and the vendor's code holds only up to ±{limit:g}"
    way_out = "ascsim goes on with the true value, which a chip may not give; scale the data, or choose another `algo`"
    return Fault(Code.RANGE, message, help=way_out, severity=WARNING)


def _lanewise(call: Call, context: CallContext, sources: Sequence[Pointer], function: Function) -> Plan:
    reads = [regions.dense(source, call["count"]) for source in sources]
    compute = on_values(function, call.dtype, saturates_half(call.dtype, context))
    return Plan(reads, [regions.dense(call["dst"], call["count"])], compute, Flow.LANES)


@meaning(*isa.MATH_OF_ONE, *isa.MATH_OF_TWO)
def in_double(call: Call, context: CallContext) -> Plan:
    function = _FUNCTIONS[call.overload.name]

    def rounded(*values: Array) -> Array:
        return function(*(each.astype(np.float64) for each in values)).astype(np.float32)

    sources = [call[name] for name in ("src", "src0", "src1") if name in call.overload.types_by_name]
    plan = _lanewise(call, context, sources, rounded)
    return plan if math.isinf(call["limit"]) else plan._replace(inspect=partial(_warn_beyond_limit, call))


def _power_function(call: Call) -> Function:
    if not call.dtype.is_float:
        return powers.integer_power
    if call["precise"]:
        return powers.precise_power
    return powers.power_on_950 if is_950(call) else powers.with_special_cases(powers.exp_of_product)


def _value(scalar: int | Scalar, call: Call) -> Array:
    return decode(stored_scalar(scalar, call.dtype), call.dtype)


@meaning(isa.MATH_POWER)
def power(call: Call, context: CallContext) -> Plan:
    function, base, exponent = _power_function(call), call["base"], call["exponent"]
    if not isinstance(base, Pointer):
        return _lanewise(call, context, [exponent], partial(function, _value(base, call)))
    if not isinstance(exponent, Pointer):
        value = _value(exponent, call)
        return _lanewise(call, context, [base], lambda values: function(values, value))
    return _lanewise(call, context, [base, exponent], function)


def _sklansky(values: Array, axis: int) -> Array:
    """In each round, the last sum of every other group is added to all of the next group. Groups double."""
    sums, places = np.moveaxis(values.copy(), axis, 0), np.arange(values.shape[axis])
    for level in range(len(places).bit_length()):
        later = places[places >> level & 1 == 1]
        sums[later] += sums[(later >> level << level) - 1]
    return np.moveaxis(sums, 0, axis)


@meaning(isa.MATH_CUMSUM)
def running_sums(call: Call, context: CallContext) -> Plan:
    shape = call["rows"], call["columns"]
    add_up = partial(_sklansky if call["sklansky"] else np.cumsum, axis=call["axis"])
    compute = on_values(add_up, call.dtype, saturates_half(call.dtype, context))
    return Plan([regions.dense(call["src"], shape)], [regions.dense(call["dst"], shape)], compute)


@meaning(isa.MATH_PHILOX)
def random_numbers(call: Call, context: CallContext) -> Plan:
    rows, columns, dtype = call["rows"], call["columns"], call.dtype

    def words_of(*names: str) -> list[int]:
        return [call[name] >> shift & 0xFFFFFFFF for name in names for shift in (0, 32)]

    def generate() -> Array:
        offsets = np.arange(rows)[:, None] * (call["stride"] // 4) + np.arange(-(-columns // 4))
        words = philox(words_of("counter_low", "counter_high"), offsets, words_of("key"), call["rounds"])
        words = words.reshape(rows, 4 * offsets.shape[1])[:, :columns]
        return (words % 2**23 / 2**23 if dtype is F32 else words).astype(dtype.storage)

    return Plan([], [regions.dense(call["dst"], (rows, columns))], generate)
