"""`LoadData`, `Mmad` and `Fixpipe`. A case returns its input, and the arrays in its output by their offsets."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest
from cpp_api.through_files import check_cases, labelled_findings
from cube.layouts import nibbles, nz, unrolled, zz

from asc_isa.products import Product
from ascsim.recording.building.build import Sources, build
from ascsim.recording.record import Run, record_built

SOURCE = Path(__file__).parent / "kernels" / "cube.asc"
A2, A950 = Product.A2, Product.A950


def small(shape, dtype, seed=0):
    """Whole numbers whose products and sums are exact in every type."""
    return np.random.default_rng(seed).integers(-4, 5, shape).astype(dtype)


def joined(*arrays):
    return np.concatenate([np.frombuffer(array.tobytes(), np.uint8) for array in arrays])


def words(scales):
    return scales.astype(np.float32).view(np.uint32).astype(np.uint64)


A, B = small((2, 32, 32), np.float32)
PAIR = joined(nz(A.astype(np.float16)), nz(B.astype(np.float16)))


def runs(product):
    return PAIR, {0: 2 * A @ B}


def layouts(product):
    c, halves = A @ B, (A @ B).astype(np.float16)
    last = c[:16:2, :20].T if product is A950 else np.stack(np.hsplit(halves[:8], 2))
    batch, split = np.stack(np.hsplit(halves[:4], 2)), np.stack(np.hsplit(c[:8, :16], 2))
    return PAIR, {0: nz(np.maximum(halves, 0)), 2048: batch, 2304: split, 2816: last}


def chained(product):
    return PAIR, {0: A @ B @ B}


def quantised(product):
    a, b, biases = small((16, 32), np.int8), small((32, 32), np.int8, 1), np.arange(32, dtype=np.int32)
    c, scales = (a.astype(np.int32) @ b + biases).astype(np.float16), 2.0 ** (np.arange(32) % 3)
    results = {0: c / 2, 1024: c * scales.astype(np.float16), 2048: np.stack(np.hsplit(c * 2, 2))}
    return joined(a, nz(b), biases, words(scales)), results


def many_words(product):
    scales = np.arange(1, 1041) / 32
    return words(scales), {0: (32 * scales).astype(np.float16)}


def hf32(product):
    tie = 2.0 ** (-11 if product is A950 else -12)
    results = np.full((3, 16, 16), 8, np.float32)
    results[1:, :8] += np.array([16 * tie, 8 * tie])[:, None, None]
    return np.zeros(32, np.uint8), {0: results}


def convolved(product):
    image, weights = small((2, 8, 16), np.float16), small((64, 16), np.float16, 1)
    matrices = [unrolled(image, (2, 2), pads=((0, 1), (1, 0)), fill=fill) for fill in (1, 2, 3, 4)]
    return joined(image, weights), {0: np.array(matrices, np.float32) @ weights}


def grids(product):
    whole = np.pad(np.hstack([A, B]), ((16, 0), (16, 0)))
    return nz(whole.astype(np.float16)), {0: A @ B}


def scaled(product):
    matrices, powers = small((2, 16, 64), np.float16), small((2, 16, 2), np.int32, 1) // 2
    e5m2 = (matrices.view(np.uint16) >> 8).astype(np.uint8)
    a, b = (matrices * 2.0 ** powers.repeat(32, 2)).astype(np.float32)
    return joined(*map(nz, e5m2), (powers + 127).astype(np.uint8)), {0: 2 * a @ b.T}


def to_ub(product):
    return PAIR, {0: A @ B}


def from_gm(product):
    fractals = small((3, 16, 16), np.float32)
    return fractals.astype(np.float16), {0: fractals[2] @ fractals[1].T + fractals[0] @ np.full((16, 16), 3, "f")}


def four_bits(product):
    a, b = small((16, 64), np.int32), small((64, 64), np.int32, 1)
    return joined(nibbles(a), nibbles(b)), {0: a @ b}


def sparse(product):
    a, kept = small((16, 64), np.int8), small((16, 16, 2), np.int8, 1)
    places = small((16, 16, 2), np.int64, 2) % 2 + [0, 2]
    whole = np.zeros((16, 16, 4), np.int32)
    np.put_along_axis(whole, places, kept, axis=2)
    indices = nibbles(places[..., 0] | (places[..., 1] - 1) << 2)
    return joined(zz(a), kept, indices), {0: a @ whole.reshape(16, 64).T}


EVERYWHERE = (runs, layouts, chained, quantised, many_words, hf32, convolved)
CASES = {A2: (*EVERYWHERE, from_gm, four_bits, sparse), A950: (*EVERYWHERE, grids, scaled, to_ub)}


@pytest.fixture(scope="module")
def built_for(compiler, tmp_path_factory):
    return cache(lambda product: build(Sources([str(SOURCE)], []), product, tmp_path_factory.mktemp("cube")))


@pytest.mark.parametrize("product", CASES, ids=str)
def test_each_kernel_gives_what_numpy_does(built_for, product, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = check_cases(built_for(product), {case.__name__: case(product) for case in CASES[product]})
    labels = ["splits to L1", "biases unused", "workspace unused", *(["falls to L0A"] if product is A2 else [])]
    assert found == [("constraint", label) for label in labels]


@pytest.mark.parametrize(
    ("product", "fault", "code", "label"),
    [
        (A2, 0, "no-overload", "no route"),
        (A2, 1, "unsupported-product", "only on the 950"),
        (A2, 2, "unsupported-product", "only on older chips"),
        (A2, 3, "range", "too many runs"),
        (A2, 4, "no-overload", "biases in L1"),
        (A2, 5, "no-overload", "swapped"),
        (A950, 6, "constraint", "not said to be UB"),
        (A950, 7, "constraint", "no repeat"),
    ],
    ids=str,
)
def test_a_fault_is_found_at_its_line(built_for, tmp_path, product, fault, code, label):
    recording = record_built(built_for(product), tmp_path / "t.asm", Run([str(fault)]))
    assert labelled_findings(recording) == [(code, label)]
