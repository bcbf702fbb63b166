"""Finds the overload that a recorded call means, with the assembler's own matcher, and spells its operands."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product as combinations
from typing import Any, NamedTuple

from asc_isa.dtypes import VOID, DType
from asc_isa.enums import EnumType
from asc_isa.faults import Fault
from asc_isa.instruction import Overload
from asc_isa.params import Generic, Param, PointerType
from ascsim.recording.lines.templates import Piece, joined
from ascsim.recording.spelling.operands import Operand, Scalar, addresses_in
from ascsim.recording.spelling.tile_operands import named_template_arguments
from assembler.values.operands import rank
from assembler.values.overloads import Argument, Match, best_match, viable_matches


class Matched(NamedTuple):
    operands: list[Operand]
    overload: Overload | None  # None if there is none, which the assembler will explain
    params: list[Param | None]  # of each operand
    candidates: Sequence[Overload]

    def converted(self, only_generic: bool) -> Matched:
        """Returns it with scalars converted to their parameters' types, as C++ does where it knows those."""
        if self.overload is None:
            return self
        declared = {param.name: param.type for param in self.overload.form.params}

        def convert(operand: Operand, param: Any) -> Operand:
            is_chosen = isinstance(declared[param.name], Generic) or not only_generic
            if is_chosen and isinstance(operand, Scalar) and isinstance(param.type, DType):
                return operand.converted(param.type)
            return operand

        return self._replace(operands=list(map(convert, self.operands, self.params)))

    def pieces(self) -> list[Piece]:
        """Returns the operands' text, with a cast wherever the assembler would choose another overload without."""
        rivals = [
            [each.overload.types_by_name[name] for name in each.arguments]
            for each in _viable(self.candidates, self.operands)
        ]
        pieces = []
        for at, (operand, param) in enumerate(zip(self.operands, self.params)):
            wanted = param.type if param else None
            if isinstance(wanted, PointerType):
                with_type = wanted.dtype is VOID and self._has_typed_pointer(at)
            elif isinstance(wanted, EnumType):
                with_type = any(_share_members(type_, wanted) for type_ in self._types_at(at))
            else:
                with_type = any(types[at] != wanted for types in rivals)
            piece = operand.spelt(wanted, with_type)
            pieces.append(joined(f"{operand.option}=", piece) if operand.option else piece)
        return pieces

    def _types_at(self, at: int) -> list[Any]:
        return [each.positional[at].type for each in self.candidates if at < len(each.positional)]

    def _has_typed_pointer(self, at: int) -> bool:
        return any(isinstance(type_, PointerType) and type_.dtype is not VOID for type_ in self._types_at(at))


def _share_members(type_: Any, enum: EnumType) -> bool:
    return isinstance(type_, EnumType) and type_ is not enum and not enum.values.keys().isdisjoint(type_.values)


def _arguments(operands: Sequence[Operand]) -> list[Argument]:
    return [Argument(operand.option, operand.expr(), (0, 0)) for operand in operands]


def _viable(overloads: Sequence[Overload], operands: Sequence[Operand]) -> list[Match]:
    return viable_matches(overloads, _arguments(operands))


def _choose_spaces(overloads: Sequence[Overload], operands: Sequence[Operand]) -> None:
    """C++ knows no address spaces, so a pointer that is in no memory takes the first that fits an overload."""
    spaceless = [each for each in addresses_in(operands) if each.target.space is None]
    if not spaceless:
        return
    types = [getattr(param.type, "element", param.type) for overload in overloads for param in overload.params]
    spaces = dict.fromkeys(type_.space for type_ in types if isinstance(type_, PointerType))
    for first, others in combinations(spaces, repeat=2):
        for at, address in enumerate(spaceless):
            address.assumed_space = others if at else first
        if _viable(overloads, operands):
            return


def _fitting(overloads: Sequence[Overload], operands: Sequence[Operand]) -> list[Overload]:
    """Returns those that take these operands, whichever options they need besides."""
    exprs = [operand.expr() for operand in operands if not operand.option]
    return [
        overload
        for overload in overloads
        if len(exprs) <= len(overload.positional)
        and all(rank(expr, param.type) is not None for expr, param in zip(exprs, overload.positional))
    ]


def match(overloads: Sequence[Overload], given: Sequence[Operand]) -> Matched:
    operands = [operand for operand in given if operand.option != ""]
    _choose_spaces(overloads, operands)
    if template_arguments := [operand for operand in given if operand.option == ""]:
        operands += named_template_arguments(template_arguments, _fitting(overloads, operands) or overloads)
    try:
        viable = _viable(overloads, operands)
        best = best_match(viable, _arguments(operands), (0, 0)) if viable else None
    except Fault:
        best = None
    if best is None:
        return Matched(operands, None, [None] * len(operands), overloads)
    params = {param.name: param for param in best.overload.params}
    return Matched(operands, best.overload, [params[name] for name in best.arguments], overloads)
