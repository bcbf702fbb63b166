"""Makes many library calls in one launch of formula_calls.cpp, one on each block, without the compiler's own events."""

import struct
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

import ascsim
from ascsim.testing import assert_clean

PRODUCTS = ["a2", "950"]
LEAST, MOST, STACK, TOO_LITTLE = range(4)  # how much scratch space a call gets
OPERANDS = 10
BLOCK = 32
UNTOUCHED = 77  # what results and padding hold before the call


@dataclass
class Case:
    call: str
    dtype: type
    shape: tuple  # the rows and columns in UB, and those without padding
    operands: dict  # by their place in the kernel. The same array in two places is one buffer.
    wanted: dict = field(default_factory=dict)  # NaN where any value will do
    room: int = LEAST
    option: int = 0
    tolerance: float | None = None

    def __str__(self):
        return f"{self.call} of {self.dtype.__name__} {self.shape}, room {self.room}, option {self.option}"


def noise(shape, dtype, seed=0, scale=2):
    return np.random.default_rng([seed, *np.atleast_1d(shape)]).normal(0, scale, shape).astype(dtype)


def blank(shape, dtype):
    return np.full(shape, UNTOUCHED, dtype)


def whole_blocks(count, dtype):
    return count + -count % (BLOCK // np.dtype(dtype).itemsize)


def padded(values, shape, filler=np.nan):
    values = np.asarray(values)
    return np.pad(values, [(0, to - has) for to, has in zip(shape, values.shape)], constant_values=filler)


def in_turn(product, calls, variants):
    """Gives each call one of the variants, and on the other product the next. All pairs would take a minute."""
    first = PRODUCTS.index(product)
    return [(call, *variants[(first + at) % len(variants)]) for at, call in enumerate(calls)]


@cache
def program(product):
    return ascsim.compile(Path(__file__).with_name("formula_calls.cpp"), product, auto_sync=False)


def launch(product, cases):
    """Returns the recording, and where each operand of each case starts in its `memory`."""
    memory, records, places = bytearray(BLOCK), b"", []
    for case in cases:
        starts, sizes, known = [0] * OPERANDS, [0] * OPERANDS, {}
        for index, array in case.operands.items():
            sizes[index] = whole_blocks(array.nbytes, np.uint8)
            if id(array) not in known:
                known[id(array)] = len(memory)
                memory += array.tobytes().ljust(sizes[index], b"\0")
            starts[index] = known[id(array)]
        numbers = (case.dtype == np.float16, case.room, *case.shape, case.option, *starts, *sizes)
        records += struct.pack(f"32s{len(numbers)}I", case.call.encode(), *numbers)
        places.append(starts)
    arrays = np.frombuffer(records, np.uint8).copy(), np.frombuffer(memory, np.uint8).copy()
    return program(product).make_calls[len(cases)](*arrays), places


def check(product, cases):
    """Asserts that there is no finding, that the results are right, and that no other operand has changed."""
    cases = list(cases)
    result, places = launch(product, cases)
    assert_clean(result)
    memory, undefined = result["memory"], result.undefined("memory")
    for case, starts in zip(cases, places):
        tolerance = case.tolerance or (4e-3 if case.dtype == np.float16 else 2e-5)
        results = {starts[index] for index in case.wanted}
        for index, before in case.operands.items():
            if index not in case.wanted and starts[index] in results:
                continue
            span = slice(starts[index], starts[index] + before.nbytes)
            wanted = np.broadcast_to(case.wanted.get(index, before), before.shape).ravel().astype(np.float64)
            matters = ~np.isnan(wanted)
            got, label = memory[span].view(before.dtype)[matters], f"operand {index} of {case}"
            assert not undefined[span][:: before.itemsize][matters].any(), label
            np.testing.assert_allclose(got, wanted[matters], tolerance, tolerance / 4, err_msg=label)


def findings_of(product, *cases):
    """Returns each finding's severity, code and message, after checking that it is at the kernel's own line."""
    result, _ = launch(product, cases)
    assert all("formula_calls.cpp" in str(finding.source) for finding in result.findings)
    return [f"{finding.severity} {finding.code}: {finding.message}" for finding in result.findings]
