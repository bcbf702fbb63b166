"""ATB's tensor files, CANN's operator and exception dumps, and `.pt` files from an NPU or with other objects."""

import collections
import datetime
import gzip
import io
import os
import pickle
import struct
import sys
import types
import zipfile
from pathlib import Path

import numpy as np
import pytest

from asc_isa.dtypes import BF16, E2M1, F16, I32, U8
from ascsim.dumps import DumpError

HALVES = np.arange(32, dtype=np.float16)


def atb(data=HALVES.tobytes(), dtype=1, dims="2,16", layout=2):  # noqa: B008
    head = f"$Version=1.0\n$Object.Count=1\n$Object.Length={len(data)}\nformat={layout}\ndtype={dtype}\ndims={dims}\n"
    return f"{head}$Object.data=0,{len(data)}\n$End=1\n".encode() + data


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, value):
    if isinstance(value, int):
        return varint(8 * number) + varint(value) if value else b""
    return varint(8 * number + 2) + varint(len(value)) + value


def entry(kind, data, dtype=0, shape=None, layout=0):
    """Returns its field of `DumpData`, and its bytes."""
    number, size = {"input": (4, 5), "output": (3, 6), "workspace": (8, 3)}[kind]
    dims = b"" if shape is None else field(3, field(1, b"".join(map(varint, shape))))
    return field(number, field(1, dtype) + field(2, layout) + dims + field(size, len(data))), data


def cann(inputs=(), outputs=(), workspaces=()):
    """The header has the outputs first, by their field's number, and the data has the inputs first."""
    header = field(1, b"2.0") + field(2, 17 * 10**14) + b"".join(head for head, _ in (*outputs, *inputs, *workspaces))
    return struct.pack("<Q", len(header)) + header + b"".join(data for _, data in (*inputs, *outputs, *workspaces))


OPERATOR = cann(
    [entry("input", HALVES.tobytes() + bytes(32), 2, [4, 8], 2), entry("input", struct.pack("<i", -7), 7, [], 2)],
    [entry("output", bytes(512), 27, [1, 1, 16, 16], 29)],
    [entry("workspace", b"abc")],
)


@pytest.mark.parametrize(
    ("content", "dtype", "shape", "layout"),
    [
        (atb(), F16, (2, 16), "ND"),
        (atb(dtype=27, dims="1,1,2,16", layout=29), BF16, (1, 1, 2, 16), "FRACTAL_NZ"),
        (atb(dtype=40, dims="128"), E2M1, (128,), "ND"),
    ],
)
def test_an_atb_file_states_its_type_shape_and_layout(read, content, dtype, shape, layout):
    dump = read(content, "outtensor0.bin")
    (tensor,) = dump.tensors
    assert (tensor.dtype, tensor.shape, tensor.layout) == (dtype, shape, layout)
    assert tensor.stored.tobytes() == HALVES.tobytes() and bool(dump.problems) == (layout != "ND")


def test_an_operator_dump_has_its_inputs_outputs_and_workspace(read):
    x, scalar, y, workspace = read(OPERATOR, "Add.Add_1.3.7.17").tensors
    assert (x.name, x.shape, x.values().tolist()) == ("input.0", (4, 8), HALVES.tolist())
    assert (scalar.dtype, scalar.shape, scalar.values().tolist()) == (I32, (), [-7])
    assert (y.name, y.dtype, y.layout) == ("output.0", BF16, "FRACTAL_NZ")
    assert (workspace.name, workspace.stored.tobytes()) == ("workspace.0", b"abc")


def test_an_exception_dump_states_no_types(read):
    content = cann([entry("input", HALVES.tobytes(), shape=[4, 8]), entry("input", b"tiling")])
    shaped, bare = read(content, "exception_info.2.0.17").tensors
    assert (shaped.dtype, shaped.shape, shaped.layout, bare.shape) == (None, (4, 8), None, None)
    assert shaped.typed(F16).values().tolist() == HALVES.tolist()
    with pytest.raises(DumpError, match="16 bits"):
        shaped.typed(U8)


@pytest.mark.parametrize(("content", "known_from"), [(atb(), 9), (OPERATOR, 13)], ids=["atb", "cann"])
def test_a_file_that_is_cut_off_anywhere_is_refused(read, content, known_from):
    for length in range(known_from, len(content), 3):
        with pytest.raises(DumpError, match="cut off"):
            read(content[:length], "x.bin")


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (atb(dims="99999999999,99999999999"), "shape"),
        (atb(dims="4,16"), "need 128"),
        (atb().replace(b"\n", b"\r\n"), "line ends"),
        (cann([entry("input", bytes(8), 1, [1 << 40])]), "need"),
        (struct.pack("<Q", 1 << 31) + field(1, b"2.0"), "cut off"),
    ],
)
def test_sizes_that_the_file_does_not_hold_are_refused(read, content, said):
    with pytest.raises(DumpError, match=said):
        read(content, "x.bin")


class Calls:
    """Pickles as a call of a function in a module that is not installed."""

    def __init__(self, name, *arguments):
        self.name, self.arguments = name, arguments

    def __reduce__(self):
        return stand_in(self.name), self.arguments


class Storage(Calls):
    pass


def stand_in(name):
    module, _, last = name.rpartition(".")
    return vars(sys.modules[module]).setdefault(last, type(last, (), {"__module__": module}))


@pytest.fixture
def saved(monkeypatch):
    """Does as `torch.save`, with one storage."""
    for name in ("torch", "torch._utils", "torch_npu", "torch_npu.utils", "torch_npu.utils.storage"):
        monkeypatch.setitem(sys.modules, name, types.ModuleType(name))

    class Pickler(pickle.Pickler):
        def persistent_id(self, value):
            return ("storage", stand_in(f"torch.{value.name}"), "0", "npu:0", 32) if type(value) is Storage else None

    def saved(value, protocol=2):
        data, file = io.BytesIO(), io.BytesIO()
        Pickler(data, protocol).dump(value)
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr("x/data.pkl", data.getvalue())
            archive.writestr("x/data/0", HALVES.tobytes())
        return file.getvalue()

    return saved


def tensor(function="torch._utils._rebuild_tensor_v2", *more, storage="HalfStorage"):
    return Calls(function, Storage(storage), 0, (4, 8), (8, 1), False, collections.OrderedDict(), *more)


@pytest.mark.parametrize("layout", [True, 29, Calls("torch_npu.Format", 2)])
def test_a_tensor_from_an_npu_is_in_the_plain_order(read, saved, layout):
    dump = read(saved(tensor("torch_npu.utils.storage._rebuild_npu_tensor", layout)), "x.pt")
    assert dump.tensors[0].values().tolist() == HALVES.tolist() and not dump.problems


def test_packed_fp4_has_two_values_in_a_byte(read, saved):
    packed = tensor("torch._utils._rebuild_tensor_v3", stand_in("torch.float4_e2m1fn_x2"), storage="ByteStorage")
    (found,) = read(saved(packed), "x.pt").tensors
    assert (found.shape, found.values()[4:8].tolist()) == ((4, 16), [0, 0, -2, 1.5])  # of the bytes 0x00, 0x3C


@pytest.mark.parametrize("protocol", [1, 2, 4, 5])
def test_other_objects_are_skipped_and_never_run(read, saved, tmp_path, protocol):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    others = [MakesFolder(), np.arange(3), {1, 2}, frozenset("a"), datetime.date.min, 10**5000 if protocol > 1 else 1]
    others += [types.SimpleNamespace(a=1), collections.deque([1]), bytearray(b"x"), 2j, None, True]
    dump = read(saved({"others": others, "in": collections.defaultdict(list, x=tensor())}, protocol), "x.pt")
    assert [each.name for each in dump.tensors] == ["in.x"] and "'others.0' (posix.mkdir)" in dump.problems[0]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("name", ["atb_outtensor0.bin", "Add.Add_1.3.7.1700000000000000"])
def test_a_dump_that_was_changed_on_its_way_is_not_taken_for_elements(read, name):
    data = (Path(__file__).parent / "cases" / name).read_bytes()
    for changed in (b"\xef\xbb\xbf" + data, data.replace(b"\n", b"\r\n"), data.decode("latin-1").encode("utf-16")):
        with pytest.raises(DumpError, match="in binary mode"):
            read(changed, name)
    assert "gzip" in read(gzip.compress(data), name).problems[0]
    assert "belong to no tensor" in read(data + data, name).problems[0]
