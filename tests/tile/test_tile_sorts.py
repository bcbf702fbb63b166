import struct

import numpy as np
import pytest
from ub_tiles import BOTH, blank, check, codes, expect, given, numbers


def records(pairs, dtype):
    layout = "<fI" if dtype is np.float32 else "<exxI"
    return np.frombuffer(b"".join(struct.pack(layout, *pair) for pair in pairs), dtype)[None]


def downwards(pairs):
    return sorted(pairs, key=lambda pair: -pair[0])


def sorted_lists(lengths):
    return [
        downwards(zip(numbers(n, float, -20, 20, seed=i), range(100 * i, 100 * i + n))) for i, n in enumerate(lengths)
    ]


@pytest.mark.parametrize("product", BOTH)
@pytest.mark.parametrize("dtype", [np.float16, np.float32])
@pytest.mark.parametrize(("cols", "tmp", "index_rows"), [(64, "", 2), (64, ", tmp", 1), (45, ", tmp", 2)])
def test_runs_of_32(product, dtype, cols, tmp, index_rows):
    scores, indices = numbers((2, cols), dtype, -9, 9), numbers((index_rows, 64), np.uint32)
    rows = [list(zip([*scores[r], *[-np.inf] * 32], indices[r % index_rows])) for r in range(2)]
    want = np.vstack([records(downwards(row[:32]) + downwards(row[32:]), dtype) for row in rows])
    tiles = given("s", scores, (2, 64)), given("i", indices), blank("d", want), blank("tmp", scores, (2, 64))
    check(product, *tiles, f"TSORT32 d, s, i{tmp}", expect("d", want))


@pytest.mark.parametrize("product", BOTH)
@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_neighbouring_lists(product, dtype):
    lists = sorted_lists([32] * 8)
    first, second = ([pair for one in group for pair in one] for group in (lists[:4], lists[4:]))
    source, want = records(first + second, dtype), records(downwards(first) + downwards(second), dtype)
    check(product, given("s", source), blank("d", want), f"TMRGSORT d, s, {source.size // 8}", expect("d", want))


@pytest.mark.parametrize("product", BOTH)
@pytest.mark.parametrize("count", [2, 3, 4])
@pytest.mark.parametrize("exhausted", [0, 1])
def test_separate_lists(product, count, exhausted):
    lists = sorted_lists([8, 12, 4, 16][:count])
    merged = downwards(pair for one in lists for pair in one)
    merged = merged[: min(merged.index(one[-1]) for one in lists) + 1] if exhausted else merged[:8]
    want, taken = records(merged, np.float32), [sum(index // 100 == i for _, index in merged) for i in range(4)]
    check(
        product,
        *(given(f"s{i}", records(one, np.float32)) for i, one in enumerate(lists)),
        blank("d", want, (1, 80)),
        ".tile Vec float tmp[1, 80]",
        "uint16_t taken[4];",
        f"TMRGSORT d, taken, tmp, {', '.join(f's{i}' for i in range(count))}, exhausted={exhausted}",
        expect("d", want),
        *(f".assume taken[{i}] == {n}" for i, n in enumerate(taken) if exhausted),
    )


@pytest.mark.parametrize(("dtype", "byte"), [(np.uint16, 0), (np.uint16, 1), *((np.uint32, b) for b in range(4))])
def test_histograms(dtype, byte):
    size = np.dtype(dtype).itemsize
    parts = numbers((3, 70, size), np.uint8, 0, 2) * 200
    parts[..., byte] = numbers((3, 70), np.uint8, 0, 256)
    if size == 2:
        wanted = [[0], [200], [0]]
        idx = given("idx", np.array(wanted, np.uint8), (32, 1), "layout=DN")
    else:
        wanted = [[200, 0, 0]] * 3
        idx = given("idx", np.array([[200], [0], [0]][: max(3 - byte, 1)], np.uint8), (max(3 - byte, 1), 96))
    kept = [[e[byte] for e in row.tolist() if e[:byte:-1] == w[: size - 1 - byte]] for row, w in zip(parts, wanted)]
    want = np.array([[sum(value <= bound for value in row) for bound in range(256)] for row in kept], np.uint32)
    source = given("s", parts.view(dtype)[..., 0], (3, 96))
    check("950", source, idx, blank("d", want), f"THISTOGRAM d, s, idx, byte=BYTE_{byte}", expect("d", want))


@pytest.mark.parametrize(
    ("product", "lines", "code"),
    [
        ("a2", "TMRGSORT d, s, 32", "alignment"),
        ("950", "TMRGSORT d, s, 128", "range"),
        ("950", "TMRGSORT s, s, 64", "overlap"),
        ("950", "TMRGSORT d, rising, 64", "constraint"),
        ("950", "TMRGSORT d, n, s, s, s", "overlap"),
        ("950", "TMRGSORT d, n, tmp, s, s\n.expect tmp[0:2] = 1", "undefined"),
        ("a2", "TSORT32 s, s, i", "overlap"),
        ("950", "THISTOGRAM i, h, b, byte=BYTE_2", "range"),
        ("950", "THISTOGRAM i, h, b, byte=BYTE_0", "constraint"),
    ],
)
def test_findings(product, lines, code):
    tiles = ["float s[1, 256] = 1", "float rising[1, 256] = iota(0)", "float d[1, 256]", "float tmp[1, 512]"]
    tiles += ["uint32_t i[1, 256] = 0", "uint16_t h[1, 32] = 0", "uint8_t b[1, 32] = 0"]
    assert codes(product, *(f".tile Vec {tile}" for tile in tiles), "uint16_t n[4];", lines) == [code]
