"""Calls of the maths library, with the results that NumPy or the functions' definitions give."""

import math
from typing import Any, NamedTuple

import numpy as np
from ml_dtypes import bfloat16

COUNT = 200  # more than fits the least scratch space, and no whole number of repeats or of blocks of halves
TYPES = {
    "bool": np.bool_,
    "half": np.float16,
    "bfloat16_t": bfloat16,
    "float": np.float32,
    **{f"{sign}int{bits}_t": np.dtype(f"{sign}int{bits}") for sign in ("", "u") for bits in (8, 16, 32, 64)},
}
FLOATS = ("float", "half")
SPECIAL = [0.0, -0.0, np.inf, -np.inf, np.nan, 1.0, -1.0]


class Case(NamedTuple):
    call: str  # of `y`, the sources `a`, `b` and `c`, `tmp` and `n`; `T` is the sources' type
    source_type: str
    sources: list[Any]
    expected: Any
    sizing: str  # the host's call that sets `least`, the size of `tmp`
    result_type: str
    tolerance: float


def sized_by(name, first=""):
    return f"Get{name}MaxMinTmpSize({first}shape, sizeof(T), false, most, least)"


def digamma(x):
    return (math.lgamma(x + 1e-6) - math.lgamma(x - 1e-6)) / 2e-6


def taylor_exp(x, level):
    return np.exp(np.floor(x)) * sum((x % 1) ** power / math.factorial(power) for power in range(level + 1))


def sklansky(rows):
    """Each half is summed alone, and the first one's total is added to all of the second."""
    if len(rows) == 1:
        return rows
    half = 1 << (len(rows) - 1).bit_length() - 1
    first = sklansky(rows[:half])
    return np.concatenate([first, sklansky(rows[half:]) + first[-1]])


def philox(counter, key, rounds):
    words, mask = [counter >> shift & 0xFFFFFFFF for shift in (0, 32, 64, 96)], 0xFFFFFFFF
    for turn in range(rounds):
        first, second = 0xD2511F53 * words[0], 0xCD9E8D57 * words[2]
        keys = key[0] + turn * 0x9E3779B9 & mask, key[1] + turn * 0xBB67AE85 & mask
        words = [second >> 32 ^ words[1] ^ keys[0], second & mask, first >> 32 ^ words[3] ^ keys[1], first & mask]
    return words


assert philox(0, (0, 0), 10) == [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]  # Random123's known answer


class Cases(list):
    def __init__(self):
        super().__init__()
        self.random = np.random.default_rng(19)

    def between(self, low, high, *first):
        return np.concatenate([first, self.random.uniform(low, high, COUNT - len(first))])

    def whole(self, low, high):
        return self.random.integers(low, high, COUNT)

    def add(self, call, types, function, *sources, sizing="", result=None, tolerance=0):
        """`function` gets floats as doubles. A `tolerance` is that of float; narrower results get a last bit."""
        for name in types:
            given = [np.asarray(source).astype(TYPES[name]) for source in sources]
            is_float = name in (*FLOATS, "bfloat16_t")
            with np.errstate(all="ignore"):
                expected = function(*(each.astype(np.float64) if is_float else each for each in given))
                expected = np.asarray(expected).astype(TYPES[result or name])
            allowed = tolerance and {"half": 1e-3, "bfloat16_t": 8e-3}.get(result or name, tolerance)
            self.append(Case(call, name, given, expected, sizing, result or name, allowed))


def add_functions_of_one(cases):
    wide, unit = cases.between(-8, 8, *SPECIAL), cases.between(-1, 1, 1, -1, 0, 1.5)
    for name, function in {
        "Ceil": np.ceil,
        "Floor": np.floor,
        "Trunc": np.trunc,
        "Frac": lambda x: x - np.trunc(x),
    }.items():
        cases.add(f"{name}(y, a, tmp, n)", FLOATS, function, wide, sizing=sized_by(name))
    ties = cases.between(-8, 8, 0.5, 1.5, 2.5, -2.5)
    cases.add("Round(y, a, tmp, n)", FLOATS, np.rint, ties, sizing=sized_by("Round", "platform, "))
    cases.add("Sign(y, a, tmp, n)", FLOATS, lambda x: np.nan_to_num(np.sign(x)), wide, sizing=sized_by("Sign"))
    positive, finite = cases.between(0.01, 100, 1), cases.between(-8, 8, 0)
    approximate = {
        "Log2": (np.log2, positive),
        "Tanh": (np.tanh, wide),
        "Sinh": (np.sinh, wide),
        "Cosh": (np.cosh, wide),
        "Asinh": (np.arcsinh, finite),
        "Acosh": (np.arccosh, cases.between(1.1, 100, 1, 0.5)),
        "Atanh": (np.arctanh, unit),
        "Sin": (np.sin, wide),
        "Cos": (np.cos, wide),
        "Tan": (np.tan, wide),
        "Asin": (np.arcsin, unit),
        "Acos": (np.arccos, unit),
        "Atan": (lambda x: np.arctan(np.clip(x, -1e4, 1e4)), wide),
        "Erf": (np.vectorize(math.erf), wide),
        "Erfc": (np.vectorize(math.erfc), wide),
        "Lgamma": (np.vectorize(lambda x: math.inf if x <= 0 and x % 1 == 0 else math.lgamma(x)), finite),
        "Digamma": (np.vectorize(digamma), cases.whole(-5, 9) + cases.between(0.1, 0.9)),
    }
    for name, (function, source) in approximate.items():
        cases.add(f"{name}(y, a, tmp, n)", FLOATS, function, source, sizing=sized_by(name), tolerance=2e-6)
    cases.add(
        "Digamma(y, a, n)",
        ["float"],
        lambda _: [-np.inf, np.nan, np.inf, -np.euler_gamma] * 50,
        [0, -3, np.inf, 1] * 50,
    )
    cases.add("Log(y, a, n)", FLOATS, np.log, positive, tolerance=1e-6)
    cases.add("Log10(y, a, n)", FLOATS, np.log10, positive, tolerance=1e-6)
    cases.add(
        "Exp<T, 3>(y, a, tmp, n)", FLOATS, lambda x: taylor_exp(x, 3), finite, sizing=sized_by("Exp"), tolerance=1e-6
    )
    cases.add("Exp<T, 12, true>(y, a, n)", ["float"], np.exp, finite, tolerance=1e-6)
    cases.add("Exp<T, 0>(y, a, n)", ["float"], np.exp, finite, tolerance=1e-6)
    cases.add("a.SetSize(n), Tanh(y, a)", ["half"], np.tanh, wide, tolerance=1e-6)
    cases.add("ClampMax(y, a, tmp, T(2), n)", FLOATS, lambda x: np.minimum(x, 2), wide, sizing=sized_by("Clamp"))
    cases.add("ClampMin(y, a, T(2), n)", FLOATS, lambda x: np.maximum(x, 2), wide)


def add_functions_of_two(cases):
    bases = cases.between(0, 4, *np.repeat([*SPECIAL, -2], 9))
    exponents = cases.between(-3, 3, *np.tile([*SPECIAL, 2, 0.5], 8))
    sizing = "GetPowerMaxMinTmpSize(shape, {}, std::is_integral_v<T>, sizeof(T), false, most, least)"
    of_two, of_one = sizing.format("shape"), sizing.format("TensorShape({1})")
    cases.add("Power(y, a, b, tmp, n)", FLOATS, np.power, bases, exponents, sizing=of_two, tolerance=2e-6)
    cases.add("Power(y, a, T(-3), tmp, n)", FLOATS, lambda x: x**-3, bases, sizing=of_one, tolerance=2e-6)
    cases.add("Power(y, T(2), a, n)", FLOATS, np.exp2, exponents, tolerance=2e-6)
    by_definition = np.vectorize(lambda base, exponent: int(float(base) ** exponent) if base else int(exponent == 0))
    small = cases.whole(-4, 5), cases.whole(-2, 9)
    cases.add("Power(y, a, b, tmp, n)", ["int32_t"], by_definition, *small, sizing=of_two)
    eighths = cases.whole(-400, 400) / 8, cases.whole(1, 40) / 8
    cases.add("Fmod(y, a, b, tmp, n)", FLOATS, np.fmod, *eighths, sizing=sized_by("Fmod"))
    bits = cases.whole(0, 1 << 16), cases.whole(0, 1 << 16)
    cases.add("Xor(y, a, b, tmp, n)", ["int16_t", "uint16_t"], np.bitwise_xor, *bits, sizing=sized_by("Xor"))
    for source_type, result in [("half", "half"), ("half", "float"), ("float", "float")]:
        call = f"Duplicate(y, {result}(3), n), PipeBarrier<PIPE_V>(), Axpy(y, a, T(0.5), tmp, n)"
        cases.add(call, [source_type], lambda x: 3 + x / 2, eighths[0], sizing=sized_by("Axpy"), result=result)


def add_running_sums(cases, is_950):
    source = cases.between(-8, 8)
    sizing = "GetCumSumMaxMinTmpSize(TensorShape({{6, 32}}), sizeof(T), {}, false, most, least)"

    def matrix(x):
        return x[:192].reshape(6, 32).astype(np.float32)

    def with_last_row(sums):
        return np.vstack([sums, sums[-1]]).ravel()

    call = "CumSum(y, y[192], a, tmp, {6, 32})"
    cases.add(call, FLOATS, lambda x: with_last_row(matrix(x).cumsum(1)), source, sizing=sizing.format("true"))
    call = "static constexpr CumSumConfig by{{false, false, false, CumSumAlgorithm({})}};"
    call += "CumSum<T, by>(y, y, a, tmp, {{6, 32}})"
    cases.add(call.format(0), FLOATS, lambda x: matrix(x).cumsum(0).ravel(), source, sizing=sizing.format("false"))
    if is_950:
        cases.add(call.format(1), ["float"], lambda x: sklansky(matrix(x)).ravel(), source)


def add_algorithms_of_the_950(cases):
    def by(name, algorithm):
        return f"static constexpr {name}Config by{{{name}Algo::{algorithm}}}; {name}<T, false, by>"

    wide, huge = cases.between(-8, 8, *SPECIAL), cases.between(-1e9, 1e9)
    for name, function in {"Sin": np.sin, "Cos": np.cos}.items():
        sizing = sized_by(name, f"{name}Config{{{name}Algo::RADIAN_REDUCTION}}, ")
        cases.add(f"{by(name, 'RADIAN_REDUCTION')}(y, a, tmp, n)", ["float"], function, huge, sizing=sizing)
    sizing = sized_by("SinCos", "platform, ")
    cases.add("SinCos(y, b, a, tmp, n)", FLOATS, np.sin, wide, sizing=sizing, tolerance=1e-7)
    cases.add("SinCos(b, y, a, n)", ["float"], np.cos, huge)
    cases.add(f"{by('Atan', 'POLYNOMIAL_APPROXIMATION')}(y, a, n)", ["float"], np.arctan, huge)
    cases.add(f"{by('Tanh', 'SUBSECTION_COMPENSATION')}(y, a, n)", ["float"], np.tanh, wide * 1e-6)
    cases.add(f"{by('Fmod', 'ITERATION_COMPENSATION')}(y, a, b, n)", ["float"], np.fmod, huge, wide)
    pairs = np.resize(np.repeat(SPECIAL, 7), COUNT), np.resize(SPECIAL, COUNT)
    cases.add("Fmod(y, a, b, n)", ["float"], np.fmod, *pairs)
    precise = f"{by('Power', 'DOUBLE_FLOAT_TECH')}(y, a, b, n)"
    cases.add(precise, ["float", "bfloat16_t"], np.power, abs(wide), wide, tolerance=1e-7)
    cases.add("Power(y, a, T(5), n)", ["int8_t", "uint16_t"], lambda x: x**5, cases.whole(0, 100))
    cases.add("Exp<T, 12>(y, a, n)", ["float"], np.exp, wide, tolerance=1e-6)
    cases.add("Hypot(y, a, b, n)", [*FLOATS, "bfloat16_t"], np.hypot, wide, wide[::-1], tolerance=1e-7)


def add_calls_of_the_950(cases):
    wide, small = cases.between(-8, 8, *SPECIAL), [cases.whole(-2, 3) for _ in range(3)]
    cases.add("Rint(y, a, n)", FLOATS, np.rint, cases.between(-8, 8, 0.5, 1.5))
    cases.add("Sign(y, a, n)", ["int64_t"], np.sign, small[0] << 40)
    cancelling = wide, wide[::-1], -wide * wide[::-1]
    cases.add("Fma(y, a, b, c, n)", ["float"], lambda a, b, c: a * b + c, *cancelling)
    cases.add("Fma(y, a, b, c, n)", ["half"], lambda a, b, c: np.float16(a * b) + c, *cancelling)  # as `vmadd` rounds
    cases.add("Clamp(y, a, b, T(1), n)", ["int8_t", "float", "int64_t"], lambda a, b: np.clip(a, b, 1), *small[:2])
    cases.add("Clamp(y, a, T(-1), b, n)", ["bfloat16_t"], lambda a, b: np.clip(a, -1, b), *small[:2])
    bits = cases.whole(-(1 << 62), 1 << 62), cases.whole(-(1 << 62), 1 << 62)
    for name, types in {"And": ["uint8_t", "bool"], "Or": ["int32_t", "float"], "Xor": ["int64_t", "int64_t"]}.items():
        cases.add(f"Bitwise{name}(y, a, b, n)", types[:1], getattr(np, f"bitwise_{name.lower()}"), *bits)
        logical = getattr(np, f"logical_{name.lower()}")
        cases.add(f"Logical{name}(y, a, b, n)", types[1:], logical, *small[:2], result="bool")
    cases.add("BitwiseNot(y, a, n)", ["uint16_t"], np.invert, bits[0])
    cases.add("LogicalNot(y, a, n)", ["bool", "half", "uint64_t"], np.logical_not, small[0], result="bool")
    cases.add("LogicalAnds(y, T(2), a, n)", ["half"], lambda a: a != 0, wide, result="bool")
    cases.add("LogicalOrs(y, a, b[1], n)", ["int32_t"], lambda a, _: a != 0, small[0], [1, 0] * 100, result="bool")
    for name, function in {"IsNan": np.isnan, "IsInf": np.isinf, "IsFinite": np.isfinite}.items():
        cases.add(f"{name}(y, a, n)", FLOATS, function, wide, result="bool")
    cases.add("IsFinite(y, a, n)", ["bfloat16_t", "float"], np.isfinite, wide)
    call = "auto holds = tmp.ReinterpretCast<bool>(); LogicalNot(holds, c, n), Where(y, a, {}, holds, n)"
    cases.add(call.format("b"), ["bool", "half", "int64_t"], lambda a, b, c: np.where(c, b, a), *small)
    cases.add(call.format("T(7)"), ["float"], lambda a, _, c: np.where(c, 7, a), *small)

    key, counter = (3, 4), (1 << 64) - 2  # which carries into the third word
    seeds = "{3, 4}, {0xFFFFFFFE, 0xFFFFFFFF, 0, 0}"
    numbers = np.ravel([philox(counter + i, key, 10) for i in range(50)])
    cases.add(f"PhiloxRandom<10>(y, {seeds}, 199)", ["uint32_t"], lambda: numbers[:199])
    rows = np.ravel([philox(counter + 5 * row + i, key, 7) for row in range(4) for i in range(3)])
    cases.add(f"PhiloxRandom(y, {seeds}, {{20, 4, 12}})", ["float"], lambda: rows % 2**23 / 2**23)


def cases_for(product):
    cases = Cases()
    add_functions_of_one(cases)
    add_functions_of_two(cases)
    add_running_sums(cases, product == "950")
    if product == "950":
        add_algorithms_of_the_950(cases)
        add_calls_of_the_950(cases)
    return cases
