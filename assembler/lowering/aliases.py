"""Turns the operands of an alias into those of the form that it stands for: see `asc_isa.aliases`."""

from __future__ import annotations

from collections.abc import Mapping

from asc_isa.dtypes import I64
from asc_isa.enums import EnumType
from asc_isa.instruction import Computed, Overload
from assembler.values.expr import Expr, apply, constant


def _as_number(expr: Expr) -> Expr:
    return apply(I64, expr.type.values.get, expr) if isinstance(expr.type, EnumType) else expr


def meant_operands(alias: Overload, given: Mapping[str, Expr]) -> dict[str, Expr]:
    """Returns the operands of `alias.meant`. Those that are given have their parameters' types."""
    assert alias.form.same_as
    supplied, operands = alias.form.same_as.operands, {}
    for param in alias.meant.params:
        value = supplied.get(param.name, param.default)
        if isinstance(value, Computed):
            operands[param.name] = apply(param.type, value.function, *(_as_number(given[n]) for n in value.names))
        elif param.name not in given:
            operands[param.name] = constant(param.type, value)
        else:
            operands[param.name] = (
                given[param.name] if isinstance(param.type, EnumType) else _as_number(given[param.name])
            )
    return operands
