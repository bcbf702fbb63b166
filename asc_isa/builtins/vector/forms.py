"""Builtins that take their operands from the repeat form of an instruction."""

from collections.abc import Iterable
from typing import Any

from asc_isa.builtins.mapping import Builtin, Lowering, same_as
from asc_isa.families.vector.forms import COUNT
from asc_isa.instruction import Form, Instruction
from asc_isa.params import Param, flag
from asc_isa.products import A2_A3, Pipe


def vector_builtin(name: str, summary: str, forms: Iterable[Form], lower: Lowering | None, **details: Any) -> Builtin:
    return Builtin(name, summary, forms, lower, **{"pipe": Pipe.V, "products": A2_A3, **details})


def repeat_forms(instruction: Instruction, *more: Param) -> list[Form]:
    """Returns the forms that have neither a count nor a barrier, each followed by `more` parameters."""
    return [
        Form(
            (*(param for param in form.params if not param.option), *more),
            returns=form.returns,
            types=form.types or instruction.types,
        )
        for form in instruction.forms
        if form.tag != COUNT and not form.sync
    ]


def like(name: str, instruction: Instruction, suffix: str = "", **details: Any) -> Builtin:
    """Returns a builtin that is this instruction's repeat form under another name."""
    lower = same_as(instruction.name + suffix)
    details.setdefault("products", instruction.products)
    return vector_builtin(name, instruction.summary, repeat_forms(instruction), lower, **details)


def with_stride_modes(name: str, instruction: Instruction) -> Builtin:
    """As `like`, but two flags may follow, with which older chips count strides in other units."""
    forms = (
        *repeat_forms(instruction),
        *repeat_forms(instruction, flag("repeat_stride_mode"), flag("stride_size_mode")),
    )
    lower = same_as(instruction.name, repeat_stride_mode=0, stride_size_mode=0)
    return vector_builtin(name, instruction.summary, forms, lower)
