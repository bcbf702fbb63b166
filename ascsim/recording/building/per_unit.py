"""Sources that ask with `__DAV_CUBE__` and `__DAV_VEC__` which kind of core they are compiled for.

As the vendor's compiler does, we compile them once for each kind. Both copies go into one program, so the symbols of
the cube cores' copy get other names; `include/ascsim/twins.h` joins each kernel to its twin.
"""

from __future__ import annotations

import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from asc_isa.faults import Code, Fault
from asc_isa.products import Unit
from ascsim.recording.building.processes import output_of
from ascsim.recording.building.rewriting.functions import device_functions, idle_kernels, units_of_kernels
from ascsim.recording.building.tokens import Tokens
from ascsim.recording.building.toolchain import INCLUDE, CompileError

_WORDS = {Unit.CUBE: "CUBE", Unit.VECTOR: "VEC"}
ASKS_FOR_KIND = re.compile(
    r"\b__DAV_(\w+_)?(CUBE|VEC)__\b"
    # The C++ API's, as a constant:
    r"|(\bconstexpr\b[^;{}]*|\bstatic_assert\b[^;{}]*|(\w|\btemplate\s+)<[^;{}()<>]*\(?)\bg_coreType\b"
)


def chosen_kinds(flags: Sequence[str]) -> set[Unit]:
    """`-D__DAV_VEC__` and `-D__DAV_CUBE__` stand for the vendor's flag that says which cores a source is for."""
    return {unit for unit, word in _WORDS.items() if any(re.match(rf"-D__DAV_{word}__\b", flag) for flag in flags)}


def without_kinds(flags: Sequence[str]) -> list[str]:
    return [flag for flag in flags if not chosen_kinds([flag])]


def flags_for(unit: Unit, core: int) -> list[str]:
    header = str(INCLUDE / "ascsim" / "twins.h")
    return [f"-D__DAV_{_WORDS[unit]}__", f"-D__DAV_C{core}_{_WORDS[unit]}__", "-include", header]


def units_of_twins(vector: Tokens, cube: Tokens, units: Mapping[str, Unit]) -> dict[str, set[Unit]]:
    """A kernel runs on each kind of core for which that kind's copy has work."""
    for_vector, for_cube = units_of_kernels(vector, units), units_of_kernels(cube, units)
    for name in idle_kernels(vector) - idle_kernels(cube):
        for_cube[name] = {Unit.CUBE}  # even if it has only scalar work
    for name in (_own_work(vector, cube) & _own_work(cube, vector)) - idle_kernels(vector) - idle_kernels(cube):
        for_vector[name], for_cube[name] = {Unit.VECTOR}, {Unit.CUBE}
    return {
        name: (used & {Unit.VECTOR}) | (for_cube.get(name, set()) & {Unit.CUBE}) for name, used in for_vector.items()
    }


def _own_work(source: Tokens, twin: Tokens) -> set[str]:
    """Returns the kernels whose body has an assignment to an element that the twin's lacks."""

    def assignments(tokens: Tokens) -> set[tuple[str, str]]:
        kernels = [each for each in device_functions(tokens) if each.is_kernel]
        statements = (
            (each.name, text) for each in kernels for text in " ".join(tokens.bracketed(each.body)).split(";")
        )
        return {(name, text) for name, text in statements if "] =" in text}

    return {name for name, _ in assignments(source) - assignments(twin)}


def rename_symbols(objects: Sequence[Path], scratch: Path) -> None:
    """Of the cube cores' copies. They still find each other's."""
    if not objects:
        return
    renamed = {symbol: f"{symbol}.cube" for symbol in _symbols(objects, "--defined-only")}
    # The copy's static initialisers run too. Those of googletest would register each test a second time.
    for symbol in _symbols(objects, "--undefined-only"):
        if "MakeAndRegisterTestInfo" in symbol:
            renamed[symbol] = "ascsim_skip_test"
    names = scratch / "symbols"
    names.write_text("".join(f"{old} {new}\n" for old, new in renamed.items()))
    for path in objects:
        binutils("objcopy", f"--redefine-syms={names}", str(path))


def _symbols(objects: Sequence[Path], which: str) -> set[str]:
    listing = binutils("nm", which, "--format=posix", *map(str, objects))
    return {line.split()[0] for line in listing.splitlines() if not line.endswith(":") and line.strip()}


def binutils(tool: str, *arguments: str) -> str:
    if not shutil.which(tool):
        raise Fault(Code.FILE, f"this build needs `{tool}`", help="install binutils")
    status, output, complaints = output_of([tool, *arguments], "")
    if status:
        raise CompileError(complaints)
    return output
