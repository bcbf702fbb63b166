"""What a caller passes from Python is read exactly or refused, and changing it afterwards changes nothing."""

import array

import numpy as np
import pytest

import ascsim

GRID = np.arange(12, dtype=np.int32).reshape(3, 4)


def loaded(declaration, data):
    return ascsim.run(text=f".gm {declaration}", inputs={"x": data})["x"].tolist()


def recorded(data, **options):
    k = ascsim.Recorder()
    k.gm("x", data, **options)
    return k.run()["x"].tolist()


@pytest.mark.parametrize("wrap", [lambda x: x, memoryview, lambda x: x.data.cast("B"), lambda x: x.data.toreadonly()])
def test_a_result_keeps_its_inputs_as_they_were(wrap):
    x = np.arange(8, dtype=np.int32)
    k = ascsim.Recorder()
    k.gm("x", dtype="int32", shape=8)
    results = [ascsim.run(text=k.text, inputs={"x": wrap(x)}), k.run({"x": wrap(x)})]
    x[:] = -1
    for result in results:
        result["x"][:] = -2
        assert result["x"].tolist() == list(range(8))


def test_a_result_outlives_a_mapped_file(tmp_path):
    file = tmp_path / "x.bin"
    file.write_bytes(b"\1" * (1 << 20))
    text = '.gm uint8_t x[1 << 20]\n.gm uint8_t y[1 << 20] = file("x.bin")'
    result = ascsim.run(tmp_path / "k.asm", text=text, inputs={"x": file})
    with file.open("r+b") as stream:
        stream.write(bytes(1 << 20))
    assert result["x"].all() and result["y"].all()


def test_reports_keep_what_was_compared():
    actual, expected = np.arange(64, dtype=np.int32), np.ones(64, np.int32)

    def reports():
        run = ascsim.run(text=".gm int32_t x[64]", inputs={"x": actual}, expect={"x": expected})
        return run, ascsim.diff(actual, expected), ascsim.diff(actual, actual)

    before, later = [(str(each), each.to_json()) for each in reports()], reports()
    actual[:] = expected[:] = 7
    assert [(str(each), each.to_json()) for each in later] == before


def test_a_recorder_copies_the_data_of_a_place_with_variable_bounds(tmp_path):
    k, data = ascsim.Recorder(), np.arange(8, dtype=np.int32)
    x = k.gm("x", data)
    count = k.var("count", "int32", 8)
    k.expect(x[0:count], data)
    with pytest.raises(ascsim.AssemblyError, match="float32, not int32_t"):
        k.expect(x[0:count], data.astype(np.float32))
    data[:] = 0
    k.save(tmp_path / "k.asm")
    assert k.run().ok and ascsim.run(tmp_path / "k.asm").ok
    k.expect(x[0:count], data[:4])
    assert [finding.code for finding in k.run().findings] == ["file"]


@pytest.mark.parametrize(
    ("dtype", "numbers"),
    [
        ("uint64_t", [2**64 - 1, 1]),
        ("uint64_t", [2**63 + 1, np.int8(1)]),
        ("int64_t", [2**53 + 1, 1.0]),
        ("int64_t", [np.uint64(2**53 + 1), -(2**63)]),
        ("double", [2**70, 0.5]),
    ],
)
def test_lists_of_large_integers_are_exact(dtype, numbers):
    exact = [each.item() if isinstance(each, np.generic) else each for each in numbers]
    assert loaded(f"{dtype} x[2]", numbers) == recorded(numbers, dtype=dtype) == exact
    assert loaded(f"{dtype} x[1, 2]", [numbers]) == [exact]


@pytest.mark.parametrize(
    ("dtype", "numbers"),
    [
        ("int64_t", [2**63, 1]),
        ("int64_t", [2.0**63, 1.0]),
        ("uint64_t", [2**64, 1]),
        ("uint64_t", [2**63 + 1, -1]),
        ("int64_t", [2**53 + 1, 0.5]),
        ("double", [10**5000, 1]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_lists_that_do_not_fit_are_refused(dtype, numbers):
    for attempt in (lambda: loaded(f"{dtype} x[2]", numbers), lambda: recorded(numbers, dtype=dtype)):
        with pytest.raises(ascsim.AssemblyError, match=r"error\[range\]"):
            attempt()


def test_lists_that_differ_in_their_last_bit_differ():
    odd, even = [2**63 + 1, 1], [2**63, 1]
    assert ascsim.diff(odd, even).mismatched == ascsim.diff(np.array(odd, np.uint64), even).mismatched == 1
    assert ascsim.diff(odd, np.array(odd, np.uint64)).ok and ascsim.diff([1, 2], [1.0, 2.0]).ok
    assert ascsim.diff([2**53 + 1], [2.0**53]).mismatched == ascsim.diff(odd, [1, 1]).mismatched == 1
    assert ascsim.diff(GRID.tobytes(), GRID.tolist(), dtype="int32").ok
    for expected, ok in ((odd, True), (even, False)):
        assert ascsim.run(text=".gm uint64_t x[2]", inputs={"x": odd}, expect={"x": expected}).ok == ok


@pytest.mark.parametrize("values", [GRID, GRID.T, GRID[::-1, ::2], GRID.astype(">i4")])
def test_a_typed_memoryview_is_its_elements(values):
    view, declaration = memoryview(values), f"int32_t x{list(values.shape)}"
    assert loaded(declaration, view) == recorded(view) == values.tolist()
    assert ascsim.run(text=f".gm {declaration}", inputs={"x": values}, expect={"x": view}).ok
    assert ascsim.diff(view, values).ok and ascsim.diff(view, values + 1).mismatched == values.size


def test_a_memoryview_of_bytes_is_raw():
    view = memoryview(b"\1x\0x\2x\0x")[::2]
    assert loaded("int16_t x[2]", view) == recorded(view, dtype="int16", shape=2) == [1, 2]
    assert ascsim.diff(view, np.int16([1, 2])).ok


def test_a_memoryview_of_something_else_is_refused():
    released = memoryview(bytes(8))
    released.release()
    for view in (memoryview(array.array("f", [1, 2])), memoryview(np.zeros(2, "i2,i2")), released):
        with pytest.raises(ascsim.AssemblyError, match=r"error\[file\]"):
            loaded("int32_t x[2]", view)
        with pytest.raises(ascsim.AssemblyError, match=r"error\[file\]"):
            ascsim.diff(view, np.int32([1, 2]))
