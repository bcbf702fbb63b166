"""Pipes, queues, tensors, synchronisation between cores and the other calls that are no family of their own."""

from pathlib import Path

import numpy as np
import pytest
from device_logs import record

import ascsim
from asc_isa.products import Product
from ascsim.recording.building.build import Sources, build
from ascsim.recording.building.toolchain import CompileError
from ascsim.recording.record import Run, record_built

SOURCE = Path(__file__).parent / "kernels" / "framework.asc"
IN = np.arange(1, 257)


class Program:
    def __init__(self, product, folder):
        self.is_950 = product is Product.A950
        self.trace, self._printed = folder / "t.asm", folder / "printed"
        self._built = build(Sources([str(SOURCE)]), product, folder)

    def findings(self, kernel, n=0):
        with self._printed.open("w") as printed:
            recording = record_built(self._built, self.trace, Run([kernel, str(n)], stdout=printed.fileno()))
        return {(finding.severity, finding.code, finding.source.line) for finding in recording.findings}

    def printed(self, kernel, n=0):
        assert not self.findings(kernel, n)
        return self._printed.read_text().splitlines()

    def out(self, kernel, n=0):
        return list(map(int, self.printed(kernel, n)[-1].split()))


@pytest.fixture(scope="module", params=[Product.A2, Product.A950], ids=str)
def program(request, compiler, tmp_path_factory):
    return Program(request.param, tmp_path_factory.mktemp("framework"))


def line_of(label):
    return next(at for at, text in enumerate(SOURCE.read_text().splitlines(), 1) if text.endswith(f"// {label}"))


def test_a_queue_has_named_buffers_behind_the_arrays_and_orders_their_users(program):
    assert program.out("queues") == list(IN + 1)
    text = program.trace.read_text()
    for name, address in (("inputs_0", 32), ("inputs_1", 288), ("outputs", 544)):
        assert f".ub int32_t {name}[64] @ {address:#x}" in text
    assert ("asc_lock PIPE_V, 2" in text, "wait_flag PIPE_V, PIPE_MTE2, EVENT_ID1" in text) == (
        program.is_950,
        not program.is_950,
    )


def test_deep_queues_queues_in_place_and_queues_through_ub(program):
    assert program.out("other_queues") == [*IN[64:128] + 1, *IN[:64] + 1, *IN[128:]]


def test_memory_that_pools_and_a_reset_hand_out_again_is_no_overrun(program):
    assert program.out("reuse") == list(IN + 1)


def test_the_stack_buffer_and_spm(program):
    assert program.out("spills") == [*IN[8:16], *[7] * 245, 0, 0, 0]


def test_elements_sizes_layouts_and_dump_points(program, tmp_path):
    index_of_5_3 = 5 % 2 * 1 + 5 // 2 * 8 + 3 * 2
    assert program.out("tensors")[:7] == [0x4341, 5 + 6, 16 - 4, 8 * (16 - 9), 64, 3 * 8, index_of_5_3]
    assert " words[16] @ 0x0" in program.trace.read_text()
    (tmp_path / "device.log").write_text(record(6, [9, 10, 12], dtype="int32", position="GM"))
    (finding,) = ascsim.run(program.trace, against=tmp_path / "device.log").findings
    assert (finding.code, finding.source.line) == ("mismatch", line_of("dump"))


@pytest.mark.parametrize(
    ("n", "digits"),
    [(0, {0: 4321}), (1, {0: 4321}), (2, {0: 4321}), (3, {8: 41, 16: 41}), (4, {0: 21})],
    ids=["hard", "soft", "IBSet", "GroupBarrier", "flags"],
)
def test_cores_take_turns(program, n, digits):
    assert {at: value for at, value in enumerate(program.out("turns", n)) if value} == digits


def test_blocks_go_in_the_order_of_their_numbers(program):
    assert program.out("in_order")[0] == 123123


def test_atomics(program):
    first, second = IN[:8], IN[8:16]
    assert program.out("atomics")[:35] == [*first + second, *second, *second, *first, 10, 10, 10]


def test_scalar_helpers(program):
    bits, numbers, state, codes, _ = program.printed("numbers")
    assert bits.split() == ["60", "3", "-1", "56", "59"]
    assert list(map(float, numbers.split())) == [1000 // 7, -3, 258, np.finfo(np.float16).min]
    assert state.split() == ["1", "0" if program.is_950 else "1", "6", "41"]
    # From the format's definition: its ends, its one infinity for each sign, and no two codes alike.
    values = [float.fromhex(word) for word in codes.split()]
    assert [values[code] for code in (0x01, 0x08, 0x09, 0x6E, 0x6F, 0x88)] == [2**-22, 1, 1.125, 2**15, np.inf, -1]
    assert np.isnan(values[0x80]) and len(set(values)) == 256


@pytest.mark.parametrize(
    ("n", "wanted"),
    [
        (1, [("error", "deadlock", "allocate")]),
        (2, [("warning", "constraint", "add"), ("error", "race", "copy in")]),
        (3, [("error", "out-of-bounds", "add")]),
        (4, [("warning", "alignment", "copy out")]),
    ],
    ids=["never freed", "used after free", "overrun", "dropped tail"],
)
def test_a_mistake_in_a_pipeline(program, n, wanted):
    assert program.findings("queues", n) == {(severity, code, line_of(label)) for severity, code, label in wanted}


def test_a_second_free_does_harm_only_with_events(program):
    assert program.findings("queues", 5) == {("warning" if program.is_950 else "error", "constraint", line_of("free"))}


def test_a_workspace_that_is_not_zero(program):
    assert program.findings("turns", 5) == {("warning", "constraint", line_of("dirty workspace"))}


FAULTS = {
    "empty": "error constraint",
    "full": "error constraint",
    "foreign": "error constraint",
    "no memory": "error constraint",
    "event ids": "error limit",
    "buffers": "error limit",
    "past UB": "error out-of-bounds",
    "past the pool": "error out-of-bounds",
    "pool's buffers": "error limit",
    "long tensor": "warning out-of-bounds",
    "no size": "warning undefined",
    "raw overrun": "error out-of-bounds",
    "assertion": "error constraint",
    "never set": "error deadlock",
}


@pytest.mark.parametrize(("n", "label"), list(enumerate(FAULTS)), ids=list(FAULTS))
def test_a_broken_rule_is_found_at_its_line(program, n, label):
    assert program.findings("faulty", n) == {(*FAULTS[label].split(), line_of(label))}


def test_one_finding_lists_all_that_is_missing(compiler, tmp_path):
    (tmp_path / "k.asc").write_text("""
        #include "kernel_operator.h"
        #include "tensor_api/moon.h"
        #include "simt_api/moon.h"
        using namespace AscendC;
        __global__ __vector__ void k(GM_ADDR x) {
            AscendC::Hccl<> hccl;
            GetHcclContext(x);
            my_typo(x);
        }""")
    with pytest.raises(CompileError) as error:
        build(Sources([str(tmp_path / "k.asc")]), Product.A2, tmp_path)
    listed = error.value.missing.message.split("`")[1::2]
    assert {"tensor_api/moon.h", "simt_api/moon.h", "AscendC::Hccl", "GetHcclContext"} == set(listed)
