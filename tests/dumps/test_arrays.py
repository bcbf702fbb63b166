"""Raw bytes, NumPy, PyTorch and safetensors files."""

import io
import json
import os
import pickle
import struct
import subprocess
import sys
import tracemalloc
import zipfile
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

from asc_isa.dtypes import BF16, E4M3, E5M2, F16, F32, I4, U8, dtype_named
from ascsim.dumps import DumpError, read_dump, read_tensor

FRAMEWORKS = Path(__file__).parent / "frameworks"
GRID = np.arange(24).reshape(2, 3, 4)


def saved(save, *arrays, **named):
    file = io.BytesIO()
    save(file, *arrays, **named)
    return file.getvalue()


def zipped(members, method=zipfile.ZIP_STORED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def safetensors(table, data):
    text = json.dumps(table).encode()
    return struct.pack("<Q", len(text)) + text + data


def single_pt():
    with zipfile.ZipFile(FRAMEWORKS / "single.pt") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("code", ["i1", "u1", "<i2", ">u2", ">i4", "<u8", "<f2", ">f2", ">f4", "<f8"])
@pytest.mark.parametrize("order", "CF")
def test_npy_in_any_order(read, code, order):
    (tensor,) = read(saved(np.save, GRID.astype(code, order=order))).tensors
    assert tensor.dtype is dtype_named(np.dtype(code).name)
    assert tensor.stored.dtype == tensor.dtype.storage
    assert (tensor.shape, tensor.listed()) == ((2, 3, 4), list(range(24)))


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("array", [np.float32(3), np.zeros((0, 2)), np.array([True, False])])
def test_npy_versions_and_odd_shapes(read, version, array):
    (tensor,) = read(saved(np.lib.format.write_array, np.asarray(array), version)).tensors
    assert (tensor.shape, tensor.listed()) == (array.shape, array.ravel().tolist())


@pytest.mark.parametrize(("name", "dtype"), [("bfloat16", BF16), ("float8_e4m3fn", E4M3), ("float8_e5m2", E5M2)])
def test_npy_of_ml_dtypes_is_untyped_with_a_known_size(read, name, dtype):
    (tensor,) = read(saved(np.save, np.array([[1.5, -2]], getattr(ml_dtypes, name)))).tensors
    assert (tensor.dtype, tensor.element_size, tensor.shape, tensor.size) == (None, dtype.size, (1, 2), 2)
    assert tensor.typed(dtype).listed() == [1.5, -2]
    with pytest.raises(DumpError, match=f"elements have {dtype.bits} bits"):
        tensor.typed(F32)


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_npz_names_its_arrays_and_what_it_skips(read, save):
    dump = read(saved(save, x=GRID.T, y=np.float16([1.5]), z=np.array([1j]), o=np.array([{}])))
    assert [(t.name, t.listed()) for t in dump.tensors] == [("x", GRID.T.ravel().tolist()), ("y", [1.5])]
    assert "'z' has elements of type 'c16'" in dump.problems[0]
    assert "'o' has pickled objects" in dump.problems[1]


def test_a_second_array_in_a_npy_is_named(read):
    assert "are not read" in read(saved(np.save, GRID) * 2).problems[0]


@pytest.mark.parametrize("name", ["tree.pt", "tree_protocol4.pt", "tree_stream.pt"])
def test_pt_trees_and_views(name):
    dump = read_dump(FRAMEWORKS / name)
    assert {tensor.name: (tensor.shape, tensor.listed()) for tensor in dump.tensors} == {
        "views.0": ((4, 3), [0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11]),
        "views.1": ((2, 2), [4, 6, 8, 10]),
        "views.2": ((2, 2), [0, 1, 0, 1]),
        "views.3": ((), [11]),
        "views.4": ((0, 4), []),
        "state.weight": ((4,), [4, 5, 6, 7]),
        "tagged": ((2,), [1, 1]),
    }
    assert not dump.problems


@pytest.mark.parametrize("name", ["types.pt", "types.safetensors"])
def test_every_framework_type(name):
    tensors = read_dump(FRAMEWORKS / name).tensors
    assert len(tensors) == 16
    for tensor in tensors:
        assert tensor.dtype is dtype_named(tensor.name)
        assert tensor.listed() == ([1, 1, 1, 1] if tensor.name == "bool" else [1, 2, 4, 64])


def test_pt_names_the_tensors_that_it_skips():
    complex_one, negated = read_dump(FRAMEWORKS / "types.pt").problems
    assert "ComplexFloatStorage" in complex_one
    assert "negated view" in negated


def test_pt_from_a_big_endian_machine(read):
    members = single_pt() | {"single/byteorder": b"big", "single/data/0": np.arange(12, dtype=">f4").tobytes()}
    (tensor,) = read(zipped(members)).tensors
    assert (tensor.name, tensor.shape, tensor.listed()) == (None, (3, 4), list(range(12)))


@pytest.mark.parametrize("protocol", [2, 4])
def test_pickled_code_is_never_run(read, tmp_path, protocol):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    with pytest.raises(DumpError, match=r"never run: \w+\.mkdir"):
        read(zipped({"x/data.pkl": pickle.dumps(MakesFolder(), protocol)}))
    assert not (tmp_path / "ran").exists()


def test_pickles_that_never_end_are_refused(read):
    cycle = []
    cycle.append(cycle)
    with pytest.raises(DumpError, match="contain themselves"):
        read(zipped({"x/data.pkl": pickle.dumps(cycle, 2)}))


def test_a_view_may_not_reach_outside_its_storage_or_be_absurd(read):
    members = single_pt()
    layout = b"K\x03K\x04\x86q\x06K\x04K\x01\x86"
    assert layout in members["single/data.pkl"]
    for wrong, cause in [
        (b"K\x03K\x04\x86K\x05K\x01\x86", "cut off"),
        (b"K\x03K\x04\x86J\xff\xff\xff\xffK\x01\x86", "strides"),
        (b"J\0\0\0\x01J\0\0\0\x01\x86K\0K\0\x86", "limit of 1,024 MiB"),
    ]:
        with pytest.raises(DumpError, match=cause):
            read(zipped(members | {"single/data.pkl": members["single/data.pkl"].replace(layout, wrong)}))


@pytest.mark.parametrize(("claimed", "cause"), [(0xFFFFFFF0, "limit of 1,024 MiB"), (100, "size or checksum")])
def test_zip_bombs_are_refused(read, claimed, cause):
    data = bytearray(zipped({"x.npy": bytes(1 << 20)}, zipfile.ZIP_DEFLATED))
    struct.pack_into("<I", data, data.rindex(b"PK\1\2") + 24, claimed)
    with pytest.raises(DumpError, match=cause):
        read(data)


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"", "x.bin", "empty"),
        (saved(np.save, GRID)[:-1], "x.npy", "cut off.*needs 192 bytes from byte 128"),
        (saved(np.save, GRID).replace(b"(2, 3, 4), }" + b" " * 9, b"(9999999999999, 9), }"), "x.npy", "cut off"),
        (saved(np.save, np.array([{}])), "x.npy", "pickled objects"),
        (saved(np.savez, x=GRID)[:-30], "x.npz", "cut off"),
        (saved(np.savez, x=GRID).replace(b"\x17\0\0\0\0\0\0\0", bytes(8)), "x.npz", "checksum"),
        (pickle.dumps([1]), "x.pt", "does not begin as a .pt"),
        (b"version https://git-lfs.github.com/spec/v1\n", "x.bin", "git lfs pull"),
        (b"\x1f\x8b\x08\0", "x.log.gz", "Unpack"),
        (b"Segmentation fault\n", "output", "no line starts a DumpTensor"),
        (safetensors({"x": {"dtype": "F32", "shape": [2], "data_offsets": [0, 8]}}, bytes(7)), "x", "cut off"),
        (safetensors({"x": {"dtype": "F32", "shape": [3], "data_offsets": [0, 8]}}, bytes(8)), "x", "do not fit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_broken_files_are_refused_by_name(read, content, name, cause):
    with pytest.raises(DumpError, match=f"{name}: .*{cause}"):
        read(content, name)


def test_only_regular_files_are_read(tmp_path):
    with pytest.raises(DumpError, match="not a regular file"):
        read_dump(tmp_path)
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe")
        with pytest.raises(DumpError, match="not a regular file"):
            read_dump(tmp_path / "pipe")


@pytest.mark.parametrize(
    "content",
    [b"ABCDEFGH", b"<<<<\n<<<", b"1\x002\x003\x004\x00", b"\xff\xfe1\0", bytes(16) + b"\x86\xae" + b"\x11" * 46],
)
def test_raw_bytes_that_resemble_something_stay_raw(read, content):
    dump = read(content, "x.bin")
    assert (dump.format, dump.tensors[0].stored.tobytes(), dump.problems) == ("raw", content, ())


def test_a_bin_of_digits_and_commas_is_raw_with_a_warning(read):
    dump = read(b"1,2,3,4,", "x.bin")
    assert dump.format == "raw"
    assert "looks like numbers in text" in dump.problems[0]


@pytest.mark.parametrize(
    "start", [b"\x93NUMPY", b"PK\3\4", bytes(16) + b"\x86\xae", bytes(16) + b"\xcd\xbc\xa5\x5a", b"DumpTensor"]
)
def test_raw_bytes_with_a_magic_need_to_be_called_raw(read, tmp_path, start):
    with pytest.raises(DumpError, match=r"x\.bin:format=raw"):
        read(start.ljust(64, b"\0"), "x.bin")
    assert read_tensor("x.bin:format=raw", U8, tmp_path).stored.tobytes() == start.ljust(64, b"\0")


def test_giving_raw_bytes_a_type_and_shape(read):
    (tensor,) = read(np.float16([1, 2, 3, 4, 5, 6]).tobytes(), "x.bin").tensors
    assert tensor.typed(F16, (2, 3)).shape == (2, 3)
    assert tensor.typed(I4).listed(4) == [0, 0, -4, 3]
    with pytest.raises(DumpError, match="--dtype"):
        tensor.values()
    with pytest.raises(DumpError, match="12 bytes would fit 6 elements of a 2-byte type such as half"):
        tensor.typed(F32, (2, 3))
    with pytest.raises(DumpError, match=r"not a whole number of int64_t.*3 elements of a 4-byte type"):
        tensor.typed(dtype_named("int64"))


@pytest.mark.parametrize("name", ["x.bin", "x.npy", "x.npz", "x.safetensors"])
def test_large_files_are_mapped_not_copied(tmp_path, name):
    array = np.arange(1 << 21, dtype=np.float32)
    table = {"x": {"dtype": "F32", "shape": [array.size], "data_offsets": [0, array.nbytes]}}
    content = {
        "x.bin": array.tobytes,
        "x.npy": lambda: saved(np.save, array),
        "x.npz": lambda: saved(np.savez, x=array),
        "x.safetensors": lambda: safetensors(table, array.tobytes()),
    }
    (tmp_path / name).write_bytes(content[name]())
    tracemalloc.start()
    tensor = read_tensor(tmp_path / name, F32)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < array.nbytes // 4
    assert np.array_equal(tensor.stored, array)


def test_reading_a_npy_imports_no_other_reader():
    sample = Path(__file__).parent / "samples" / "golden_float32.npy"
    script = "import sys, ascsim.dumps; ascsim.dumps.read_tensor(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script, sample], text=True).split()
    assert not {"ml_dtypes", *(f"ascsim.dumps.{name}" for name in ("text", "kernel", "archive"))} & set(modules)


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_a_zip_member_without_a_checksum_is_read(read, method):
    data = bytearray(zipped({"x.npy": saved(np.save, GRID)}, method))
    struct.pack_into("<I", data, data.rindex(b"PK\1\2") + 16, 0)
    assert read(data).tensors[0].listed() == GRID.ravel().tolist()
