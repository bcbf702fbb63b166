"""Every overload runs, and computes on stacked passes what it computes on each."""

import numpy as np
import pytest

from asc_isa import registry
from asc_isa.dtypes import DType
from asc_isa.enums import EnumType
from asc_isa.faults import NOTE
from asc_isa.params import ADDRESS_REGISTER, LOAD_UNALIGN, MASK_REGISTER, STORE_UNALIGN, PointerType, RegisterType
from ascsim.traces import open_program
from interpreter.machine import Machine
from interpreter.taint import listed


class Writer:
    def __init__(self, rng):
        self.rng, self.declared, self.calls = rng, {}, []

    def declare(self, name, line):
        self.declared.setdefault(name, line)
        return name

    def operand(self, overload, param):
        type_ = param.type
        if isinstance(type_, PointerType):
            return f"({type_.dtype}*)" + self.declare("ub", ".ub uint8_t ub[2048] = random(1, 0, 256)")
        if type_ in (LOAD_UNALIGN, STORE_UNALIGN):
            name = f"tail{len(self.declared)}"
            return self.declare(name, f".reg {type_} {name}")
        if type_ is ADDRESS_REGISTER:
            return "(addr_reg)32"
        if isinstance(type_, RegisterType):
            data = f'hex("{self.rng.bytes(type_.size).hex()}")'
            if param.name == "index" or (param.name == "src1" and "shift" in overload.name):
                data = "iota(0, 32)" if "datablock" in overload.name else "iota(0)" if param.name == "index" else "3"
            name = f"{param.name}_{type_}"
            return self.declare(name, f".reg {type_} {name} = {data}")
        if isinstance(type_, EnumType):
            return "PAT_M3"
        assert isinstance(type_, DType)
        return f"({type_})({32 if param.name == 'offset' else 2})"

    def add(self, overload):
        given = {param.name: self.operand(overload, param) for param in overload.params if not param.option}
        if overload.name.startswith("asc_loadunalign") and "src0" in given:
            where = [given[name] for name in ("src0", "src1", "offset") if name in given]
            self.calls.append(f"asc_loadunalign_pre {', '.join(where)}")
        if "squeeze" in overload.name or "storeunalign" in overload.name:
            self.declare("few", ".reg vector_bool few = 0x11")
            self.declare("kept", ".reg vector_float kept = 1")
            self.calls += ["asc_clear_ar_spr", "asc_sync"]
        if "storeunalign" in overload.name:
            self.calls.append("asc_squeeze_with_status kept, kept, few")
        options = [f"index={[1] * param.type.length}" for param in overload.params if param.option]
        self.calls.append(f"{overload.name} {', '.join([*given.values(), *options])}")

    def text(self):
        return "\n".join([".product 950", *self.declared.values(), "asc_init", *self.calls])


def _bytes_of(results, plan, passes=()):
    shapes = [region.shape for region in plan.writes] + [(1,)] * bool(plan.result)
    return [np.broadcast_to(result, passes + shape).copy() for result, shape in zip(listed(results), shapes)]


def _alike(a, b):
    """NumPy's vector and scalar loops may give different NaNs."""
    return a.tobytes() == b.tobytes() or (a.dtype.kind == "f" and np.array_equal(a, b, equal_nan=True))


def _assert_stacks(executed, rng):
    plan, inputs = executed.bound.plan, executed.inputs
    compute = plan.compute or (lambda *reads: reads)
    other = [np.frombuffer(rng.bytes(x.nbytes), x.dtype).reshape(x.shape) for x in inputs]
    all_lanes = [
        np.full_like(x, 0xFF) if x.shape == (MASK_REGISTER.size,) and x.dtype == np.uint8 else x for x in other
    ]
    passes = [inputs, other, all_lanes]
    stacked = [np.stack(each) for each in zip(*passes)]
    with np.errstate(all="ignore"):
        together = _bytes_of(compute(*stacked), plan, (len(passes),))
        for number, alone in enumerate(passes):
            for expected, actual in zip(_bytes_of(compute(*alone), plan), together, strict=True):
                assert _alike(expected, actual[number]), executed.bound.statement.overload
        if plan.inspect:
            assert bool(plan.inspect(*stacked)) == any(plan.inspect(*alone) for alone in passes)


@pytest.mark.parametrize("instruction", registry.family("reg"), ids=repr)
def test_every_overload_runs_and_stacks(instruction):
    rng = np.random.default_rng(7)
    overloads = [overload for overload in instruction.overloads() if not overload.refused]
    writer = Writer(rng)
    for overload in overloads:
        writer.add(overload)
    machine, executed = Machine(open_program(None, text=writer.text())), []
    machine.watchers.append(executed.append)
    machine.run()
    assert not machine.stopped
    assert [finding for finding in machine.report.findings if finding.severity != NOTE] == []
    for each in executed:
        _assert_stacks(each, rng)
