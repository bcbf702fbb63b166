"""Runs each overload of the copies, the scalar unit and the system calls once."""

import pytest
from harness import run_silently

from asc_isa import registry
from asc_isa.dtypes import VOID
from asc_isa.enums import ConfigType, EnumType
from asc_isa.families.system.control import CONTROL_AT_LAUNCH, SET_CTRL
from asc_isa.families.system.core import TRAP
from asc_isa.params import PointerType

INSTRUCTIONS = [
    instruction
    for name in ("move", "scalar", "system")
    for instruction in registry.family(name)
    if instruction.callable_by_name and not instruction.refused and not instruction.name.startswith("asc_dump")
    if instruction is not TRAP
]


def operand(overload, param, name, lines):
    type_ = param.type
    if isinstance(type_, PointerType):
        lines.append(f".{str(type_.space).lower()} uint8_t {name}[1024] = 0")
        return name if type_.dtype is VOID else f"({type_.dtype}*){name}"
    if isinstance(type_, EnumType):
        return f"{type_}::{next(iter(type_.values))}"
    if isinstance(type_, ConfigType):
        return "{config=0}"
    if overload.instruction is SET_CTRL:
        return str(CONTROL_AT_LAUNCH)
    value = {"size": 32, "len_burst": 32, "n_burst": 1}.get(param.name, param.low or 0)
    return f"({type_}){value}"


@pytest.mark.parametrize("instruction", INSTRUCTIONS, ids=str)
def test_runs(instruction):
    for overload in instruction.overloads():
        if not overload.refused:
            lines = []
            operands = [operand(overload, param, f"p{n}", lines) for n, param in enumerate(overload.params)]
            lines += [f"{overload.name}({', '.join(operands)})", "asc_set_atomic_none"]
            run_silently("\n".join(lines), str(overload.products[-1]))
