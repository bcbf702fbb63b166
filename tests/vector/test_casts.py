"""Every conversion against exact arithmetic: on all inputs from a type of 16 bits or fewer, else on a sample."""

import exact
import numpy as np
import pytest
from harness import passes, run_silently

from asc_isa import registry
from asc_isa.dtypes import BF16, F16, F32, I4, I8, I16, I32, U8, Rounding

MODES = {"rn": "NEAREST_EVEN", "rna": "NEAREST_AWAY", "rd": "DOWN", "ru": "UP", "rz": "ZERO", "ro": "ODD"}
CASTS = [
    pytest.param(overload.name, *overload.types, id=overload.name)
    for instruction in registry.family("vector")
    if instruction.module == "vector.casts"
    for overload in instruction.overloads()
    if overload.form.tag == "count" and not overload.form.sync
]
STEP = 16384


def inputs_of(source):
    """The stored array, and its values."""
    if source.bits <= 16:
        stored = np.arange(1 << 8 * source.size).astype(f"u{source.size}")
        if source is I4:
            return stored, (exact.codes_in(stored, I4).astype(int) ^ 8) - 8
        return stored, exact.values_of(source) if source.is_float else stored.view(source.storage)
    random = np.random.default_rng(3)
    if source is F32:
        edges = [0, 0.5, 1.5, 2.5, 65504, 65519.9, 65520, 2**-25, 2**31, 2**63, 32767.5, 3.4e38, np.inf, np.nan]
        values = np.array([*edges, *np.ldexp(random.integers(1, 1 << 13, 114), random.integers(-38, 30, 114))], "f4")
        values = np.concatenate([values, -values])
    else:
        spread = random.integers(source.low, source.high, 252) >> random.integers(0, source.bits, 252)
        values = np.array([source.low, source.high, 2**24 + 1, -(2**24) - 3, *spread], source.storage)
    return values, values


def converted(name, stored, source, target, count, before="", spacing=1):
    step = min(count, STEP)
    into, out_of = step * source.bits // 8, step * spacing * target.bits // 8
    text = f"""
        .gm uint8_t x[{stored.nbytes}]
        .gm uint8_t y[{count // step * out_of}]
        .ub uint8_t a[{into}]
        .ub uint8_t b[{out_of}]
        {before}
        .for i in 0..{count // step}
          asc_copy_gm2ub_sync a, x + i * {into}, {into}
          {name}_sync ({target}*)b, ({source}*)a, {step}
          asc_copy_ub2gm_sync y + i * {out_of}, b, {out_of}
        .end
    """
    return run_silently(text, "a2", x=stored.view(np.uint8))["y"].view(target.storage)


def expected_codes(values, source, target, mode):
    if target in (F16, BF16):
        return exact.codes_of(values, target, mode)
    if source.bits <= 16:
        return values.astype(np.float32).view(np.uint32)  # a float holds them all
    if source is F32:
        whole = [np.copysign(exact.integral_of(v, mode), v or 1) if np.isfinite(v) else v for v in values.tolist()]
        return np.array(whole, np.float32).view(np.uint32)
    return [exact.code_of(value, target, mode) for value in values.tolist()]


@pytest.mark.parametrize(("name", "target", "source"), CASTS)
def test_against_exact_arithmetic(name, target, source):
    mode = Rounding[MODES.get(name.split("_")[-1], "NEAREST_EVEN")]
    stored, values = inputs_of(source)
    result = converted(name, stored, source, target, len(values))
    if target.is_float:
        assert exact.same_codes(
            exact.codes_in(result, target), expected_codes(values, source, target, mode), target
        ).all()
    elif source.bits > 16:
        assert result.tolist() == [exact.integer_of(value, target, mode, True) for value in values.tolist()]
    else:
        result = (exact.codes_in(result, I4).astype(int) ^ 8) - 8 if target is I4 else result
        np.testing.assert_array_equal(result, exact.integers_of(values, target, mode, True))


@pytest.mark.parametrize(
    ("mode", "expected"),
    [("ru", [2, 2, 2, 3, 3, 3]), ("rn", [1, 2, 2, 2, 2, 3]), ("rd", [1, 1, 1, 2, 2, 2]), ("rna", [1, 2, 2, 2, 3, 3])],
)
def test_the_vendors_worked_numbers(mode, expected):
    stored = np.resize(np.array([1.4, 1.5, 1.6, 2.4, 2.5, 2.6], np.float16), 48)
    assert converted(f"asc_half2int32_{mode}", stored, F16, I32, 48).tolist() == expected * 8


@pytest.mark.parametrize(("target", "scale", "offset"), [(I8, 0.5, -3), (U8, -3 / 512, 100)])
def test_dequantising_every_int16(target, scale, offset):
    stored, values = inputs_of(I16)
    before = f"asc_set_deq_scale {scale}f, {offset}, {int(target.signed)}; asc_duplicate_sync (int16_t*)b, 0, {STEP}"
    blocks = converted("asc_deq_int162b8_l", stored, I16, target, len(values), before, spacing=2).reshape(-1, 32)
    nine_bits = exact.integers_of(values * scale, I32).clip(-256, 255)
    np.testing.assert_array_equal(blocks[:, :16].ravel(), (nine_bits + offset).clip(target.low, target.high))


def test_the_control_register_decides_on_saturation():
    passes("""
        .product a2
        .ub float x[4] = [70000, -inf, nan, 1]
        .ub half y[4]
        .ub int16_t z[1]
        asc_set_ctrl asc_get_ctrl() & ~(1ull << 48) | 1ull << 59
        asc_float2half y, x, 4
        asc_float2int16_rn z, x, 1
        .expect y = [65504, -65504, 0, 1]
        .expect z = 70000 - 65536
    """)


def test_each_byte_of_int4_needs_both_lanes():
    start = ".product a2\n.ub half x[128] = 1\n.ub int4b_t y[64]\n"
    passes(start + "asc_half2int4 y, x, 5  #~ constraint")
    passes(start + "asc_set_vector_mask 0, 0b0111\nasc_half2int4 y, x, 1, 1, 1, 2, 8  #~ constraint")


def test_an_undefined_lane_spoils_only_its_own_nibble():
    passes("""
        .product a2
        .ub half x[16]
        .ub int4b_t y[8]
        .ub half z[16]
        asc_duplicate_sync x, 3, 15
        asc_half2int4_sync y, x, 16
        asc_int42half z, y, 16
        .expect z[0:15] = 3
        .expect z[15:16] = 0  #~ undefined
    """)
