"""Binary kernel dumps beyond the samples."""

import struct

import pytest

INT32 = 3


def record(tag, payload):
    return struct.pack("<2I", tag, len(payload)) + payload


def shape_fields(shape):
    return struct.pack("<9I", len(shape), *shape, *[0] * (8 - len(shape)))


def fifo(*records, kind=1):
    return struct.pack("<4I2H36x", 1024, 5, 2, 0, 0xAE86, kind) + b"".join(records)


def fifo_tensor(values, shape=(), code=INT32):
    data = struct.pack(f"<{len(values)}i", *values)
    head = struct.pack("<4I2H", 0, code, 1, 0, 1, 3) + shape_fields(shape) + struct.pack("<2I", 0, len(data))
    return record(2, head + data.ljust(32, b"\xcd"))


def block(core, kind, flag=0, count=2, launched=2):
    records = record(5, struct.pack("<H2BI", launched, kind, 0, 0))
    records += record(2, struct.pack("<6I3i", 0, INT32, 1, 0, 1, count, 7, 8, 9))
    return (struct.pack("<6IQ", 256, core, 2, 224 - len(records), 0x5AA5BCCD, flag, 0) + records).ljust(256, b"\0")


def test_a_shape_record_serves_one_tensor_unless_that_has_its_own(read):
    shape = record(3, shape_fields((1, 4)) + bytes(4))
    four = [1, 2, 3, 4]
    records = [shape, record(99, b"skip"), fifo_tensor(four), fifo_tensor(four), shape, fifo_tensor(four, (2, 2))]
    dump = read(fifo(*records, bytes(64), kind=0), "x.bin")
    assert [(t.shape, t.core, t.occurrence) for t in dump.tensors] == [
        ((1, 4), "aic3", 0),
        (None, "aic3", 1),
        ((2, 2), "aic3", 2),
    ]
    assert not dump.problems


def test_shapes_that_do_not_fit_and_unknown_types_are_named(read):
    dump = read(fifo(fifo_tensor([1, 2], (1, 3)), fifo_tensor([1, 2, 3], (1, 2)), fifo_tensor([1], code=77)), "x.bin")
    assert [(t.shape, t.listed()) for t in dump.tensors[:2]] == [((1, 3), [1, 2, None]), (None, [1, 2, 3])]
    assert (dump.tensors[2].dtype, dump.tensors[2].stored.tolist()) == (None, [1, 0, 0, 0])
    assert [problem.split(":")[0] for problem in dump.problems] == ["byte 56", "byte 160", "byte 264"]


@pytest.mark.parametrize(
    ("numbers", "cores"), [((50, 51), [0, 1]), ((72, 73), [0, 1]), ((50, 72), [0, 22]), ((0, 1), [0, 1])]
)
def test_cube_cores_are_numbered_from_zero(read, numbers, cores):
    dump = read(bytes(512) + block(numbers[0], 1) + bytes(256) + block(numbers[1], 1), "x.bin")
    assert ([tensor.core for tensor in dump.tensors], dump.problems) == ([f"aic{n}" for n in cores], ())


def test_an_ambiguous_cube_number_is_named(read):
    assert "ambiguous" in read(block(72, 1, launched=24), "x.bin").problems[0]


def test_counts_and_overflow(read):
    dump = read(block(0, 2) + block(1, 2, flag=7, count=0), "x.bin")
    assert [tensor.listed() for tensor in dump.tensors] == [[7, 8], [7, 8, 9]]
    assert dump.problems == ("byte 256: core 1 ran out of dump space, so its later records are absent",)
