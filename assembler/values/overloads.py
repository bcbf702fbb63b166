"""Chooses the overload that a call means, or explains why there is none."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from asc_isa import registry
from asc_isa.dtypes import VOID, DType
from asc_isa.faults import Code, Fault, Span, did_you_mean, not_simulated
from asc_isa.instruction import Overload
from asc_isa.params import PointerType, RegisterType
from asc_isa.products import Product, listed
from asc_isa.reference import unknown_instruction
from asc_isa.signatures import signatures
from assembler.syntax.parser import Node
from assembler.values.c_operators import Untyped
from assembler.values.expr import Expr
from assembler.values.operands import rank
from assembler.values.scope import Undeclared

_MOST_FORMS_LISTED = 12


class Argument(NamedTuple):
    name: str | None
    expr: Expr
    span: Span


class Match(NamedTuple):
    overload: Overload
    arguments: dict[str, Argument]  # by parameter
    ranks: list[int | None]  # by argument


def check_name(name: str, product: Product, span: Span) -> None:
    """Refuses a name that no operands could make right."""
    is_known = False
    for overloads in registry.overload_sets(name):
        is_known = True
        if any(product in overload.products and not overload.instruction.refused for overload in overloads):
            return
    if not is_known:
        raise unknown_instruction(name).at(span)
    overloads = registry.overloads_named(name)
    for overload in overloads:
        if product in overload.products:
            raise _refusal(overload).at(span)
    raise _unsupported(f"`{overloads[0].name}`", overloads, product, span)


def choose(name: str, arguments: Sequence[Argument], product: Product, span: Span) -> Match:
    tried: list[Overload] = []
    for overloads in registry.overload_sets(name):
        tried += overloads
        here = [overload for overload in overloads if product in overload.products]
        if viable := viable_matches(here, arguments):
            best = best_match(viable, arguments, span)
            if best.overload.refused:
                raise _refusal(best.overload).at(span)
            return best
    for argument in arguments:
        is_member = argument.expr.type is Untyped.MEMBER
        if is_member and all(rank(argument.expr, param.type) is None for each in tried for param in each.params):
            raise Undeclared(argument.expr.value, argument.span)
    if elsewhere := [match.overload for match in viable_matches(tried, arguments)]:
        fault = _unsupported(f"this form of `{tried[0].name}`", elsewhere, product, span)
        fault.help = f"{fault.help}. {_forms(tried, product)}"
        raise fault
    raise _no_overload(tried, arguments, product, span)


def suggest_declaration(fault: Undeclared, call: Node, before: Sequence[Argument], product: Product) -> None:
    """Sets the fault's help to a declaration of the operand after `before`, by the first form that those fit."""
    for overload in registry.overloads_named(call.value):
        params = overload.positional
        if product in overload.products and len(params) == len(call.children):
            wanted, name = params[len(before)].type, fault.name
            if any(rank(argument.expr, param.type) is None for argument, param in zip(before, params)):
                continue
            if isinstance(wanted, PointerType):
                fault.suggest(
                    f".{wanted.space.name.lower()} {'half' if wanted.dtype is VOID else wanted.dtype} {name}[512]"
                )
            elif isinstance(wanted, (DType, RegisterType)):
                fault.suggest(f".const {name} = 1" if isinstance(wanted, DType) else f".reg {wanted} {name}")
            return


def viable_matches(overloads: Sequence[Overload], arguments: Sequence[Argument]) -> list[Match]:
    """Returns the overloads that every operand converts to. The recorder asks this too."""
    viable = []
    for overload, bound in _bindings(overloads, arguments):
        types, ranks = overload.types_by_name, list[int | None]()
        for name, argument in bound.items():
            if (found := rank(argument.expr, types[name])) is None:
                break
            ranks.append(found)
        else:
            viable.append(Match(overload, bound, ranks))
    return viable


def _matches(overloads: Sequence[Overload], arguments: Sequence[Argument]) -> list[Match]:
    """The overloads that take operands of this number and these names, whatever their types."""
    return [
        Match(overload, bound, [rank(a.expr, overload.types_by_name[name]) for name, a in bound.items()])
        for overload, bound in _bindings(overloads, arguments)
    ]


def _bindings(
    overloads: Sequence[Overload], arguments: Sequence[Argument]
) -> Iterator[tuple[Overload, dict[str, Argument]]]:
    """Yields those overloads, each with the operands by parameter. All of one form bind alike."""
    form, bound, fits = None, {}, False
    for overload in overloads:
        if len(arguments) > len(overload.form.params):
            continue
        if overload.form is not form:
            form, positional = overload.form, (param.name for param in overload.positional)
            bound = {argument.name or next(positional, ""): argument for argument in arguments}
            fits = len(bound) == len(arguments) and overload.required <= bound.keys() <= overload.types_by_name.keys()
        if fits and not overload.instruction.refused:
            yield overload, bound


def best_match(viable: list[Match], arguments: Sequence[Argument], span: Span) -> Match:
    def beats(one: Match, other: Match) -> bool:
        return one.ranks != other.ranks and all((a or 0) <= (b or 0) for a, b in zip(one.ranks, other.ranks))

    best = [match for match in viable if not any(beats(other, match) for other in viable)]
    if len(best) > 1:
        # A pointer to void takes any element type, so scalars of exactly a form's types still tell that form apart.
        best = [match for match in best if _has_exact_scalars(match)] or best
    if len(best) == 1:
        return best[0]
    message = f"this call of `{best[0].overload.name}` is ambiguous"
    for position, argument in enumerate(arguments):
        types = list(dict.fromkeys(_type_at(match, position) for match in best))
        if len(types) > 1:
            casts = " or ".join(f"({type_})" for type_ in types)
            found = f"{argument.expr.type} converts to {len(types)} of its types equally well"
            way_out = f"choose one with a cast: {casts}"
            raise Fault(Code.NO_OVERLOAD, message, span=argument.span, found=found, help=way_out)
    raise Fault(Code.NO_OVERLOAD, message, span=span, help="name the operands, as in `count=128`")


def _has_exact_scalars(match: Match) -> bool:
    return not any(r for a, r in zip(match.arguments.values(), match.ranks) if not isinstance(a.expr.type, PointerType))


def _type_at(match: Match, position: int) -> object:
    return match.overload.types_by_name[list(match.arguments)[position]]


def _refusal(overload: Overload) -> Fault:
    way_out = f"it is deprecated: use {overload.deprecated}" if overload.deprecated else None
    return not_simulated(f"`{overload.name}`: {overload.refused}", help=way_out)


def _unsupported(what: str, overloads: Sequence[Overload], product: Product, span: Span) -> Fault:
    products = tuple(dict.fromkeys(p for overload in overloads for p in overload.products))
    message = f"{what} exists only on {listed(products)}, not on {product}"
    return Fault(
        Code.UNSUPPORTED_PRODUCT, message, span=span, help=f"write `.product {products[0]}` if that is your chip"
    )


def _forms(overloads: Sequence[Overload], product: Product) -> str:
    forms = [str(signature) for signature in signatures(o for o in overloads if product in o.products)]
    more = [f"and {len(forms) - _MOST_FORMS_LISTED} more: see `ascsim isa {overloads[0].name}`"]
    shown = forms if len(forms) <= _MOST_FORMS_LISTED else forms[:_MOST_FORMS_LISTED] + more
    return "\n  ".join([f"On {product} the forms are:", *shown])


def _no_overload(tried: list[Overload], arguments: Sequence[Argument], product: Product, span: Span) -> Fault:
    here = [overload for overload in tried if product in overload.products]
    names = {param.name for overload in here for param in overload.params}
    found = "found 1 operand" if len(arguments) == 1 else f"found {len(arguments)} operands"
    hint = None
    if misnamed := next((a for a in arguments if a.name and a.name not in names), None):
        span, found = misnamed.span, f"none has a parameter `{misnamed.name}`"
        hint = did_you_mean(misnamed.name or "", names)
    elif matches := _matches(here, arguments):
        nearest = min(matches, key=lambda match: (match.ranks.count(None), -match.ranks.index(None)))
        position = nearest.ranks.index(None)
        given, wanted = arguments[position].expr.type, _type_at(nearest, position)
        span, found = arguments[position].span, f"found {given}, where the nearest form takes {wanted}"
        if isinstance(given, PointerType) and isinstance(wanted, DType):
            hint = "for a pointer's byte address, write addr(...)."
    way_out = f"{hint} {_forms(tried, product)}" if hint else _forms(tried, product)
    return Fault(
        Code.NO_OVERLOAD, f"no form of `{tried[0].name}` takes these operands", span=span, found=found, help=way_out
    )
