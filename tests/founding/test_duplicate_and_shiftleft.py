"""Every form, type and refusal, against a lane-by-lane model."""

import random

import numpy as np
import pytest
from harness import findings, only_finding, passes, run_silently

FILLED = {"half": 2, "bfloat16_t": 2, "int16_t": 2, "uint16_t": 2, "float": 4, "int32_t": 4, "uint32_t": 4}
SHIFTED = ["int16_t", "uint16_t", "int32_t", "uint32_t"]
FORMS = ["count", "sync", "masked", "counter"]
SIZE = 2048


def lanes(rng, form, size, operands):
    """The set-up, the trailing operands, and for each enabled lane its element in each operand."""
    per_block = 32 // size
    if form in ("count", "sync"):
        count = rng.randint(1, 700)
        return "", [count], [(i,) * operands for i in range(count)]
    repeats, mask = rng.randint(1, 3), rng.getrandbits(8 * per_block)
    block, repeat = [rng.randint(1, 3) for _ in range(operands)], [rng.randint(24, 30) for _ in range(operands)]
    if form == "masked":
        setup = f"asc_set_vector_mask {mask >> 64}, {mask % 2**64}"
        enabled = [(r, lane) for r in range(repeats) for lane in range(8 * per_block) if mask >> lane & 1]
    else:
        count = rng.randint(1, 24 * per_block)
        setup = f"asc_set_mask_count\nasc_set_vector_mask 0, {count}"
        enabled = [divmod(i, 8 * per_block) for i in range(count)]
    elements = [
        tuple((r * rs + lane // per_block * bs) * per_block + lane % per_block for bs, rs in zip(block, repeat))
        for r, lane in enabled
    ]
    return setup, [repeats, *block, *repeat], elements


def run(product, dtype, data, setup, call):
    size = FILLED[dtype]
    text = f"""
.gm uint{8 * size}_t x[{SIZE}], y[{SIZE}]
.ub {dtype} src[{SIZE}], dst[{SIZE}] = bits(0x1234)
asc_init
asc_copy_gm2ub_sync src, x, {SIZE * size}
{setup}
{call}
{"asc_set_mask_norm" if "mask_count" in setup else ""}
{"" if "_sync" in call else "asc_sync"}
asc_copy_ub2gm y, dst, {SIZE * size}
"""
    return run_silently(text, product, x=np.array(data, f"u{size}"))["y"].tolist()


@pytest.mark.parametrize("product", ["a2", "a3"])
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("dtype", FILLED)
def test_duplicate(dtype, form, product):
    rng = random.Random(dtype + form + product)
    bits = rng.getrandbits(8 * FILLED[dtype])
    setup, trailing, elements = lanes(rng, form, FILLED[dtype], 1)
    expected = [0x1234] * SIZE
    for (at,) in elements:
        expected[at] = bits
    call = f"asc_duplicate{'_sync' * (form == 'sync')} dst, bits({bits}), {', '.join(map(str, trailing))}"
    assert run(product, dtype, [0] * SIZE, setup, call) == expected


@pytest.mark.parametrize("product", ["a2", "a3"])
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("dtype", SHIFTED)
def test_shiftleft(dtype, form, product):
    rng = random.Random(dtype + form + product)
    width = 8 * FILLED[dtype]
    data, distance = [rng.getrandbits(width) for _ in range(SIZE)], rng.choice([0, 1, 7, width - 1, width])
    setup, trailing, elements = lanes(rng, form, FILLED[dtype], 2)
    expected = [0x1234] * SIZE
    for to, source in elements:
        expected[to] = (data[source] << distance) % 2**width
    call = f"asc_shiftleft{'_sync' * (form == 'sync')} dst, src, {distance}, {', '.join(map(str, trailing))}"
    assert run(product, dtype, data, setup, call) == expected


def test_signed_overflow_wraps_with_a_note():
    text = ".ub int16_t x[16] = bits({})\nasc_shiftleft x, x, 1, 16\n.expect x = bits({})"
    assert [(f.code, f.severity) for f in findings(text.format(0xAAAA, 0x5554))] == [("disputed", "note")]
    assert findings(text.format(0xEAAA, 0xD554)) == []


def test_nothing_is_written_for_no_elements():
    run_silently(".ub half x[16] = 1\nasc_init\nasc_duplicate x, 2, 0, 1, 8\nasc_duplicate x, 2, 0\n.expect x = 1")


def test_of_repeats_that_write_one_place_the_last_stays():
    run_silently(
        ".ub int32_t x[192] = iota(0), y[64]\nasc_init\nasc_shiftleft y, x, 0, 3, 1, 1, 0, 8\n.expect y = iota(128)"
    )


@pytest.mark.parametrize(
    ("call", "code"),
    [
        ("asc_duplicate bytes, 1, 8", "no-overload"),
        ("asc_duplicate g, 1, 8", "no-overload"),
        ("asc_duplicate_sync x, 1, 1, 1, 8", "no-overload"),
        ("asc_duplicate x, 32768, 8", "range"),
        ("asc_duplicate x, 1, 1, 65536, 8", "range"),
        ("asc_duplicate x + 15, 1, 8", "alignment"),
        ("asc_shiftleft h, h, 1, 8", "no-overload"),
        ("asc_shiftleft x, (uint16_t*)x, 1, 8", "no-overload"),
        ("asc_shiftleft x, x, 17, 8", "range"),
        ("asc_shiftleft (int32_t*)x, (int32_t*)x, 33, 8", "range"),
        ("asc_shiftleft x, x, -1, 8", "range"),
        ("asc_shiftleft x, x + 8, 1, 8", "alignment"),
        ("asc_shiftleft x + 16, x, 1, 32", "overlap"),
        ("asc_shiftleft x, x + 16, 1, 32", "overlap"),
        ("asc_shiftleft x + 128, x, 1, 256", "overlap"),
        ("asc_shiftleft x, x, 1, 1, 2, 1, 8, 8", "overlap"),
        ("asc_shiftleft x, x, 1, 2, 1, 1, 0, 0", "overlap"),
        ("asc_set_vector_mask -2, 0", "range"),
    ],
)
def test_refusals(call, code):
    passes(
        f".gm int16_t g[16]\n.ub int16_t x[512] = 0\n.ub half h[16]\n.ub int8_t bytes[32]\nasc_init\n{call}  #~ {code}",
        "a2",
    )


@pytest.mark.parametrize("call", ["asc_shiftleft x, x + 128, 1, 256", "asc_set_vector_mask ~0, -1"])
def test_what_looks_wrong_but_is_not(call):
    run_silently(f".ub int16_t x[512] = 0\n{call}", "a2")


@pytest.mark.parametrize("call", ["asc_duplicate_sync x, 1, 8", "asc_shiftleft x, x, 1, 8", "asc_set_vector_mask 0, 1"])
def test_the_950_has_no_forms_on_ub(call):
    assert "a2 and a3" in only_finding(f".ub int16_t x[16]\n{call}", "950").message
