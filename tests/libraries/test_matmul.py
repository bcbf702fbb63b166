"""The Matmul library on cube cores alone, with seeded random shapes against NumPy."""

from pathlib import Path

import numpy as np
import pytest

import ascsim
from asc_isa.dtypes import SPELLINGS
from ascsim.testing import assert_clean
from tests.libraries.matmul_cases import case, generator, in_fractals, line_of, program, random_steps, small, stored

SOURCE = Path(__file__).with_name("matmul_on_cube.h")
CHIPS = ("a2", "950")
on_both_chips = pytest.mark.parametrize("chip", CHIPS)
random = pytest.fixture(generator, name="random")
pytestmark = pytest.mark.usefixtures("compiler")


def launch(chip, kernel, a, b, c, given, bias=None, extra_a=None, extra_b=None):
    assert_clean(program(chip)[kernel][1](a, b, bias, extra_a, extra_b, c, given))
    return c


def random_shape(random, unit=1):
    return [int(random.integers(1, 60 // unit + 1)) * unit for _ in "mnk"]


def lying(matrix, is_transposed):
    return matrix.T if is_transposed else matrix


@pytest.mark.parametrize("layout", ["nd", "nz"])
@pytest.mark.parametrize(
    ("chip", "element"),
    [(chip, each) for chip in CHIPS for each in ("half", "float", "int8_t")]
    + [("a2", "int4b_t"), ("950", "fp8_e4m3fn_t")],
)
def test_a_product_of_any_shape(chip, element, layout, random):
    width, sums = 256 // SPELLINGS[element].bits, "int32_t" if "int" in element else "float"
    for is_transposed in (0, 1) if layout == "nd" else (int(random.integers(2)),):
        transposes = (is_transposed and element != "int4b_t", is_transposed)
        m, n, k = random_shape(random, 2 if element == "int4b_t" else 1)
        a, b, bias = small(random, m, k), small(random, k, n), small(random, n)
        expected, matrices = a @ b + bias, map(lying, (a, b), transposes)
        if layout == "nz":
            matrices, expected = (in_fractals(each, width) for each in matrices), in_fractals(expected, 16, rows=1)
        base = [max(16, width) * int(random.integers(1, 3)) for _ in "mnk"]
        given = case(m, n, k, base, transposes=transposes, isBias=1, **random_steps(random))
        operands = [stored(each, element) for each in matrices] + [stored(np.zeros_like(expected), sums)]
        c = launch(chip, f"{element}_{layout}", *operands, given, stored(bias, sums))
        if layout == "nz":
            c, expected = (each.transpose(1, 0, 2).reshape(m, -1)[:, :n] for each in (c, expected))
        np.testing.assert_array_equal(c, expected, str(given))


@pytest.mark.parametrize(
    ("kernel", "fields", "blocks"),
    [
        ("half_nd", {}, 24 + 24),
        ("half_nd", {"depthB1": 3}, 24 + 2 + 6 * 3),  # the first block of each column stays, and two take turns
        ("half_nd", {"depthB1": 4}, 24 + 8),
        ("half_nd", {"depthA1": 4, "stepN": 2}, 12 + 24),  # a row of A serves a strip of two columns
        ("half_nd", {"depthA1": 8, "stepM": 2, "depthB1": 4, "iterateOrder": 1}, 12 + 2 * 8),
        ("half_nz", {"depthA1": 4, "stepKa": 2, "depthB1": 4, "stepKb": 4}, 24 + 8),
        ("half_nz", {"depthA1": 12, "stepKa": 4, "stepM": 3}, 12 + 24),
    ],
)
def test_l1_keeps_the_base_blocks_that_the_vendors_templates_keep(kernel, fields, blocks, random):
    """The result has 3 by 2 base blocks, and K has 4, so each operand is needed 24 times."""
    a, b, c = small(random, 48, 64), small(random, 64, 32), np.zeros((48, 32), np.float32)
    lay_out = in_fractals if kernel == "half_nz" else lambda matrix, _: matrix
    operands = (stored(lay_out(each, 16), "half") for each in (a, b))
    result = program("a2")[kernel][1](*operands, None, None, None, c, case(48, 32, 64, (16, 16, 16), **fields))
    assert_clean(result)
    np.testing.assert_array_equal(c.ravel(), lay_out(a @ b, 16).ravel())
    assert result.profile().to_json()["launches"][0]["memory"]["L2"]["bytes"] == blocks * 512 + c.nbytes


def test_with_reordered_loads_each_block_starts_further_along_k():
    """The three runs along K add 2 ** 24, 1 and 1. A float loses a 1 that is added to the large sum."""
    a, b, c = np.zeros((16, 80), np.float16), np.zeros((80, 16), np.float16), np.zeros((4, 16, 16), np.float32)
    a[:, [0, 32, 64]] = b.T[:, [0, 32, 64]] = [4096, 1, 1]
    given = case(16, 16, 80, (16, 16, 16), stepKa=2, depthA1=4, stepKb=2, depthB1=2)
    assert_clean(program("a2").reordered[4](a, b, None, None, None, c, given))
    assert [np.unique(each - 2**24).tolist() for each in c] == [[0], [2], [0], [0]]


@on_both_chips
def test_a_tail_adds_atomically_to_its_part_of_the_whole(chip, random):
    a, b, c = small(random, 70, 90), small(random, 90, 60), stored(small(random, 70, 60), "float")
    expected = c.copy()
    expected[:33, :21] += a[:33, :50] @ b[:50, :21]
    launch(chip, "half_nd", stored(a, "half"), stored(b, "half"), c, case(70, 60, 90, tail=(33, 21, 50), atomic=1))
    np.testing.assert_array_equal(c, expected)


@on_both_chips
def test_nd_align_pads_each_row(chip, random):
    a, b, bias = small(random, 20, 30), small(random, 30, 37), small(random, 37)
    operands = (stored(each, "half") for each in (a, b))
    c = launch(
        chip, "to_half", *operands, np.zeros((20, 48), np.float16), case(20, 37, 30, isBias=1), stored(bias, "half")
    )
    np.testing.assert_array_equal(c[:, :37], a @ b + bias)


@pytest.mark.parametrize(("chip", "kernel", "m"), [("a2", "of_vector", 1), ("950", "of_constant_tiling", 40)])
def test_a_vector_and_a_constant_tiling(chip, kernel, m, random):
    a, b = small(random, m, 96), small(random, 96, 96)
    given = case(m, 96, 96, (0, 0, 0) if "constant" in kernel else (16, 32, 32), tail=(m, -1, -1))
    c = launch(chip, kernel, stored(a, "half"), stored(b, "half"), np.zeros((m, 96), np.float32), given)
    np.testing.assert_array_equal(c, a @ b)


@on_both_chips
@pytest.mark.parametrize("by_column", [0, 1])
def test_sums_are_dequantised(chip, by_column, random):
    m, n, k = random_shape(random)
    a, b, scales = small(random, m, k), small(random, k, n), 2.0 ** random.integers(-3, 2, n if by_column else 1)
    words, c = scales.astype(np.float32).view(np.uint32).astype(np.uint64), np.zeros((m, n), np.float16)
    given = case(m, n, k, (32, 32, 32), option=by_column)
    launch(chip, "dequantised", stored(a, "int8_t"), stored(b, "int8_t"), c, given, extra_b=words)
    np.testing.assert_array_equal(c, a @ b * scales)


@pytest.mark.parametrize(("chip", "layout"), [("a2", "NORMAL"), ("950", "BSNGD"), ("a2", "SBNGD")])
def test_a_batch_in_each_layout(chip, layout, random):
    (m, n, k), count = random_shape(random), 3
    left_count = 1 if layout == "NORMAL" else count
    a, b, bias = small(random, left_count, m, k), small(random, count, k, n), small(random, count, 1, n)
    axes = {}
    for matrix, names, shape in (
        ("A", "BSNGD", (m, k)),
        ("B", "BSNGD", (k, n)),
        ("C", ("B", "S1", "N", "G", "S2"), (m, n)),
    ):
        sizes = (1, shape[0], 1, count, shape[1]) if layout != "NORMAL" else (count, shape[0], 1, 1, shape[1])
        axes |= {f"{matrix}LayoutInfo{name}": size for name, size in zip(names, sizes)}
    order = (1, 0, 2) if layout.endswith("NGD") else (0, 1, 2)
    expected, given = (a @ b + bias).transpose(order), case(m, n, k, option=left_count + 16 * count, isBias=1, **axes)
    operands = (stored(each.transpose(order), "half") for each in (a, b))
    c = launch(chip, f"batch_{layout}", *operands, np.zeros(expected.shape, np.float32), given, stored(bias, "float"))
    np.testing.assert_array_equal(c, expected)


def test_a_sparse_b_keeps_two_of_four_elements(random):
    m, n, k = 24, 48, 128
    a, kept, b = small(random, m, k), small(random, n, k // 4, 2), np.zeros((n, k // 4, 4))
    places = np.sort(random.random(b.shape).argsort()[..., :2])
    np.put_along_axis(b, places, kept, 2)
    indices = ((places - [0, 1]).reshape(n, -1, 4) << [0, 2, 4, 6]).sum(2)
    operands = (stored(a, "int8_t"), stored(kept, "int8_t"), np.zeros((m, n), np.int32))
    given = case(m, n, k, (16, 32, 64), transposes=(0, 1))
    c = launch("a2", "sparse", *operands, given, extra_b=in_fractals(indices, 8).astype(np.uint8, "C"))
    np.testing.assert_array_equal(c, a @ b.reshape(n, k).T)


def test_column_major(random):
    m, n, k = random_shape(random)
    a, b = small(random, m, k), small(random, k, n)
    c = launch(
        "950", "column_major", stored(a.T, "half"), stored(b.T, "half"), np.zeros((n, m), np.float32), case(m, n, k)
    )
    np.testing.assert_array_equal(c.T, a @ b)


@pytest.mark.parametrize("element", ["fp8_e4m3fn_t", "fp4x2_e2m1_t"])
def test_mx_scales_each_32_elements(element, random):
    for option, transposes in ((1, (0, 0)), (2, (1, 1))):
        m, n, k = random_shape(random, 2)
        k, runs = 8 * k, -(-8 * k // 64)
        a, b = small(random, m, k), small(random, k, n)
        powers = [random.integers(-2, 3, (outer, runs, 2)) for outer in (m, n)]
        scale_a, scale_b = (2.0 ** each.reshape(len(each), -1).repeat(32, 1)[:, :k] for each in powers)
        has_k_in_rows = (option & 1, not option & 2)
        extras = [
            (127 + (each.transpose(1, 0, 2) if turn else each)).astype(np.uint8, "C")
            for each, turn in zip(powers, has_k_in_rows)
        ]
        operands = (stored(each, element) for each in map(lying, (a, b), transposes))
        given = case(
            m, n, k, (64, 64, 64), transposes=transposes, option=option, mxTypePara=0x0302, **random_steps(random)
        )
        c = launch("950", f"{element}_mx", *operands, np.zeros((m, n), np.float32), given, None, *extras)
        np.testing.assert_array_equal(c, (a * scale_a) @ (b * scale_b.T), str(given))


@pytest.mark.parametrize(("chip", "order"), [("a2", 0), ("950", 1)])
def test_base_blocks_come_in_the_tilings_order_beside_the_users_own_buffer(chip, order, random):
    a, b, own = small(random, 40, 50), small(random, 50, 40), small(random, 32, 32)
    c, square = np.zeros((6, 32 * 16), np.float32), np.zeros((32, 32), np.float32)
    given = case(40, 40, 50, (32, 16, 16), iterateOrder=order)
    launch(chip, "block_by_block", stored(a, "half"), stored(b, "half"), c, given, None, stored(own, "half"), square)
    corners = sorted(((row, column) for row in (0, 32) for column in (0, 16, 32)), key=lambda at: at[1 - order])
    for written, (row, column) in zip(c, corners):
        block = (a @ b)[row : row + 32, column : column + 16]
        np.testing.assert_array_equal(written[: block.size], block.flat)
    np.testing.assert_array_equal(square, own @ own)


def test_unit_flags_order_each_base_block_and_forbid_adding_to_one(random):
    a, b, c = small(random, 40, 50), small(random, 50, 48), np.zeros((40, 48), np.float32)
    kernel, operands = program("a2").under_unit_flags[1], (stored(a, "half"), stored(b, "half"), None, None, None, c)
    assert_clean(kernel(*operands, case(40, 48, 50, (32, 16, 16))))
    np.testing.assert_array_equal(c, a @ b)
    (finding,) = kernel(*operands, case(40, 48, 50, (32, 16, 16), option=1)).findings
    assert "each `Iterate` needs a `GetTensorC`" in finding.message


def test_a_cube_only_source_registers_its_object_and_takes_the_hosts_tiling(random):
    a, b, bias, c = small(random, 64, 96), small(random, 96, 80), small(random, 80), np.zeros((64, 80), np.float32)
    built = ascsim.compile(Path(__file__).parent / "kernels" / "cube_only.asc", product="a2", auto_sync=False)
    assert_clean(built.run_linear(a.astype(np.float16), b.astype(np.float16), bias.astype(np.float32), c))
    np.testing.assert_array_equal(c, a @ b + bias)


def test_a_bias_needs_room_only_if_it_is_set(random):
    a, b, c = small(random, 16, 16), small(random, 16, 16), np.zeros((16, 16), np.float32)
    given = case(128, 128, 1024, (128, 128, 64), tail=(16, 16, 16), isBias=1, depthA1=16, depthB1=16)  # all of L1
    given["tiling"] |= dict.fromkeys(("M", "N", "Ka", "Kb"), 16)
    np.testing.assert_array_equal(launch("950", "half_nd", stored(a, "half"), stored(b, "half"), c, given), a @ b)
    result = program("950").half_nd[1](stored(a, "half"), stored(b, "half"), c.copy(), None, None, c, given)
    assert ["of L1 for the bias" in finding.message for finding in result.findings] == [True]


@pytest.mark.parametrize(
    ("given", "code", "mark", "words"),
    [
        (case(32, 32, 32, (512, 16, 128)), "out-of-bounds", "init", "131072 bytes of L0A"),
        (case(32, 32, 32, (256, 256, 16)), "out-of-bounds", "init", "262144 bytes of L0C"),
        (case(32, 32, 32, depthA1=1000), "out-of-bounds", "init", "of L1"),
        (case(32, 32, 32, (16, -1, 16)), "range", "init", "must be positive"),
        (case(32, 32, 32, (0, 0, 0)), "constraint", "first", "has no tiling"),
        (case(32, 32, 32, option=1), "constraint", "first", "needs `SetTensorB` first"),
        (case(32, 32, 32, option=2), "constraint", "bias", "`isBias` is 0"),
        (case(32, 32, 32, option=3), "constraint", "second", "would compute nothing"),
    ],
)
def test_a_mistake_is_found_at_the_users_line(given, code, mark, words):
    a, c = np.ones((32, 32), np.float16), np.zeros((32, 32), np.float32)
    [finding] = program("a2").misused[1](a, a.copy(), None, None, None, c, given).findings
    assert (finding.code, finding.source.line) == (code, line_of(SOURCE, mark))
    assert words in finding.message
