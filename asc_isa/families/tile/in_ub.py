"""Forms and kinds of rule that the instructions which rearrange tiles in UB share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from asc_isa.dtypes import I16, I32, U16, U32
from asc_isa.families.tile.checks import has_layout
from asc_isa.families.tile.lanes import on_each
from asc_isa.faults import Code
from asc_isa.instruction import Call, Form, Types
from asc_isa.params import Param, tile
from asc_isa.rules import Breach, Rule

INDEX_16, INDEX_32 = (I16, U16), (I32, U32)


def tiles(names: str, **details: Any) -> tuple[Param, ...]:
    return tuple(tile(name, **details) for name in names.split())


def by_product(params: Iterable[Param], on_a2: Types, on_950: Types, tag: str = "", *rules: Rule) -> list[Form]:
    """One list of parameters with each product's table of types."""
    return on_each(tuple(params), on_a2, on_950, a2=rules, a950=rules, tag=tag)


def row_major(names: str) -> tuple[Rule, ...]:
    return tuple(has_layout(name, "ND") for name in names.split())


def valid_is(name: str, what: str, wanted: Callable[[Call], tuple[int, int]]) -> Rule:
    def check(call: Call) -> Breach | None:
        found, shape = list(call[name].valid), list(wanted(call))
        return None if found == shape else Breach(name, f"found {found}", f"give it valid={shape}")

    return Rule(Code.CONSTRAINT, f"the valid region of `{name}` must be {what}", check)


def same_valid(model: str, names: str) -> tuple[Rule, ...]:
    return tuple(valid_is(name, f"that of `{model}`", lambda call: call[model].valid) for name in names.split())


def same_rows(model: str, names: str) -> tuple[Rule, ...]:
    def of(name: str) -> Rule:
        return valid_is(name, f"as high as that of `{model}`", lambda c: (c[model].valid[0], c[name].valid[1]))

    return tuple(map(of, names.split()))


def requires(name: str, text: str, holds: Callable[[Call], object], code: Code = Code.CONSTRAINT) -> Rule:
    """A rule on the tile `name`, whose geometry a finding shows."""

    def check(call: Call) -> Breach | None:
        held = call[name]
        if holds(call):
            return None
        shape = list(held.conv.shape) if held.conv else f"[{held.rows}, {held.cols}] valid={list(held.valid)}"
        return Breach(name, f"found {held.dtype} {shape} layout={held.layout}")

    return Rule(code, text, check)


def one_row(names: str) -> tuple[Rule, ...]:
    def of(name: str) -> Rule:
        return requires(name, f"`{name}` must have one row", lambda call: call[name].rows == 1)

    return tuple(map(of, names.split()))
