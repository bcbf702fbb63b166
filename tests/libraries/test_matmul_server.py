"""The Matmul library in kernels whose vector cores ask their cube core for products.

The messages pass through the workspace on A2, and through SSBuffer on the 950.
"""

from pathlib import Path

import numpy as np
import pytest

from ascsim.testing import assert_clean
from tests.libraries.matmul_cases import case, generator, in_fractals, line_of, program, random_steps, small, stored

SOURCE = Path(__file__).with_name("matmul_with_server.h")
SYSTEM_WORKSPACE = 16 << 20
on_both_chips = pytest.mark.parametrize("chip", ["a2", "950"])
random = pytest.fixture(generator, name="random")
pytestmark = pytest.mark.usefixtures("compiler")


def launch(chip, kernel, a, b, c, given, bias=None, scales=(None, None), element="half"):
    operands = (stored(a, element), stored(b, element), None if bias is None else stored(bias, "float"), *scales)
    return program(chip)[kernel][1](*operands, c, given, np.zeros(SYSTEM_WORKSPACE + (1 << 18), np.uint8))


def aligned_shape(random):
    return [16 * int(random.integers(1, 4)) for _ in "mnk"]


def chained(chip, random, option):
    a, b, bias, c = (
        small(random, 2, 24, 40),
        small(random, 40, 40),
        small(random, 40),
        np.zeros((2, 24, 40), np.float32),
    )
    return launch(chip, "chained", a, b, c, case(24, 40, 40, option=option, isBias=1), bias), c, (a @ b + bias) @ b


@on_both_chips
def test_two_objects_for_two_vector_cores(chip, random):
    result, c, expected = chained(chip, random, 0)
    assert_clean(result)
    np.testing.assert_array_equal(c, expected)


def test_a_result_that_is_not_awaited_is_a_race(random):
    findings = chained("a2", random, 1)[0].findings
    assert ("race", "error") in {(each.code, each.severity) for each in findings}
    assert line_of(SOURCE, "peek") in {place.source.line for each in findings for place in (each, *each.related)}


def test_a_wait_for_a_product_that_will_not_signal(random):
    [finding] = (each for each in chained("950", random, 3)[0].findings if each.severity == "error")
    assert (finding.code, finding.source.line) == ("deadlock", line_of(SOURCE, "wait"))


def test_a_setter_that_sends_a_message_undoes_those_before_it(random):
    warning, error = (each for each in chained("a2", random, 2)[0].findings if each.code == "constraint")
    assert (warning.source.line, warning.message[:33]) == (
        line_of(SOURCE, "undoes"),
        "`SetHF32` undoes the `SetTensorA`",
    )
    assert "needs `SetTensorA` first" in error.message


@pytest.mark.parametrize(("chip", "works_ahead"), [("a2", 0), ("a2", 1), ("950", 0)])
def test_base_blocks_pass_through_ub(chip, works_ahead, random):
    a, b, c = small(random, 2, 64, 50), small(random, 50, 64), np.zeros((2, 4, 4, 16, 16), np.float32)
    assert_clean(launch(chip, "through_ub", a, b, c, case(64, 64, 50, option=works_ahead, iterateOrder=1)))
    np.testing.assert_array_equal(c.transpose(0, 1, 3, 2, 4).reshape(2, 64, 64), 2 * a @ b)


@pytest.mark.parametrize(("chip", "is_transposed"), [("a2", 0), ("950", 0), ("950", 1)])
def test_operands_in_ub(chip, is_transposed, random):
    m, n, k = aligned_shape(random)
    a, b, bias, c = small(random, 2, m, k), small(random, k, n), small(random, n), np.zeros((2, m, n), np.float32)
    operands = (a.transpose(0, 2, 1), in_fractals(b.T, 16)) if is_transposed else (a, in_fractals(b, 16))
    given = case(m, n, k, transposes=(is_transposed, is_transposed), isBias=1, **random_steps(random))
    assert_clean(launch(chip, "from_ub", *operands, c, given, bias))
    np.testing.assert_array_equal(c, 2 * a @ b + bias)


@pytest.mark.parametrize(("chip", "is_nz"), [("a2", 0), ("950", 1)])
def test_operands_in_tscm_queues(chip, is_nz, random):
    m, n, k = aligned_shape(random)
    a, b, c = small(random, 2, m, k), small(random, k, n), np.zeros((2, m, n), np.float32)
    operands = ([in_fractals(each, 16) for each in a], in_fractals(b, 16) if is_nz else b)
    assert_clean(launch(chip, "from_tscm", *operands, c, case(m, n, k, option=is_nz)))
    np.testing.assert_array_equal(c, 2 * a @ b)


@pytest.mark.parametrize(("chip", "kernel"), [("a2", "shared"), ("950", "dual_master")])
def test_a_product_that_both_vector_cores_share_is_computed_once(chip, kernel, random):
    a, b, c = small(random, 20, 40), small(random, 40, 30), np.ones((20, 30), np.float32)
    assert_clean(launch(chip, kernel, a, b, c, case(20, 30, 40)))
    np.testing.assert_array_equal(c, 1 + a @ b)


def test_mx_scales_in_ub(random):
    m, n, k = 40, 32, 192
    a, b, c = small(random, 2, m, k), small(random, k, n), np.zeros((2, m, n), np.float32)
    powers_a, powers_b = random.integers(-2, 3, (m, 32)), random.integers(-2, 3, (k // 32, n))
    scales = [(127 + each).astype(np.uint8, "C") for each in (powers_a, powers_b.reshape(-1, 2, n).transpose(0, 2, 1))]
    assert_clean(launch("950", "scales_from_ub", a, b, c, case(m, n, k, (32, 32, 64)), None, scales, "fp8_e4m3fn_t"))
    np.testing.assert_array_equal(c, (a * 2.0 ** powers_a.repeat(32, 1)[:, :k]) @ (b * 2.0 ** powers_b.repeat(32, 0)))
