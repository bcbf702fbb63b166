"""Every conversion against the exact oracle, with its mode and its place read from its name."""

import en_dtypes
import numpy as np
import pytest
from exact import code_of, codes_in, codes_of, integer_of, integers_of, is_nan, values_of
from harness import run_silently
from reg_harness import ALL, Coded, any_bits, check, control, lanes, numbers, some_lanes

from asc_isa.dtypes import BF16, E1M2, E2M1, E4M3, F16, F32, HIF8, I4, I16, I32, I64, U32, Rounding
from asc_isa.families.reg.conversions import CONVERSIONS
from asc_isa.numerics import convert
from asc_isa.params import RegisterType

MODES = {"rna": "NEAREST_AWAY", "rd": "DOWN", "ru": "UP", "rz": "ZERO", "ro": "ODD", "rh": "HYBRID"}
INF, NAN = np.inf, np.nan


def _values(stored, dtype):
    codes = codes_in(stored, dtype)
    if dtype is I4:
        return (codes.astype(np.int8) + 8) % 16 - 8
    return values_of(dtype)[codes] if dtype.is_float and dtype is not F32 else stored


def _stored(codes, dtype):
    codes = np.asarray(codes).astype(f"u{dtype.size}")
    return codes[::2] % 16 + codes[1::2] % 16 * 16 if dtype.packed else codes


def _oracle(stored, source, target, mode, saturates):
    """A code for each value. The hybrid rule has its own tests, so here only its use is checked."""
    values = _values(stored, source)
    if mode is Rounding.HYBRID:
        return convert(stored, source, target, mode, saturates)
    if source is I64 or target is F32:
        one = code_of if target.is_float else integer_of
        return np.array([one(value, target, mode, saturates) for value in values.tolist()], np.int64)
    return (codes_of if target.is_float else integers_of)(values, target, mode, saturates)


def _inputs(rng, dtype):
    stored = any_bits(rng, dtype)
    if dtype in (F16, F32, BF16):
        stored[::3] = numbers(rng, dtype)[::3]
    if dtype in (F16, F32):
        stored[4:28:2] = [0.5, -0.5, 1.5, 2.5, -0.0, 255.5, -129, 464, 65504, INF, -INF, NAN]
    return stored


@pytest.mark.parametrize("instruction", CONVERSIONS, ids=lambda instruction: instruction.name)
def test_conversion(instruction):
    rng, ((source, target),) = np.random.default_rng(13), instruction.types
    stored, bits = _inputs(rng, source), rng.random(256) < 0.8
    slots = 2048 // max(source.bits, target.bits) // (2 if source.packed or target.packed else 1)
    calls, expect = [], {}
    for name in instruction.names:
        words = name.split("_")[2:]
        mode = Rounding[next((MODES[word] for word in words if word in MODES), "NEAREST_EVEN")]
        part = next((int(word[1]) - 1 for word in words if word[0] == "v"), 0)
        widens = source.bits < target.bits
        chosen = stored.reshape(slots, -1)[:, part].copy() if widens else stored
        enabled = bits.reshape(slots, -1)[:, part * source.size * widens]
        codes = _oracle(chosen, source, target, mode, "sat" in words or (source, target) == (I16, U32))
        results = _stored(codes, target).reshape(slots, -1) * enabled[:, None]
        register = np.zeros((slots, 256 // slots // target.size), results.dtype)
        register[:, 0 if widens else part :][:, : results.shape[1]] = results
        calls.append(f"{name} {name[4:]}, v, m")
        expect[name[4:]] = Coded(target, register.ravel())
    check("\n".join(calls), expect, v=Coded(source, stored), m=lanes(bits))


def _through(call, source, target, stored, load="", store="_pack", stored_as="uint16_t"):
    """Converts an array, register by register."""
    given = stored.nbytes
    size = given * 8 // source.bits * target.bits // 8
    passes = max(given, size) // 256
    result = run_silently(
        f"""
        .product 950
        .gm uint8_t x[{given}]
        .gm uint8_t y[{size}]
        .ub uint8_t a[{given}]
        .ub uint8_t b[{size}]
        .reg {RegisterType(source)} v
        .reg {RegisterType(target)} d
        .reg vector_bool m = 0xff
        .for at in 0..{given} step 256
          asc_copy_gm2ub_sync a + at, x + at, 256
        .end
        .for i in 0..{passes}
          asc_loadalign{load} v, ({source}*)(a + i * {given // passes})
          {call} d, v, m
          asc_storealign{store} ({stored_as}*)(b + i * {size // passes}), (vector_{stored_as})d, m
        .end
        asc_sync
        .for at in 0..{size} step 256
          asc_copy_ub2gm y + at, b + at, 256
        .end
        """,
        x=stored.view(np.uint8),
    )
    return result["y"].view(target.storage)


@pytest.mark.parametrize(("name", "target", "load"), [("half", F16, "_unpack"), ("float", F32, "_unpack4")])
def test_every_hifloat8_code_widens_as_in_en_dtypes(name, target, load):
    codes = np.arange(256, dtype=np.uint8)
    widened = _through(f"asc_hif82{name}", HIF8, target, codes, load, "")
    np.testing.assert_array_equal(widened, codes.view(en_dtypes.hifloat8).astype(np.float32))


def test_every_half_narrows_to_hifloat8_as_in_en_dtypes():
    halves = np.arange(65536, dtype=np.uint16).view(np.float16)
    with np.errstate(all="ignore"):
        expected = halves.astype(np.float32).astype(en_dtypes.hifloat8).view(np.uint8)
    np.testing.assert_array_equal(_through("asc_half2hif8_rna", F16, HIF8, halves), expected)


@pytest.mark.parametrize(("name", "dtype"), [("e2m1", E2M1), ("e1m2", E1M2)])
def test_every_fp4_code_converts_as_in_en_dtypes(name, dtype):
    theirs, pairs = getattr(en_dtypes, f"float4_{name}"), np.arange(256, dtype=np.uint8)
    widened = _through(f"asc_{name}x22bfloat16", dtype, BF16, pairs, "_unpack4", "")
    np.testing.assert_array_equal(values_of(BF16)[widened], codes_in(pairs, dtype).view(theirs).astype(np.float32))

    every = np.arange(65536, dtype=np.uint16)
    every[is_nan(every, BF16)] = 0
    narrowed = _through(f"asc_bfloat162{name}x2_rn", BF16, dtype, every, "", "_pack_quarter", "uint32_t")
    expected = values_of(BF16)[every].astype(np.float32).astype(theirs)
    np.testing.assert_array_equal(
        codes_in(narrowed, dtype).view(theirs).astype(np.float32), expected.astype(np.float32)
    )


def _floats(*values):
    return np.resize(np.array(values, np.float32), 64)


def _in_slots(dtype, *values):
    register = np.zeros((64, 4 // dtype.size), dtype.storage)
    register[:, 0] = np.resize(values, 64)
    return Coded(dtype, register.ravel())


@pytest.mark.parametrize(
    ("setting", "call", "expected", "notes"),
    [
        ("", "half_rn", _in_slots(F16, INF, NAN), []),
        ("", "half_rn_sat", _in_slots(F16, 65504, 0), ["disputed"]),
        (control(clear_bits=[60]), "half_rn_sat", _in_slots(F16, 65504, 0), []),
        (control(clear_bits=[48]), "half_rn", _in_slots(F16, 65504, 0), []),
        (control(clear_bits=[48, 60]), "half_rn", _in_slots(F16, INF, NAN), []),
        ("", "int16_rn_sat", _in_slots(I16, 32767, 0), []),
        ("", "int16_rn", _in_slots(I16, 70000 - 65536, 0), ["disputed"]),
        (control(set_bits=[59]), "int16_rn_sat", _in_slots(I16, 70000 - 65536, 0), []),
        (control(clear_bits=[60]), "e4m3_rn_sat", _in_slots(E4M3, 0x7E, 0), []),
        (control([50], [60]), "e4m3_rn_sat", _in_slots(E4M3, 0x7E, 0x7F), []),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_control_register_and_saturation(setting, call, expected, notes):
    assert check(f"{setting}asc_float2{call} d, v, m", {"d": expected}, v=_floats(70000, NAN), m=ALL) == notes


def test_values_that_fit_get_no_note():
    assert check("asc_float2half_rn_sat d, v, m", {"d": _in_slots(F16, 65504, 1)}, v=_floats(65505, 1), m=ALL) == []
    assert check("asc_int322int16 d, v, m", {"d": _in_slots(I16, -32768)}, v=_in_slots(I32, -32768), m=ALL) == []


def test_a_negative_int16_widens_to_an_unsigned_zero_with_a_note():
    assert check("asc_int162uint32 d, v, m", {"d": _in_slots(U32, 0, 5)}, v=_in_slots(I16, -5, 5), m=ALL) == [
        "disputed"
    ]


def test_bfloat16_to_half_rounds_as_documented_with_a_note():
    tiny = Coded(BF16, np.full(128, 0x3280, np.uint16))  # 2 ** -26, which rounding up would not lose
    assert check("asc_bfloat162half_rn d, v, m", {"d": np.zeros(128, np.float16)}, v=tiny, m=ALL) == ["disputed"]


@pytest.mark.parametrize(("suffix", "part"), [("", 0), ("_v2", 1)])
def test_fused_conversions(suffix, part):
    rng = np.random.default_rng(14)
    (enabled, m), a, b = some_lanes(rng, 128), numbers(rng, F16), numbers(rng, F16)
    x, y = a[part::2].astype(np.float32), b[part::2].astype(np.float32)
    powers = np.exp((x - y).astype(np.float64)).astype(np.float32)
    products = np.zeros((64, 2), np.float16)
    products[:, part] = np.resize([2050, -2050], 64) * enabled[::2] + 0.0  # 2049 is a tie
    calls = f"asc_exp_sub{suffix} d, a, b, m\nasc_exp_sub{suffix} e, x, y, m\nasc_muls{suffix} p, v, 3, m"
    expect = {"d": powers * enabled[part::2], "e": powers * enabled[::2], "p": products.ravel()}
    assert check(calls, expect, a=a, b=b, x=x, y=y, v=_floats(683, -683), m=m) == []
