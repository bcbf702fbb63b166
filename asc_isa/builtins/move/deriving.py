"""Derives the builtins of the copies from the instructions that they map onto, and unpacks their config words."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from asc_isa.builtins.mapping import Builtin, BuiltinCall, Issued, Lowering, Passed, issued, same_as
from asc_isa.dtypes import U8, U64, UNSIGNED_OF_SIZE, VOID, DType
from asc_isa.enums import ConfigType, EnumType
from asc_isa.faults import not_simulated
from asc_isa.instruction import Form, Instruction
from asc_isa.params import Param, PointerType
from asc_isa.products import Product

SID = Param("sid", U8)  # a stream id, for which the vendor's pages and code know only 0
UNKNOWN_FIELDS = "no source gives the fields of its config words"


def form_of(instruction: Instruction, product: Product, tag: str = "") -> Form:
    """Returns the instruction's first form with this tag for this product, without ranges, rules or options."""
    for form in instruction.forms:
        products = form.products or instruction.products
        if product in products and form.tag == tag:
            params = tuple(Param(param.name, param.type) for param in form.params if not param.option)
            return Form(params, products=products, types=form.types or instruction.types)
    raise LookupError(f"{instruction} has no such form for {product}")


def inserted(form: Form, *params: Param, before: str | None = None) -> Form:
    """Returns the form with more parameters, at its end unless they come before another."""
    at = [param.name for param in form.params].index(before) if before else len(form.params)
    return form._replace(params=(*form.params[:at], *params, *form.params[at:]))


def with_sid(form: Form) -> Form:
    return inserted(form, SID, before=form.params[2].name)


def with_numbers(form: Form) -> Form:
    """Returns the form with a byte in place of each enumeration."""
    return form._replace(params=tuple(p._replace(type=U8) if isinstance(p.type, EnumType) else p for p in form.params))


def untyped(form: Form) -> Form:
    """Returns the form with pointers to void, for a builtin whose name gives the size of its elements."""
    params = (
        p._replace(type=p.type._replace(dtype=VOID)) if isinstance(p.type, PointerType) else p for p in form.params
    )
    return form._replace(params=tuple(params), types=((),))


def packed(form: Form, *words: str, pointers: int = 2) -> Form:
    """Returns the form with 64-bit config words in place of all that follows its pointers."""
    return form._replace(params=(*form.params[:pointers], *(Param(word, U64) for word in words)), tag="packed")


def refused_packed(form: Form, *words: str, pointers: int = 2) -> Form:
    return packed(untyped(form), *words, pointers=pointers)._replace(refused=UNKNOWN_FIELDS)


def builtin_for(
    instruction: Instruction, name: str, forms: Iterable[Form], lower: Lowering | None = None, **details: Any
) -> Builtin:
    """Returns a builtin that runs where the instruction does. By default it hands on all its operands but `sid`."""
    forms = tuple(forms)
    products = tuple(p for p in Product if any(p in (form.products or instruction.products) for form in forms))
    details = {"pipe": instruction.pipe, "products": products, "unit": instruction.unit, **details}
    return Builtin(name, instruction.summary, forms, lower or same_as(instruction.names[0], sid=0), **details)


def word_setter(instruction: Instruction, name: str, lower: Lowering | None = None, **details: Any) -> Builtin:
    """Returns a builtin that writes one 64-bit word, `config`, to the register that the instruction sets."""
    return builtin_for(instruction, name, [Form((Param("config", U64),))], lower, **details)


def operands_of(call: BuiltinCall, *left_out: str, dtype: DType | None = None) -> list[Passed]:
    """Returns the operands but `sid`, which must be 0, and these. The pointers are cast to `dtype`, if it is given."""
    if "sid" in call:
        call.require("sid", 0)
    types = call.overload.types_by_name
    return [
        operand.cast(dtype) if dtype and isinstance(types[operand.name], PointerType) else operand
        for operand in call.passed("sid", *left_out)
    ]


def as_elements(name: str, dtype: DType) -> Lowering:
    """For an `untyped` builtin that otherwise takes the instruction's operands."""
    return lambda call: issued(name, *operands_of(call, dtype=dtype))


def by_size(name: str, instruction: Instruction, form: Form) -> tuple[Builtin, ...]:
    """Returns the builtins NAME_b8, NAME_b16 and NAME_b32 for a typed form of the instruction."""
    forms = [with_sid(untyped(form))]
    return tuple(
        builtin_for(instruction, f"{name}_b{8 * size}", forms, as_elements(instruction.name, UNSIGNED_OF_SIZE[size]))
        for size in (1, 2, 4)
    )


def cache_mode(call: BuiltinCall, enum: EnumType) -> str | None:
    """Returns the member that the number `l2_cache_mode` stands for."""
    return enum.member_of_value(call.require("l2_cache_mode", *enum.values.values()))


def unpacked(call: BuiltinCall, name: str, layout: ConfigType) -> dict[str, int]:
    """Returns a config word's fields, lowest first. It refuses a bit above them, or in one called `reserved...`."""
    word = rest = call.value(name)
    fields = {}
    for field in layout.fields:
        if field != "config" and not field.startswith("reserved"):
            fields[field] = layout.get(word, field)
            rest = layout.put(rest, field, 0)
    if rest:
        what = f"`{call.overload.name}` with bit {rest.bit_length() - 1} of `{name}` set, which no source describes"
        raise not_simulated(what, help=f"its fields are {', '.join(fields)}")
    return fields


def as_fields(name: str, layout: ConfigType, *order: str) -> Lowering:
    """For a `word_setter` whose instruction takes the word's fields, lowest first unless an order is given."""

    def lower(call: BuiltinCall) -> Issued:
        fields = unpacked(call, "config", layout)
        return issued(name, *(fields[field] for field in order or fields))

    return lower
