"""The activations against NumPy."""

import numpy as np
import pytest
from libraries.formula_bench import (
    LEAST,
    MOST,
    PRODUCTS,
    STACK,
    TOO_LITTLE,
    UNTOUCHED,
    Case,
    blank,
    check,
    findings_of,
    in_turn,
    launch,
    noise,
    padded,
)

pytestmark = pytest.mark.usefixtures("compiler")


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def gelu(x):
    return 0.5 * x * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3)))


def parabolic_gelu(x):
    return x * (np.sign(x) * (-0.1444 * (np.minimum(abs(0.7071 * x), 1.769) - 1.769) ** 2 + 0.5) + 0.5)


CURVES = {
    "Sigmoid": sigmoid,
    "Silu": lambda x: x * sigmoid(x),
    "Swish": lambda x: x * sigmoid(1.5 * x),
    "Gelu": gelu,
    "PreciseGelu": gelu,
    "FasterGelu": lambda x: x * sigmoid(1.702 * x),
    "RoughGelu": lambda x: x * sigmoid(1.702 * x),
    "FasterGeluV2": parabolic_gelu,
}
GATES = {"SwiGLU": CURVES["Swish"], "GeGLU": gelu, "ReGlu": lambda x: np.maximum(x, 0)}


def as_bfloat(values):
    return (np.float32(values).view(np.uint32) >> 16).astype(np.uint16)


def case(call, dtype, count, room=LEAST, in_place=False):
    x, factors = noise(count, dtype, scale=1.5), noise(count, dtype, 1)
    y = x if in_place else blank(count if room == STACK else count + 5, dtype)
    wide = x.astype(np.float64)
    wanted = padded(GATES[call](wide) * factors if call in GATES else CURVES[call](wide), y.shape, UNTOUCHED)
    tolerance = 1e-2 if call == "RoughGelu" or dtype == np.float16 else None
    return Case(
        call,
        dtype,
        (1, count, 1, count),
        {0: y, 1: x} | ({2: factors} if call in GATES else {}),
        {0: wanted},
        room,
        tolerance=tolerance,
    )


@pytest.mark.parametrize("product", PRODUCTS)
def test_values(product):
    variants = [(np.float32, 3, LEAST), (np.float16, 203, LEAST), (np.float32, 150, MOST), (np.float16, 128, MOST)]
    cases = [case(*given) for given in in_turn(product, CURVES | GATES, variants)]
    cases += [case("Gelu", np.float32, 70, in_place=True), case("Sigmoid", np.float32, 72, STACK)]
    cases.append(case("Silu", np.float16, 256 * 128 + 1))  # more than 255 repeats
    operands = {0: blank(3, np.uint16), 1: as_bfloat([-2, 3, 0.5]), 2: as_bfloat([5, -7, 9])}
    cases.append(Case("BfloatReGlu", np.float16, (1, 3, 1, 3), operands, {0: as_bfloat([0, -21, 4.5])}, tolerance=1e-9))
    check(product, cases)


def test_halves_round_at_each_step_on_a2_but_once_on_the_950():
    x, one = noise(256, np.float16), np.float16(1)
    exponentials = np.exp(-x.astype(np.float64))
    wanted = {"a2": one / (np.float16(exponentials) + one), "950": np.float16(1 / (exponentials + 1))}
    assert (wanted["a2"] != wanted["950"]).any()
    for product in PRODUCTS:
        operands = {0: blank(256, np.float16), 1: x}
        check(product, [Case("Sigmoid", np.float16, (1, 256, 1, 256), operands, {0: wanted[product]}, tolerance=1e-9)])


@pytest.mark.parametrize(("product", "severity"), [("a2", "error"), ("950", "warning")])
def test_silu_in_place_is_wrong_only_on_a2(product, severity):
    found = findings_of(product, case("Silu", np.float32, 64, in_place=True))
    assert found == [f"{severity} overlap: `dst` and `src` of `Silu` must not overlap"]


def test_only_a2_needs_scratch_space():
    starved = case("Gelu", np.float32, 64, TOO_LITTLE)
    assert findings_of("a2", starved) == [
        "error out-of-bounds: `Gelu` needs at least 768 bytes of scratch space, and has 32"
    ]
    assert launch("950", [starved])[0].ok
