from functools import partial

from asc_isa.families.system.dump import DUMP
from asc_isa.instruction import Call
from assembler.values.places import Selection
from interpreter.chip.core import Core
from interpreter.chip.dumps import Dumped
from interpreter.chip.signals import Signal
from interpreter.meanings import meaning
from interpreter.observe import directives
from interpreter.observe.place_view import access_to
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Action


@meaning(DUMP)
def dump(call: Call, context: CallContext) -> Signal | None:
    # The device writes no record for an empty dump.
    return Signal(partial(_bind, call)) if call["dump_size"] else None


def _bind(call: Call, core: Core) -> Action:
    machine, source = core.machine, call["input"]
    selection = Selection(source, call.dtype, range(call["dump_size"]))
    dumped = Dumped(source, call["desc"], shape=call["shape"])

    def act(line: int, shift: int) -> None:
        access = access_to(machine, core, selection)
        if access and (overrun := access.bounds_fault(access.base)):
            machine.report_fault(overrun, line)
        if machine.on_dump:
            directives.observe(core, *named(selection), machine.on_dump(core, line, dumped))

    return act


def named(selection: Selection) -> tuple[str, Selection]:
    """Counts from the start of the buffer where it can, so that findings give the indices that the kernel uses."""
    source, dtype, indices = selection
    buffer = source.buffer
    if buffer is None or buffer.dtype.size != dtype.size or (source.address - buffer.address) % dtype.size:
        return f"({source.space} at {source.address:#x})", selection
    first = (source.address - buffer.address) // dtype.size
    return buffer.name, Selection(source.plus(-first), dtype, range(first, first + len(indices)))
