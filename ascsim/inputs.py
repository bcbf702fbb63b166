"""Takes the caller's data for a program's global buffers."""

from __future__ import annotations

import mmap
from collections.abc import Mapping
from typing import Any

import numpy as np

from asc_isa.faults import Fault
from ascsim.result import global_buffer
from ascsim.tensors import contents_of
from ascsim.traces import refuse_errors
from assembler.program import Program
from assembler.values.data import Contents
from interpreter.run.scheduler import Machine


def contents_by_name(program: Program, values: Mapping[str, Any], allow_gaps: bool = False) -> dict[str, Contents]:
    """Returns the caller's data for global buffers, by name. Data that cannot be used is reported to the program."""
    contents = {}
    for name, value in values.items():
        try:
            buffer = global_buffer(program, name)
            given = contents_of(value, name, buffer.dtype, buffer.count)
            contents[name] = given if allow_gaps else given.whole()
        except Fault as fault:
            program.report.add(fault, 0)
    return contents


def prepare(program: Program, inputs: Mapping[str, Any], checks: bool = True) -> Machine:
    """Returns a machine that is ready to run the program, or raises `AssemblyError`."""
    refuse_errors(program)
    given = contents_by_name(program, inputs)
    refuse_errors(program)
    return Machine(program, {name: contents.stored for name, contents in given.items()}, checks)


def copy_borrowed_buffers(machine: Machine) -> None:
    """After a run, copies the global memory that is still a view of an input array or of a mapped file.

    The machine reads an input in place until the kernel writes to it, so each input is copied once at most.
    """
    for memory in machine.gm.stretches:
        if "data" not in vars(memory) or memory.data.flags.writeable:  # never touched, or the machine's own
            continue
        owner = _owner(memory.data)
        is_input = any(np.may_share_memory(memory.data, stored) for stored in machine.inputs.values())
        if isinstance(owner, mmap.mmap) or (is_input and not isinstance(owner, bytes)):
            memory.make_writable()
            memory.data.flags.writeable = False  # so that `result[name]` hands out copies, as for any input


class MemoryLease:
    """Frees a machine's global memory when the result that holds this is dropped.

    A machine refers to itself, so its tensors would wait for the garbage collector, and pile up over many runs.
    """

    def __init__(self, machine: Machine) -> None:
        self._stretches = machine.gm.stretches

    def __del__(self) -> None:
        for memory in self._stretches:
            vars(memory).clear()


def _owner(view: Any) -> Any:
    """Returns the object that holds the bytes of an array or a memoryview."""
    if isinstance(view, memoryview):
        return _owner(view.obj)
    return _owner(view.base) if isinstance(view, np.ndarray) and view.base is not None else view
