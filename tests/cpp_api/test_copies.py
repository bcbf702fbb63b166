"""`DataCopy` and `DataCopyPad`. A case returns its kernel's input, and the arrays in its output by their offsets."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest
from cpp_api.through_files import check_cases, labelled_findings
from cube.layouts import nz

from asc_isa.products import Product
from ascsim.recording.building.build import Sources, build
from ascsim.recording.record import Run, record_built

SOURCE = Path(__file__).parent / "kernels" / "copies.asc"
A2, A950 = Product.A2, Product.A950


def counting(shape, dtype):
    return np.arange(1, np.prod(shape) + 1).astype(dtype).reshape(shape)


def rows_at(start, stride, rows):
    return {start + stride * number: row for number, row in enumerate(rows)}


def blocks(product):
    data = counting((3, 96), np.uint8)
    return data, {**rows_at(0, 96, data[:, :64]), 288: data[0, 7:39]}


def padded(product):
    data = counting((2, 8), np.float16)
    halves = np.pad(data[:, :5], ((0, 0), (3, 4)), constant_values=1.5)
    shorts = np.pad(data[0, :3].view(np.int16), (1, 12), constant_values=-2)
    words = np.pad(data[0, :4].view(np.int32), 2, constant_values=7)
    return data, {**rows_at(0, 32, halves), 64: shorts, 96: words}


def counted(product):
    data = counting((10, 2, 8), np.int32)
    return data, {0: data.swapaxes(0, 1).reshape(2, 80)[:, :74]}


def slices(product):
    data, target = counting((3, 4, 27), np.float32), np.zeros((8, 20), np.float32)
    target[1::2, np.r_[1:9, 12:20]] = data[1:, 1::2, np.r_[3:11, 16:24]].reshape(4, 16)
    return data, {0: target}


def panels(product):
    data, rows = counting((16, 40), np.float16), np.zeros((3, 70), np.float16)
    laid_out = nz(data[:, :32])
    for start, matrix in zip((0, 33), laid_out.reshape(2, 2, 8, 16)):
        rows[:, start : start + 32] = np.hstack(matrix[:, :3])
    floats = data.view(np.float32)[:4, :16]
    return data, {0: laid_out, 1024: rows, 2048: floats if product is A2 else np.vstack(np.hsplit(floats, 2))}


def into_l1(product):
    data = counting(512, np.uint16)
    memory = data.reshape(32, 16).copy()
    memory[[0, 2]] = data[1:17], data[49:65]
    # The worked example of the vendor's page: two matrices of 2 by 24.
    for first_block, start in ((4, 0), (6, 48), (10, 144), (12, 192)):
        memory[[first_block, first_block + 11]] = np.pad(data[start : start + 24], (0, 8)).reshape(2, 16)
    if product is A950:
        memory[24:26] = data[:80].reshape(16, 5).T[:2]
        memory[26] = np.pad(data[:3], (2, 11), constant_values=9)
    return data, {0: memory}


def results(product):
    a, b, bias = np.split(np.random.default_rng(1).integers(-3, 4, (34, 16)).astype(np.float16), [16, 32])
    sums, scales = (a @ b.T + bias[0]).astype(np.float32), np.resize(np.float32([1, 2]), 16)
    signed = 1 << 46
    words = scales.view(np.uint32).astype(np.uint64) | signed
    data = np.frombuffer(b"".join(part.tobytes() for part in (a, b, bias, words)), np.uint8)
    quantised = np.clip(sums * scales, -128, 127).astype(np.int8)
    return data, {0: sums.astype(np.float16), **rows_at(512, 80, np.maximum(sums, 0)), 2048: quantised}


def loops(product):
    data = counting((3, 3, 100), np.uint8)
    bursts = [line[start : start + 16] for line in data[:, :2].reshape(6, 100) for start in (0, 10, 20, 30)]
    first = data.ravel()
    return data, {**rows_at(0, 20, bursts), 480: first[:32], 512: np.pad(first[:3], (0, 29), constant_values=5)}


def dimensions(product):
    data = counting(128, np.int16)
    matrix, longs = data[:15].reshape(3, 5), data.view(np.int64)
    return data, {
        0: np.pad(matrix.T, ((1, 2), (2, 3)), constant_values=-7),
        128: np.pad(matrix[:, :2], ((1, 0), (1, 1)), "edge"),
        160: np.pad(longs[:6:2], (1, 0)),
        192: longs.reshape([2] * 5).T,
    }


def from_ub(product):
    data = counting((16, 32), np.float16)
    return data, {0: nz(data), 1024: data[:2, :16]}


def into_l0c(product):
    data = counting(256, np.float32)
    return data, {0: data}


EVERYWHERE = (blocks, padded, counted, slices, panels, into_l1, results)
CASES = {A2: (*EVERYWHERE, into_l0c), A950: (*EVERYWHERE, loops, dimensions, from_ub)}


@pytest.fixture(scope="module")
def built_for(compiler, tmp_path_factory):
    return cache(lambda product: build(Sources([str(SOURCE)], []), product, tmp_path_factory.mktemp("copies")))


@pytest.mark.parametrize("product", CASES, ids=str)
def test_each_kernel_gives_what_numpy_does(built_for, product, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = check_cases(built_for(product), {case.__name__: case(product) for case in CASES[product]})
    assert found == [("alignment", "drops a tail"), ("constraint", "wide padding")]


@pytest.mark.parametrize(
    ("fault", "code", "label"),
    [
        (0, "no-overload", "no route"),
        (1, "range", "negative count"),
        (2, "constraint", "needs a server"),
        (3, "not-simulated", "several matrices"),
        (4, "range", "no shape"),
    ],
)
def test_a_fault_is_found_at_its_line(built_for, tmp_path, fault, code, label):
    recording = record_built(built_for(A2), tmp_path / "t.asm", Run([str(fault)]))
    assert labelled_findings(recording) == [(code, label)]
