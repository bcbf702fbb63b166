"""Makes aliases: the forms that later releases of the C API have put beside an instruction's own.

The assembler turns a call of an alias into one of the form that it stands for, so rules and meanings know only that.
An alias keeps that form's names for the operands that they share.
"""

from __future__ import annotations

from typing import Any

from asc_isa.enums import EnumType
from asc_isa.instruction import Computed, Form, SameAs
from asc_isa.params import Param


def standing_for(form: Form, params: tuple[Param, ...], **operands: Any) -> Form:
    """Returns a form with other parameters. `operands` are the constants, or `Computed`, that `form` gets besides."""
    return form._replace(params=params, same_as=SameAs(form, operands))


def with_enums(form: Form, **enums: EnumType) -> Form:
    """Returns the form with enumerations in place of these integers."""
    params = (Param(param.name, enums[param.name]) if param.name in enums else param for param in form.params)
    return standing_for(form, tuple(params))


def with_fields(form: Form, *fields: tuple[Param, int]) -> Form:
    """Returns a form that takes the fields of `form`'s one word as operands. Each comes with its lowest bit."""

    def word(*values: int) -> int:
        return sum(value << shift for value, (_, shift) in zip(values, fields))

    params = tuple(param for param, _ in fields)
    return standing_for(form, params, **{form.params[0].name: Computed(word, *(param.name for param in params))})
