"""Derives a builtin from the instruction that takes the same operands, which is how most of them are declared."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from asc_isa.builtins.mapping import Builtin, BuiltinCall, Issued, Lowering, Typed, issued
from asc_isa.builtins.reg import tags
from asc_isa.dtypes import I64, U64, UNSIGNED_OF_SIZE, DType
from asc_isa.enums import EnumType
from asc_isa.faults import not_simulated
from asc_isa.instruction import Form, Instruction, Types
from asc_isa.params import Default, Param, T
from asc_isa.products import ONLY_950, Pipe

MODE = Param("mode", tags.MODE, default="MODE_ZEROING")
POST = Param("post", tags.POST)


def register_builtin(name: str, summary: str, forms: Iterable[Form], lower: Lowering, **details: Any) -> Builtin:
    return Builtin(name, summary, forms, lower, pipe=Pipe.V, products=ONLY_950, **details)


class Choice(NamedTuple):
    """A tag whose members each stand for a part of the instruction's name."""

    param: Param
    infixes: Mapping[str, str]

    def of(self, call: BuiltinCall) -> str:
        return self.infixes[call.require(self.param.name, *self.infixes)]


def choice(name: str, tag: EnumType, *infixes: str, default: Any = Default.REQUIRED) -> Choice:
    """`infixes` go with the tag's members, in order."""
    return Choice(Param(name, tag, default=default), dict(zip(tag.values, infixes, strict=True)))


def merges(call: BuiltinCall, *, is_modelled: bool) -> bool:
    """On the 950 the compiler makes the same instruction of `MODE_UNKNOWN` as of `MODE_ZEROING`."""
    if MODE.name not in call or call.value(MODE.name) != "MODE_MERGING":
        return False
    if not is_modelled:
        way_out = "use `MODE_ZEROING`, and merge the result with `vsel`"
        raise not_simulated(f"`{call.overload.name}` with `MODE_MERGING`", help=way_out)
    return True


def types_of(instruction: Instruction, form: Form) -> Types:
    return instruction.types if form.types is None else form.types


def operands_as(call: BuiltinCall, dtype: DType, names: Iterable[str]) -> list[Any]:
    """Returns these operands, with the bits of those of type T taken for `dtype`."""
    declared = {param.name: param.type for param in call.overload.form.params}

    def operand(name: str) -> Any:
        if dtype is not call.dtype and declared[name] is T:
            return Typed(dtype, call.value(name))
        if dtype is not call.dtype and getattr(declared[name], "dtype", None) is T:
            return call[name].cast(dtype)
        return call[name]

    return [operand(name) for name in names]


def integer_like(dtype: DType) -> DType:
    """Returns the type that stands in for one whose bits are only moved. Few instructions take `uint64_t`."""
    return I64 if dtype is U64 else UNSIGNED_OF_SIZE[dtype.size]


def twin(
    name: str,
    instruction: Instruction,
    *more: Param | Choice,
    form: Form | None = None,
    infix: str = "",
    order: str = "",
    types: Types | None = None,
) -> Builtin:
    """Returns the builtin that takes the operands of the instruction's first form, or of `form`, and then `more`.

    `order` names the operands, where the builtin has another order. `types` are the builtin's, where it has others;
    one that the instruction lacks goes as an integer, so that is only for instructions that move bits.
    """
    form = form or instruction.forms[0]
    params = {param.name: param for param in form.params if not param.option}
    options = {param.name: param for param in form.params if param.option}
    own_types, choices = types_of(instruction, form), [each for each in more if isinstance(each, Choice)]
    target = (instruction.name + infix, form.suffix)

    def lower(call: BuiltinCall) -> Issued:
        if POST.name in call:
            call.require(POST.name, "POST_UPDATE")
        operands = [call[name] for name in params]
        given = call.overload.types
        if given and given not in own_types and call.dtype not in own_types:
            operands = operands_as(call, integer_like(call.dtype), params)
        chosen: dict[str, Any] = {param.name: call[param.name] for param in passes}
        if merges(call, is_modelled="merging" in options):
            chosen["merging"] = True
        return issued("".join(each.of(call) for each in choices).join(target), *operands, **chosen)

    passes = [param for param in options.values() if param.default is Default.LOOP_PASSES]
    ordered = [params[name] for name in order.split() or params]
    tagged = [each.param if isinstance(each, Choice) else each for each in more]
    forms = [Form((*ordered, *tagged, *passes), returns=form.returns)]
    return register_builtin(name, instruction.summary, forms, lower, types=types or own_types)
