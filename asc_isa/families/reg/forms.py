"""What the register instructions share."""

from collections.abc import Iterable
from typing import Any

from asc_isa.aliases import standing_for
from asc_isa.dtypes import (
    BF16,
    BOOL,
    E1M2,
    E2M1,
    E4M3,
    E5M2,
    E8M0,
    F16,
    F32,
    HIF8,
    I4,
    I8,
    I16,
    I32,
    U8,
    U16,
    U32,
    DType,
)
from asc_isa.faults import Code
from asc_isa.instruction import Call, Form, Instruction
from asc_isa.params import Element, Param, T, mask, option, vector
from asc_isa.products import ONLY_950, Pipe
from asc_isa.rules import Breach, Rule

FP8 = (E8M0, E5M2, E4M3, HIF8)
PACKED = (E2M1, E1M2, I4)
B8 = (I8, U8, *FP8, *PACKED)
B16 = (I16, U16, F16, BF16)
B32 = (I32, U32, F32)
EVERY_WIDTH = (*B8, *B16, *B32)
INTEGERS = (I8, U8, I16, U16, I32, U32)
FLOATS = (F16, F32)
NUMBERS = (*INTEGERS, F16, BF16, F32)
WIDTHS = {"_b8": 1, "_b16": 2, "_b32": 4}  # in bytes

ZEROING = "Lanes that `mask` disables become 0."
MERGING = "Lanes that `mask` disables become 0, or with `merging` keep what `dst` held."


def returning(form: Form, **changes: Any) -> Form:
    """Returns the alias that gives back the register which `form` takes first and only writes."""
    params = tuple(param for param in form.params[1:] if param.name != "merging")
    return standing_for(form, params)._replace(returns=form.params[0].type, **changes)


def and_returning(*forms: Form) -> list[Form]:
    return [*forms, *map(returning, forms)]


def register_instruction(
    name: str, summary: str, forms: Iterable[Form], *, also_returns: bool = False, **details: Any
) -> Instruction:
    """With `also_returns`, each form has an alias that returns its result."""
    forms = tuple(forms)
    if also_returns:
        details["aliases"] = [*map(returning, forms), *details.get("aliases", ())]
    return Instruction(name, summary, forms, pipe=Pipe.V, products=ONLY_950, **details)


def without(types: Iterable[DType], *left_out: DType) -> tuple[DType, ...]:
    return tuple(dtype for dtype in types if dtype not in left_out)


def dst(dtype: Element = T, name: str = "dst") -> Param:
    return vector(name, dtype, written=True)


def dst_mask(name: str = "dst") -> Param:
    return mask(name, written=True)


ONE_SOURCE = Form((dst(), vector("src"), mask()))
TWO_SOURCES = Form((dst(), vector("src0"), vector("src1"), mask()))
WITH_SCALAR = Form((dst(), vector("src"), Param("value", T), mask()))


def zeroing(name: str, summary: str, form: Form, types: Any, *notes: str, **details: Any) -> Instruction:
    """An instruction that works lane by lane under a mask."""
    return register_instruction(name, summary, [form], types=types, notes=[ZEROING, *notes], **details)


def with_merging(form: Form) -> Form:
    """Adds the mode that only the compiler's builtins reach."""
    return form._replace(params=(*form.params, option("merging", BOOL, False)))


def lanewise(name: str, summary: str, form: Form, types: Any, *notes: str, **details: Any) -> Instruction:
    """An instruction whose mask chooses lanes of `dst`, so that the others can be left as they are."""
    details.setdefault("also_returns", name.startswith("asc_"))
    return register_instruction(name, summary, [with_merging(form)], types=types, notes=[MERGING, *notes], **details)


def always_merging(form: Form) -> Form:
    """Returns the `_merge` alias of a form, which has no `merging` yet."""
    return standing_for(with_merging(form), form.params, merging=True)._replace(suffix="_merge")


def distinct(one: str, other: str) -> Rule:
    def check(call: Call) -> Breach | None:
        if call[one].buffer is call[other].buffer:
            return Breach(other, f"both are `{call[one].buffer.name}`", "declare another register")
        return None

    return Rule(Code.OVERLAP, f"`{one}` and `{other}` must be different registers", check)
