"""Runs the host's statements: its copies and frees, and the ordering of its streams."""

from __future__ import annotations

from functools import partial

from asc_isa.dtypes import U8
from asc_isa.faults import WARNING, Code, Fault
from asc_isa.values import Buffer
from assembler.host_statements import Copy, Free, Ordering, RecordEvent, Set, Transfer, WaitEvent
from assembler.lowering.host import check_same_size
from assembler.program import HostStatement
from assembler.values.places import Selection
from interpreter.checks import streams
from interpreter.checks.undefined import CLEAN, taint_of
from interpreter.chip.core import Core
from interpreter.chip.state import MachineState
from interpreter.memory.access import Access
from interpreter.memory.cells import READ, WRITE
from interpreter.memory.in_flight import Task, TaskAccess
from interpreter.observe.directives import note_host_write, write_from_host
from interpreter.plans import regions
from interpreter.plans.effects import Action


def bind(core: Core, statement: HostStatement) -> Action:
    if isinstance(statement, Transfer):
        return partial(_transfer, core, statement)
    assert isinstance(statement, Ordering)
    return partial(_order, core, statement)


def _order(core: Core, statement: Ordering, line: int, shift: int) -> None:
    clocks, stream, event = core.machine.streams, *(each.evaluate(core.slots) for each in statement.exprs())
    if isinstance(statement, RecordEvent):
        clocks.record(event, stream)
    elif isinstance(statement, WaitEvent):
        clocks.wait(event, stream)
    elif event is not None:
        clocks.synchronize_event(event)
    elif stream is not None:
        clocks.synchronize_stream(stream)
    else:
        clocks.synchronize_device()


def _transfer(core: Core, statement: Transfer, line: int, shift: int) -> None:
    machine, selection = core.machine, statement.place.selection.evaluate(core.slots)
    task = streams.begin_task(machine, statement.stream.evaluate(core.slots), line)
    if isinstance(statement, Set):
        _checked_access(machine, task, selection, WRITE)
        data = statement.data.contents(core.slots, len(selection.indices))
        write_from_host(machine, core, selection, data.stored, line)
    elif isinstance(statement, Copy):
        source = statement.source.selection.evaluate(core.slots)
        check_same_size(selection, source)
        read = _checked_access(machine, task, source, READ)
        _copy(machine, _checked_access(machine, task, selection, WRITE), read, line)
    elif isinstance(statement, Free):
        _checked_access(machine, task, selection, streams.FREE)
        machine.streams.freed.setdefault(selection.holder.buffer, line)
    else:
        _checked_access(machine, task, selection, READ)


def _checked_access(machine: MachineState, task: Task, selection: Selection, kind: str) -> Access:
    """Returns the bytes of a place, in a row for each element, after checking the task's access to them."""
    holder, dtype, indices = selection
    start = holder.plus_bytes(indices.start * dtype.size)
    region = regions.strided(start, (len(indices), dtype.size), (indices.step * dtype.size, 1), U8)
    access = Access(region, machine.gm.of(start), writes=kind != READ)
    if region.footprint:
        if fault := access.bounds_fault(access.base):
            raise fault
        if kind == WRITE:
            _warn_if_given(machine, holder.buffer, task.line)
        streams.check_accesses(
            machine, access.memory, [TaskAccess(task, task.line, kind, region.footprint, access.base)]
        )
    return access


def _warn_if_given(machine: MachineState, buffer: Buffer | None, line: int) -> None:
    if buffer and buffer.name in machine.inputs:
        message = f"this line overwrites data that the run was given for `{buffer.name}`"
        way_out = "remove it if the lines below should see the given data, or give the data to the recorded program"
        machine.report_fault(Fault(Code.OVERWRITTEN_INPUT, message, help=way_out, severity=WARNING), line)


def _copy(machine: MachineState, target: Access, source: Access, line: int) -> None:
    if target.region.footprint is None:
        return
    if regions.share_bytes(target.region, source.region) and target.region.pointer != source.region.pointer:
        message, found = "the two sides of this copy overlap", "ACL does not say what that gives; ascsim reads first"
        way_out = "copy by way of another buffer"
        machine.report_fault(Fault(Code.OVERLAP, message, found=found, help=way_out, severity=WARNING), line)
    taint = taint_of(source, source.base, machine.causes, line) if machine.checks else CLEAN
    shape = target.region.shape
    target.memory.make_writable()
    target.write(target.base, source.read(source.base).reshape(shape))
    target.update_taint(target.base, *(None if part is None else part.reshape(shape) for part in taint))
    note_host_write(machine, target, line, source)
