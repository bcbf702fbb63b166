"""Opens a trace and assembles it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from asc_isa.faults import ERROR, Code, Fault
from asc_isa.products import product_named
from ascsim.files import open_text
from ascsim.tensors import loader
from assembler.assemble import assemble
from assembler.lowering.builder import Options
from assembler.program import Program
from assembler.support.findings import Finding
from assembler.support.limits import Limits
from assembler.support.progress import TimeUp
from assembler.values.data import Loader

Trace = str | os.PathLike[str]
SOURCE_SUFFIXES = (".asc", ".cc", ".cce", ".cpp", ".cxx")


class AssemblyError(Exception):
    """The trace, or an input of its run, cannot be used. `findings` says why."""

    def __init__(self, findings: Sequence[Finding], product: str | None = None) -> None:
        super().__init__(list(findings), product)
        self.findings = list(findings)
        self.product = product

    def __str__(self) -> str:
        errors = [finding for finding in self.findings if finding.severity == ERROR]
        lines = [f"{finding}\n  help: {finding.help}" if finding.help else str(finding) for finding in errors[:10]]
        if len(errors) > 10:
            lines.append(f"and {len(errors) - 10} more")
        return "\n".join(lines)


def finding_of(fault: Fault, file: str) -> Finding:
    """Returns a finding about a file or an argument as a whole."""
    return Finding(fault.code, fault.severity, file, 0, fault.message, found=fault.found, help=fault.help)


def open_program(
    trace: Trace | None,
    text: str | None = None,
    product: str | int | None = None,
    given: Iterable[str] = (),
    limits: Limits | None = None,
    load: Loader | None = None,
) -> Program:
    """Assembles a trace. Its errors are in the program's report; `AssemblyError` means that it cannot be read.

    With `text`, `trace` gives only the name and the folder. `given` names the buffers that will get other data.
    `load` stands in for the data files.
    """
    if trace is None and text is None:
        raise TypeError("give the path of a trace, or its text as text=")
    name = "<trace>" if trace is None else os.fspath(trace)
    try:
        if text is None and "\n" in name:
            raise Fault(Code.FILE, "this looks like the text of a trace, not its path", help="pass it as text=")
        chosen = None if product is None else product_named(str(product))
        whole = open_text(Path(name)) if text is None else text.replace("\r\n", "\n")
        options = Options(load or loader(Path(name).parent), limits or Limits(), frozenset(given))
        with options.limits.in_force():
            program = assemble(whole, name, chosen, options)
        if text is None:
            _refuse_cpp_source(name, program)
        return program
    except Fault as fault:
        raise AssemblyError([finding_of(fault, name.partition("\n")[0])]) from None
    except TimeUp as late:
        raise AssemblyError([finding_of(late.fault("the trace was still being assembled"), name)]) from None


def _refuse_cpp_source(name: str, program: Program) -> None:
    """Gives one error in the place of one for each line. A trace may have any name, so the name alone does not tell."""
    is_cpp = name.lower().endswith(SOURCE_SUFFIXES) and any(map(program.source.mentions, ("#include", "__global__")))
    if is_cpp and any(each.code == Code.SYNTAX for each in program.report.findings):
        way_out = "`ascsim record` makes a trace of a program; Python's `ascsim.compile` runs a kernel with no `main`"
        raise Fault(Code.SYNTAX, "this is a C++ source, not a trace", help=way_out)


def refuse_errors(program: Program) -> None:
    if program.report.errors:
        raise AssemblyError(program.report.findings, str(program.product))
