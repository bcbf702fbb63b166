"""Arithmetic, logic and comparisons against Python's own numbers, under masks whose other bits are random."""

import math
import operator
from fractions import Fraction

import numpy as np
import pytest
from exact import code_of, integer_of, integral_of, value_of
from harness import only_finding
from reg_harness import ALL, Coded, Mask, any_bits, check, control, lanes, numbers, some_lanes, trace_of

from asc_isa import registry
from asc_isa.dtypes import F16, F32, I8, I16, I32, U8, U16, U32, Rounding
from asc_isa.params import MASK_REGISTER

INF, NAN = math.inf, math.nan


def _truncated(a, b):
    return Fraction(a) / b if isinstance(a, Fraction) else int(Fraction(a, b))


# Each gets `dst`, the first source, and the second source or the scalar.
FUNCTIONS = {
    "add add_scalar": lambda d, a, b: a + b,
    "sub": lambda d, a, b: a - b,
    "mul mul_scalar": lambda d, a, b: a * b,
    "div": lambda d, a, b: _truncated(a, b),
    "max max_scalar": lambda d, a, b: max(a, b),
    "min min_scalar": lambda d, a, b: min(a, b),
    "abs": lambda d, a, b: abs(a),
    "neg": lambda d, a, b: -a,
    "abs_sub": lambda d, a, b: abs(a - b),
    "relu": lambda d, a, b: max(a, 0),
    "leakyrelu prelu": lambda d, a, b: a if a > 0 else a * b,
    "exp": lambda d, a, b: math.exp(a),
    "ln": lambda d, a, b: math.log(a) if a > 0 else NAN,
    "sqrt": lambda d, a, b: math.sqrt(a) if a > 0 else NAN,
    "axpy": lambda d, a, b: a * b + d,
    "madd": lambda d, a, b: d * a + b,
    "rint": lambda d, a, b: math.copysign(round(a), a),
    "round": lambda d, a, b: math.copysign(integral_of(a, Rounding.NEAREST_AWAY), a),
    "floor": lambda d, a, b: math.copysign(math.floor(a), a),
    "ceil": lambda d, a, b: math.copysign(math.ceil(a), a),
    "trunc": lambda d, a, b: math.copysign(math.trunc(a), a),
}
RELATIONS = ("eq", "ne", "lt", "le", "gt", "ge")


def _overloads(names, keep):
    return [
        pytest.param(overload, id=f"{overload.name}-{overload.types[0]}")
        for name in names
        for instruction in registry.family("reg")
        if f"asc_{name}" in instruction.names
        for overload in instruction.overloads(f"asc_{name}")
        if overload.types and not overload.returns and keep(overload)
    ]


def _exact(stored, dtype):
    if not dtype.is_float:
        return stored.tolist()
    return [Fraction(value_of(code, dtype)) for code in stored.view(f"u{dtype.size}").tolist()]


def _line(overload, scalar):
    operands = (f"({param.type}){scalar}" if param.name == "value" else param.name for param in overload.positional)
    return f"{overload.name} {', '.join(operands)}"


def _operands(overload, rng):
    """The registers; the exact values of `dst` and of two operands; and the scalar, as it is written."""
    dtype = overload.types[0]
    d, a, b = (numbers(rng, dtype) for _ in range(3))
    b[b == 0], b[::5] = 1, a[::5] + (a[::5] == 0)
    if overload.positional[-2].name == "value":
        b[:] = b[0]
    given = {name: Coded(dtype, data) for name, data in (("dst", d), ("src", a), ("src0", a), ("src1", b))}
    values = [_exact(data, dtype) for data in (d, a, b)]
    return given, zip(*values), repr(float(values[2][0])) if dtype.is_float else values[2][0]


@pytest.mark.parametrize("overload", _overloads(" ".join(FUNCTIONS).split(), lambda o: o.params[0].name == "dst"))
def test_arithmetic(overload):
    rng, dtype = np.random.default_rng(1), overload.types[0]
    function = next(f for names, f in FUNCTIONS.items() if overload.name[4:] in names.split())
    (given, values, scalar), (enabled, m) = _operands(overload, rng), some_lanes(rng, 256 // dtype.size)
    if overload.name == "asc_madd" and dtype is F16:  # the product is rounded first
        values = [(Fraction(float(np.float16(float(d * a)))), 1, b) for d, a, b in values]
    store = code_of if dtype.is_float else integer_of
    results = [store(function(*lane), dtype) % 2**dtype.bits if on else 0 for lane, on in zip(values, enabled)]
    check(_line(overload, scalar), {"dst": Coded(dtype, np.array(results, f"u{dtype.size}"))}, mask=m, **given)


@pytest.mark.parametrize("overload", _overloads([r + s for r in RELATIONS for s in ("", "_scalar")], bool))
def test_comparisons(overload):
    rng, relation = np.random.default_rng(2), getattr(operator, overload.name[4:6])
    (given, values, scalar), (enabled, m) = _operands(overload, rng), some_lanes(rng, 256 // overload.types[0].size)
    holds = lanes([on and relation(a, b) for (_, a, b), on in zip(values, enabled)])
    check(_line(overload, scalar), {"dst": holds}, **(given | {"dst": ALL, "mask": m}))


def _filled(dtype, *values):
    return np.resize(np.array(values, dtype.storage), 256 // dtype.size)


def test_comparisons_of_nan_and_zeros():
    expect = {name: lanes(np.resize([name == "ne", name in ("eq", "le", "ge")], 64)) for name in RELATIONS}
    calls = "\n".join(f"asc_{name} {name}, a, b, m" for name in RELATIONS)
    check(calls, expect, a=_filled(F32, NAN, -0.0), b=_filled(F32, NAN, 0), m=ALL)


SATURATING = control(set_bits=[53], clear_bits=[48])


@pytest.mark.parametrize(
    ("call", "dtype", "a", "b", "plain", "saturated"),
    [  # the vendor's tables of boundary values, and for uint32_t the mathematics
        ("add d, a, b", F16, [65504, INF, -0.0], [65504, -INF, -0.0], [INF, NAN, -0.0], [65504, 0, -0.0]),
        ("add d, a, b", F32, [3.4e38, INF], [3.4e38, -INF], [INF, NAN], [INF, NAN]),
        ("add d, a, b", I16, [-32768, 32767], [-32768, 32767], [0, -2], [-32768, 32767]),
        ("sub d, a, b", I32, [-(2**31)], [2**31 - 1], [1], [-(2**31)]),
        ("mul d, a, b", I16, [-32768, 32767], [-32768, 32767], [0, 1], [32767, 32767]),
        ("mul d, a, b", U32, [2**32 - 1], [2**32 - 1], [1], [2**32 - 1]),
        ("div d, a, b", F16, [-65504, 0], [0, 0], [-INF, NAN], [-65504, 0]),
        ("max d, a, b", F16, [-0.0, 0, NAN, 1], [0, -0.0, 1, INF], [0, 0, NAN, INF], [0, 0, 0, 65504]),
        ("min d, a, b", F32, [-0.0, 0, 1], [0, -0.0, NAN], [-0.0, -0.0, NAN], [-0.0, -0.0, NAN]),
        ("prelu d, a, b", F16, [0, -0.0, -0.0], [NAN, INF, 65504], [0, NAN, -0.0], [0, 0, -0.0]),
        ("abs d, a", I8, [-128], [0], [-128], [-128]),
        ("neg d, a", F16, [0, INF], [0], [-0.0, -INF], [-0.0, -65504]),
        ("relu d, a", F16, [-0.0, NAN], [0], [0, NAN], [0, 0]),
        ("exp d, a", F16, [65504, -INF], [0], [INF, 0], [65504, 0]),
        ("ln d, a", F16, [65504, -0.0, -65504], [0], [11.094, -INF, NAN], [11.094, -65504, 0]),
        ("sqrt d, a", F16, [-0.0, -INF], [0], [-0.0, NAN], [-0.0, 0]),
        ("axpy d, a, 65504", F16, [65504], [0], [INF], [65504]),
    ],
    ids=lambda value: str(value) if not isinstance(value, list) else "",
)
def test_boundary_values_in_both_modes(call, dtype, a, b, plain, saturated):
    given = {"a": _filled(dtype, *a), "b": _filled(dtype, *b), "d": _filled(dtype, 0), "m": ALL}
    check(f"asc_{call}, m", {"d": _filled(dtype, *plain)}, **given)
    check(f"{SATURATING}asc_{call}, m", {"d": _filled(dtype, *saturated)}, **given)


def test_subnormals_count_as_zero_as_in_the_vendors_examples():
    a, b = (_filled(U32, *bits).view(np.float32) for bits in ((0x3F800000, 0x0014440B), (0x8036A794, 0x0053E3CF)))
    calls = "asc_div d, a, b, m\nasc_exp e, x, m\nasc_sqrt r, b, m\nasc_ln l, b, m"
    expect = {"d": _filled(F32, -INF, NAN), "e": _filled(F16, 0), "r": _filled(F32, -0.0, 0), "l": _filled(F32, -INF)}
    check(calls, expect, a=a, b=b, x=_filled(F16, -16.640625), m=ALL)


def test_integer_division_by_zero_is_noted_only_in_enabled_lanes():
    given = {"a": _filled(I32, 7), "b": _filled(I32, -2, 0)}
    assert check("asc_div d, a, b, m", {"d": _filled(I32, -3, 0)}, m=lanes(np.arange(64) % 2 == 0), **given) == []
    assert check("asc_div d, a, b, m", {"d": _filled(I32, -3, -1)}, m=ALL, **given) == ["disputed"]


@pytest.mark.parametrize("dtype", [I32, U32], ids=str)
def test_long_products_and_carries(dtype):
    rng = np.random.default_rng(4)
    a, b = any_bits(rng, dtype), any_bits(rng, dtype)
    a[:2], b[:2] = dtype.high, [dtype.high, dtype.low]
    (enabled, m), (carried, c) = some_lanes(rng, 64), some_lanes(rng, 64)

    def words(totals):
        halves = [[total >> shift & 0xFFFFFFFF if on else 0 for total, on in zip(totals, enabled)] for shift in (0, 32)]
        return np.array(halves, np.uint32).view(dtype.storage)

    low, high = words([x * y for x, y in zip(a.tolist(), b.tolist())])
    check("asc_mull a, b, a, b, m", {"a": low, "b": high}, a=a, b=b, m=m)
    rows = list(zip(a.view(np.uint32).tolist(), b.view(np.uint32).tolist(), carried.tolist()))
    for call, function in {
        "asc_add c, a, a, b, m": lambda x, y, carry: x + y,
        "asc_addc c, a, a, b, c, m": lambda x, y, carry: x + y + carry,
        "asc_sub c, a, a, b, m": lambda x, y, carry: 2**32 + x - y,
        "asc_subc c, a, a, b, c, m": lambda x, y, carry: 2**32 + x - y - (not carry),
    }.items():
        low, high = words([function(*row) for row in rows])
        check(SATURATING + call, {"a": low, "c": lanes(high != 0)}, a=a, b=b, c=c, m=m)


@pytest.mark.parametrize("dtype", [U8, F16, I32], ids=str)
def test_fills_copies_and_selection(dtype):
    rng = np.random.default_rng(6)
    a, b, (enabled, m) = numbers(rng, dtype), numbers(rng, dtype), some_lanes(rng, 256 // dtype.size)
    calls = """asc_duplicate first, a, m
        asc_duplicate_scalar some, 9, m
        asc_duplicate_scalar all, 9
        asc_select either, a, b, m
        asc_copy b, a, m"""
    zero, nine = _filled(dtype, 0), _filled(dtype, 9)
    expect = {"first": np.where(enabled, a[0], zero), "some": nine * enabled, "all": nine}
    check(calls, expect | dict.fromkeys(("either", "b"), np.where(enabled, a, b)), a=a, b=b, m=m)


@pytest.mark.parametrize(("dtype", "start"), [(I8, 100), (I16, 10), (I32, -5), (F16, 2000), (F32, 0.5)], ids=str)
def test_arange(dtype, start):
    up = np.array([start + i for i in range(256 // dtype.size)]).astype(dtype.storage)
    check(f"asc_arange up, {start}\nasc_arange_descend down, {start}", {"up": up, "down": up[::-1]})


BITWISE = {"asc_and": operator.and_, "asc_or": operator.or_, "asc_xor": operator.xor, "asc_not": operator.invert}


@pytest.mark.parametrize("overload", _overloads([name[4:] for name in BITWISE], bool))
def test_bitwise(overload):
    rng, dtype = np.random.default_rng(8), overload.types[0]
    given = {p.name: any_bits(rng, dtype).view(f"u{dtype.size}") for p in overload.positional[1:-1]}
    enabled, m = some_lanes(rng, 256 // dtype.size)
    expect = {"dst": Coded(dtype, BITWISE[overload.name](*given.values()) * enabled)}
    check(_line(overload, None), expect, mask=m, **{name: Coded(dtype, bits) for name, bits in given.items()})


def test_every_bit_of_a_mask_is_a_lane():
    a, b, m = np.random.default_rng(9).random((3, MASK_REGISTER.size * 8)) < 0.5
    results = {"and a, b, m": a & b & m, "or a, b, m": (a | b) & m, "xor a, b, m": (a ^ b) & m, "not a, m": ~a & m}
    results |= {"select a, b, m": np.where(m, a, b), "copy a, m": a & m, "copy a": a}
    for call, bits in results.items():
        check("asc_" + call.replace(" ", " d, ", 1), {"d": Mask(bits)}, a=Mask(a), b=Mask(b), m=Mask(m))


def _shifted_left(value, distance, dtype):
    return ((value << distance) - dtype.low) % 2**dtype.bits + dtype.low


@pytest.mark.parametrize("dtype", [I8, U8, I16, U16, I32, U32], ids=str)
def test_shifts(dtype):
    rng = np.random.default_rng(10)
    a, (enabled, m) = any_bits(rng, dtype), some_lanes(rng, 256 // dtype.size)
    by = np.where(enabled, np.arange(len(a)) % (dtype.bits + 3), -1).astype(f"i{dtype.size}")
    for name, function in {"left": _shifted_left, "right": lambda value, distance, _: value >> distance}.items():
        for operand, distances in {
            " d, a, by": by.tolist(),
            **{f"_scalar d, a, {n}": [n] * 256 for n in (3, 300)},
        }.items():
            results = [function(x, n, dtype) if on else 0 for x, n, on in zip(a.tolist(), distances, enabled)]
            check(f"asc_shift{name}{operand}, m", {"d": np.array(results, a.dtype)}, a=a, by=by, m=m)


def test_a_negative_distance_shifts_the_other_way_with_a_note():
    given = {"a": _filled(I8, -16, 16, -16, 16), "by": _filled(I8, -2, -2, -128, -9), "m": ALL}
    assert check("asc_shiftleft d, a, by, m", {"d": _filled(I8, -4, 4, -1, 0)}, **given) == ["disputed"]
    assert check("asc_shiftright d, a, by, m", {"d": _filled(I8, -64, 64, 0, 0)}, **given) == ["disputed"]


def test_a_signed_shift_wraps():
    a, by, shifted = (_filled(U16, *bits).view(np.int16) for bits in ([0xAAAA], [1, 3], [0x5554, 0x5550]))
    assert check("asc_shiftleft d, a, by, m", {"d": shifted}, a=a, by=by, m=ALL) == []
    assert check("asc_shiftleft_scalar d, by, 2, m", {"d": 4 * by}, by=by, m=ALL) == []


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("asc_shiftleft_scalar v, v, -1, m", "range"),
        ("asc_mull v, v, v, v, m", "overlap"),
        ("asc_intlv v, v, v, v", "overlap"),
        ("asc_deintlv_b8 m, m, m, m", "overlap"),
        ("asc_muls (vector_half)v, (vector_float)v, 2, m", "overlap"),
        ("asc_exp_sub (vector_float)v, (vector_half)v, (vector_half)v, m", "overlap"),
        ("asc_add_scalar v, v, 1 << 31, m", "range"),
        ("asc_exp v, v, m", "no-overload"),
    ],
)
def test_refusals(line, code):
    assert only_finding(trace_of(line, v=_filled(I32, -1), m=ALL)).code == code
