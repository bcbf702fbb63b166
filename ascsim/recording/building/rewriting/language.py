"""Rewrites what the vendor's compiler adds to C++ itself, whichever API a source uses."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from asc_isa.products import QUALIFIERS
from ascsim.recording.building.declarations import Declarations
from ascsim.recording.building.rewriting import casts, constants, dynamic_arrays, kernels, registers, scalars
from ascsim.recording.building.rewriting.arrays import ArrayPlacer
from ascsim.recording.building.rewriting.functions import (
    DEVICE_CODE,
    MARKS_WITH_ARGUMENTS,
    device_functions,
    positions_inside,
)
from ascsim.recording.building.rewriting.types import Types
from ascsim.recording.building.tokens import Tokens


class KernelPlan(NamedTuple):
    """What becomes of a source's kernels."""

    cores: Mapping[tuple[str, int], str]  # a `Cores` in C++ for each, by its name and where its body begins
    maker: str = "kernel"  # the function that takes each one's body


def rewrite(tokens: Tokens, declarations: Declarations, plan: KernelPlan) -> None:
    """Raises a `Fault` for an on-chip array that cannot be placed."""
    functions, types = device_functions(tokens), Types(tokens)
    on_device = positions_inside(tokens, functions)
    _erase_extensions(tokens)
    placer = ArrayPlacer(tokens, types)
    placer.place_all()
    dynamic_arrays.wrap_uses(tokens, placer.dynamic_globals, on_device)
    casts.rewrite_casts(tokens, types, on_device)
    constants.place_constant_tables(tokens, on_device)
    scalars.mark_stores_to_bit_fields(tokens)
    scalars.use_device_printf(tokens, on_device)
    registers.name_registers(tokens, declarations.register_results)
    registers.mark_vector_functions(tokens, functions, declarations.counts_passes)
    for at, word in enumerate(tokens.words):
        if word == "constexpr" and tokens[at - 1] == "if" and "on_cube_core" in tokens.bracketed(at + 1):
            tokens.erase(at, at)  # one copy of the code serves both kinds of core
        elif word.startswith("asc_") and word in declarations.names and tokens[at + 1] == "<":
            tokens.erase(at + 1, tokens.closing_angle(at + 1) or at)  # the operands tell the type
    for function in functions:
        if function.is_kernel:
            kernels.wrap_kernel(tokens, function, plan.cores[function.name, function.body], plan.maker)
    kernels.rewrite_launches(tokens)


def _erase_extensions(tokens: Tokens) -> None:
    for at in tokens.where(*QUALIFIERS.values(), *DEVICE_CODE, *kernels.CORE_MARKS, kernels.WORKSPACE_MARK):
        tokens.erase(at, at)
    for at in tokens.where(*MARKS_WITH_ARGUMENTS):
        tokens.erase(at, tokens.closing.get(at + 1, at))
    for at in tokens.where("aicore"):
        bracket = tokens.enclosing[at]
        if tokens[bracket] == "[" and set(tokens.bracketed(bracket)) <= {"host", ",", "aicore"}:
            tokens.erase(bracket, tokens.closing[bracket])
