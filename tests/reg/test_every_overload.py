"""Every overload runs, and computes on stacked passes what it computes on each."""

import numpy as np
import pytest

from asc_isa import registry
from asc_isa.dtypes import DType
from asc_isa.enums import EnumType
from asc_isa.faults import NOTE
from asc_isa.params import ADDRESS_REGISTER, MASK_REGISTER, UNALIGNED_REGISTER, PointerType, RegisterType
from ascsim.traces import open_program
from interpreter.checks.undefined import listed
from interpreter.run.driver import run_through
from interpreter.run.scheduler import Machine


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
        if type_ is UNALIGNED_REGISTER:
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
            return "PAT_M3" if param.name == "pat_mode" else list(type_.values)[-1]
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
        if "storeunalign" in overload.name and "squeeze" not in overload.name:
            self.calls.append("asc_squeeze_with_status kept, kept, few")
        options = [
            f"index={[1] * param.type.length}" for param in overload.params if param.option and param.name == "index"
        ]
        if "merging" in overload.types_by_name and self.rng.random() < 0.5:
            options.append("merging=true")
        call = f"{overload.name} {', '.join([*given.values(), *options])}"
        if overload.returns and overload.form.same_as:
            call = f"{self.operand(overload, overload.meant.params[0])} = {call}"
        self.calls.append(call)

    def text(self):
        return "\n".join([".product 950", *self.declared.values(), "asc_init", *self.calls])


def _bytes_of(results, plan, passes=()):
    shapes = [region.shape for region in plan.writes] + [(1,)] * bool(plan.result)
    return [np.broadcast_to(result, passes + shape).copy() for result, shape in zip(listed(results), shapes)]


def _alike(a, b):
    """NumPy's vector and scalar loops may give different NaNs."""
    return a.tobytes() == b.tobytes() or (a.dtype.kind == "f" and np.array_equal(a, b, equal_nan=True))


def _assert_stacks(executed, rng):
    inputs = executed.inputs
    other = [np.frombuffer(rng.bytes(x.nbytes), x.dtype).reshape(x.shape) for x in inputs]
    all_lanes = [np.full_like(x, 0xFF) if _is_mask(x) else x for x in other]
    _assert_same_alone(executed, [inputs, other, all_lanes])
    for masks in (inputs, all_lanes):  # a batch does not copy a mask that is the same in every pass
        passes = [[mask if _is_mask(x) else x for x, mask in zip(each, masks)] for each in (inputs, other)]
        _assert_same_alone(executed, passes)


def _is_mask(values):
    return values.shape == (MASK_REGISTER.size,) and values.dtype == np.uint8


def _stacked(each):
    is_shared = _is_mask(each[0]) and all(values is each[0] for values in each)
    return np.broadcast_to(each[0], (len(each), MASK_REGISTER.size)) if is_shared else np.stack(each)


def _assert_same_alone(executed, passes):
    plan, stacked = executed.bound.plan, [_stacked(each) for each in zip(*passes)]
    compute = plan.compute or (lambda *reads: reads)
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


def _run_in_loop(writer, is_batched):
    text = writer.text()
    machine = Machine(open_program(None, text=text))
    assert not machine.report.errors, text
    (run_through if is_batched else Machine.run)(machine)
    memories = {str(key): memory.data.tobytes() for key, memory in machine.kernel_cores[0].memories.items()}
    return memories, [(finding.code, finding.line) for finding in machine.report.findings]


def _into_loop(writer, overload, loads):
    """Each pass loads the sources from another place, or none does, and stores what the call wrote."""

    def register(param):
        return "(vector_uint32_t)" * (param.type is not MASK_REGISTER) + f"{param.name}_{param.type}"

    data = [p for p in overload.meant.params if isinstance(p.type, RegisterType) and p.type is not UNALIGNED_REGISTER]
    writer.declare("sources", ".ub uint32_t sources[512] = random(2, 0, 0x100000000)")
    writer.declare("results", ".ub uint32_t results[2048] = 0")
    writer.declare("every", ".reg vector_bool every = 0xff")
    before = [f"asc_loadalign {register(p)}, sources + 64 * i" for p in data if loads and not p.written]
    after = [
        f"asc_storealign results + 512 * {n} + 64 * i, {register(p)}" + ", every" * (p.type is not MASK_REGISTER)
        for n, p in enumerate(p for p in data if p.written)
    ]
    writer.calls[-1:] = [".for i in 0..5", *before, writer.calls[-1], *after, ".end"]


@pytest.mark.parametrize("instruction", registry.family("reg"), ids=repr)
def test_every_instruction_gives_the_same_in_a_batch(instruction):
    rng = np.random.default_rng(7)
    overloads = [overload for overload in instruction.overloads() if not overload.refused]
    for overload in overloads[:: -(-len(overloads) // 3) or 1]:
        for loads in (False, True):
            writer = Writer(rng)
            writer.add(overload)
            _into_loop(writer, overload, loads)
            assert _run_in_loop(writer, True) == _run_in_loop(writer, False), writer.text()
