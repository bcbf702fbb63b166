"""Turns a call of one of the compiler's builtins into the calls of instructions that asc_isa maps it onto."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from asc_isa.builtins.mapping import Builtin, BuiltinCall, Issued, Passed, Typed
from asc_isa.dtypes import BOOL, F64, I32, I64, U64
from asc_isa.enums import ConfigType
from asc_isa.faults import Code, Fault, not_simulated
from asc_isa.instruction import Overload
from asc_isa.numerics import encode_scalar
from asc_isa.params import PointerType, RegisterType
from asc_isa.products import Product, listed
from ascsim.recording.spelling import matching
from ascsim.recording.spelling.holes import Number
from ascsim.recording.spelling.operands import Address, Config, InRegister, Items, Member, Operand, Scalar
from ascsim.recording.spelling.speller import Target


class Lowered(NamedTuple):
    calls: list[tuple[str, list[Operand]]]
    result: int | None = None  # if it needs no call


def lower(overloads: Sequence[Overload], product: Product, given: Sequence[Operand]) -> Lowered:
    """Raises a `Fault` for a call that ascsim does not model, or that the product lacks."""
    name, here = overloads[0].name, [overload for overload in overloads if product in overload.products]
    if not here:
        products = listed(tuple(each for overload in overloads for each in overload.products))
        raise Fault(Code.UNSUPPORTED_PRODUCT, f"`{name}` exists only on {products}, not on {product}")
    results = [operand for operand in given if operand.is_result]
    operands = [operand for operand in given if not operand.is_result]
    matched = matching.match(here, operands).converted(only_generic=False)
    overload = matched.overload or next((each for each in here if each.instruction.refused), None)
    if overload is None:
        types = ", ".join(str(operand.expr().type) for operand in operands)
        raise not_simulated(f"`{name}({types})` on {product}", help="check the operands' types and address spaces")
    if overload.refused:
        raise not_simulated(f"`{name}`: {overload.refused}")
    by_name = {param.name: operand for param, operand in zip(matched.params, matched.operands) if param}
    for param in overload.params:
        if param.name not in by_name:
            by_name[param.name] = _operand(param.default, {})

    builtin = overload.instruction
    assert isinstance(builtin, Builtin) and builtin.lower
    made = builtin.lower(BuiltinCall(overload, product, lambda name: by_name[name].value()))
    if isinstance(made, int):
        return Lowered([], made)
    issued: Any = [made] if isinstance(made, Issued) else made
    calls = [(each.name, _operands(each, by_name)) for each in issued]
    if results:
        calls[-1][1].extend(results)
    return Lowered(calls)


def _operands(call: Issued, given: dict[str, Operand]) -> list[Operand]:
    operands = [_operand(each, given) for each in call.operands]
    operands += [replace(_operand(each, given), option=name) for name, each in call.options.items()]
    if call.into:
        operands.append(replace(_operand(call.into, given), is_result=True))
    return operands


def _operand(written: Any, given: dict[str, Operand]) -> Operand:
    """Returns the operand that a mapping means by this: see `Issued`."""
    if isinstance(written, Passed):
        return _passed(written, given[written.name])
    if isinstance(written, Typed):
        type_, number = written.type, Number(written.value)
        if isinstance(type_, PointerType):
            return Address(type_.dtype, Target(type_.space), number)
        return Config(type_, number) if isinstance(type_, ConfigType) else Scalar(type_, number)
    if isinstance(written, (list, tuple)):
        return Items([_operand(item, given) for item in written])
    if isinstance(written, str):
        return Member(written)
    if isinstance(written, float):
        return Scalar(F64, Number(encode_scalar(written, F64)))
    if isinstance(written, bool):
        return Scalar(BOOL, Number(int(written)))
    return Scalar(next((each for each in (I32, I64) if each.low <= written <= each.high), U64), Number(written))


def _passed(passed: Passed, operand: Operand) -> Operand:
    if passed.item is not None:
        assert isinstance(operand, Items)
        operand = operand.items[passed.item]
    if isinstance(operand, Address):
        operand = replace(operand, dtype=passed.dtype or operand.dtype, offset=operand.offset.plus(passed.further))
    elif passed.dtype and isinstance(operand, InRegister):
        operand = replace(operand, type_name=str(RegisterType(passed.dtype)))
    elif passed.dtype and isinstance(operand, Scalar):
        operand = operand.converted(passed.dtype)
    elif passed.dtype and isinstance(operand, Items):
        operand = replace(operand, items=[_passed(passed._replace(item=None), item) for item in operand.items])
    return replace(operand, option=None)
