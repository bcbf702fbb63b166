import numpy as np
import pytest
from harness import findings, run_silently


def trace(sizes, src_strides, dst_strides, left=(0,), right=(0,), constant=True, value="(half)88", after=""):
    """Takes the dimensions innermost first, as the vendor's pages do."""
    counts = ", ".join(f"loop{n}_lp_count={left[n]}, loop{n}_rp_count={right[n]}" for n in range(1, len(left)))
    sizes = ", ".join(map(str, [*sizes, 1, 1, 1, 1][:5]))
    return "\n".join(
        [
            ".gm half x[2048] = iota(1)",
            ".ub half y[2048] = -1",
            *(
                f"asc_set_ndim_loop{n}_stride {dst}, {src}"
                for n, (dst, src) in enumerate(zip(dst_strides, src_strides))
            ),
            f"asc_set_ndim_pad_count {{{counts}}}" if counts else "",
            f"asc_set_ndim_pad_value {value}" if value else "",
            "asc_ndim_copy_dci",
            f"asc_ndim_copy_gm2ub y, x, {sizes}, {left[0]}, {right[0]}, {int(constant)}, NOTALLOC_KEEP",
            after,
        ]
    )


def copied(*shape, **how):
    y = run_silently(trace(*shape, **how, after=".gm half z[2048]\nasc_sync\nasc_copy_ub2gm z, y, 4096"), "950")["z"]
    return y[y != -1].tolist()


def test_worked_constant_padding():
    rows = [[0] * 16, [0, 0, 0, *range(1, 9), *[0] * 5], [0, 0, 0, *range(9, 17), *[0] * 5], [0] * 16]
    assert copied((8, 2), (1, 8), (1, 16), (3, 1), (5, 1), value="(half)0") == np.ravel(rows).tolist()
    rows = [[88] * 6] * 2 + [[88, 88, n, n + 1, n + 2, 88] for n in (1, 4, 7, 10)] + [[88] * 6] * 3
    assert copied((3, 4), (1, 3), (1, 6), (2, 2), (1, 3)) == np.ravel(rows).tolist()


def test_nearest_padding():
    expected = [1 + 15 * min(max(r - 3, 0), 27) + min(max(c - 11, 0), 14) for r in range(32) for c in range(32)]
    assert copied((15, 28), (1, 15), (1, 32), (11, 3), (6, 1), constant=False) == expected


def test_transpose_broadcast_and_slice():
    assert copied((64, 16), (1, 64), (16, 1)) == [1 + 64 * r + c for c in range(64) for r in range(16)]
    assert copied((16, 3), (1, 0), (1, 16)) == [*range(1, 17)] * 3
    assert copied((16, 16), (1, 64), (1, 16)) == [1 + 64 * r + c for r in range(16) for c in range(16)]


def test_five_dimensions():
    reversed_bits = [1 + int(f"{n:05b}"[::-1], 2) for n in range(32)]
    shape = (2,) * 5, (16, 8, 4, 2, 1), (1, 2, 4, 8, 16)
    assert copied(*shape, (0, 0, 0, 0, 1), (0,) * 5) == [88] * 16 + reversed_bits


def test_pads_without_a_value_are_undefined():
    text = trace((2,), (1,), (1,), (1,), (1,), value=None, after=".expect y[1:3] = [1, 2]\n.expect y[3:4] = 0")
    assert [(finding.code, finding.line) for finding in findings(text, "950")] == [("undefined", 9)]


@pytest.mark.parametrize(
    ("shape", "code"),
    [
        (((3, 2), (1, 3), (1, 2)), "overlap"),
        (((3, 2), (1, 3), (2, 3)), "overlap"),
        (((3, 3), (1, 3), (2, 1)), "overlap"),
        (((3, 2), (1, 3), (1, 3), (1,), (0,)), "overlap"),
        (((0,), (1,), (1,)), "range"),
        (((2,), (1,), (1 << 20,)), "range"),
        (((2,), (2048,), (1,)), "out-of-bounds"),
        (((1000000, 1000000), (0, 0), (1, 1000002), (1,), (1,)), "out-of-bounds"),
    ],
)
def test_rules(shape, code):
    assert [finding.code for finding in findings(trace(*shape), "950")] == [code]
