"""Takes the caller's data for a program's global buffers."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from asc_isa.faults import Fault
from ascsim.result import global_buffer
from ascsim.tensors import contents_of
from ascsim.traces import refuse_errors
from assembler.program import Program
from assembler.values.data import Contents
from interpreter.run.scheduler import Machine


def contents_by_name(program: Program, values: Mapping[str, Any], allow_gaps: bool = False) -> dict[str, Contents]:
    """What the caller gave for global buffers. What is wrong with it goes to the program's report."""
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
    """A machine that is ready to run the program."""
    refuse_errors(program)
    given = contents_by_name(program, inputs)
    refuse_errors(program)
    return Machine(program, {name: contents.stored for name, contents in given.items()}, checks)
