"""Rewrites explicit specialisations inside a class, which C++17 allows and g++ does not.

One of a member function becomes an overload that exists only for its arguments. One of a member class becomes a
partial specialisation, in one more parameter. Any other stays, for the compiler to complain.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ascsim.recording.building.rewriting.functions import NOT_FUNCTIONS
from ascsim.recording.building.rewriting.types import is_class_head
from ascsim.recording.building.tokens import Tokens

_CLASS_KEYS = ("struct", "class", "union")
_TYPE_KEYS = ("class", "typename")
Span = tuple[int, int]  # a first word, and the end


class _Member(NamedTuple):
    """A template that is a member of a class, or a specialisation of one."""

    name: str
    opening: int  # the `<` behind `template`
    closing: int
    arguments: int | None  # the `<` behind the name
    parameters: int | None  # a function's opening bracket


def rewrite_specialisations(tokens: Tokens) -> None:
    starts = [at for at in tokens.where("template") if tokens[at + 1] == "<" and tokens[at - 1] not in ("<", ",")]
    for brace in {tokens.enclosing[at] for at in starts if tokens[at + 2] == ">"}:
        if tokens[brace] == "{" and is_class_head(tokens.words[tokens.statement_start(brace) : brace]):
            members = [_member_at(tokens, at) for at in starts if tokens.enclosing[at] == brace]
            for primary, special in _families(tokens, [each for each in members if each]).items():
                if primary.parameters is not None:
                    _overload(tokens, primary, special)
                    continue
                declarations = [each for each in members if each and each.name == primary.name and not each.arguments]
                _make_partial(tokens, declarations, special)


def _member_at(tokens: Tokens, template: int) -> _Member | None:
    closing = tokens.closing_angle(template + 1)
    if closing is None:
        return None
    if tokens[closing + 1] in _CLASS_KEYS:
        arguments = closing + 3 if tokens[closing + 3] == "<" else None
        return _Member(tokens[closing + 2], template + 1, closing, arguments, None)
    at, angles = closing + 1, dict[int, int]()
    while tokens[at] not in ("", ";", "{", "="):
        if tokens[at] == "(" and tokens[at - 1] not in (*NOT_FUNCTIONS, "operator"):
            arguments = angles.get(at - 1)
            name = (arguments or at) - 1
            return _Member(tokens[name], template + 1, closing, arguments, at)
        if tokens[at] == "<" and (end := tokens.closing_angle(at)):
            angles[end] = at
            at = end
        at = tokens.closing.get(at, at) + 1
    return None


def _families(tokens: Tokens, members: list[_Member]) -> dict[_Member, list[_Member]]:
    """Returns the explicit specialisations of each template: the nearest before them with as many parameters."""

    def signature(member: _Member) -> tuple[str, int | None]:
        return member.name, member.parameters and len(list(tokens.items(member.parameters + 1)))

    primaries, families = {}, dict[_Member, list[_Member]]()
    for member in members:
        if member.closing > member.opening + 1:
            if not member.arguments and "..." not in tokens.words[member.opening : member.closing]:
                primaries[signature(member)] = member
        elif member.arguments and signature(member) in primaries:
            families.setdefault(primaries[signature(member)], []).append(member)
    return families


def _between_angles(tokens: Tokens, opening: int) -> Iterator[Span]:
    closing = tokens.closing_angle(opening) or opening
    return ((first, min(end, closing)) for first, end in tokens.items(opening + 1) if first < closing)


def _make_partial(tokens: Tokens, declarations: list[_Member], special: list[_Member]) -> None:
    parameters = list(_between_angles(tokens, declarations[0].opening))
    if any(len(list(_between_angles(tokens, each.arguments or 0))) != len(parameters) for each in special):
        return
    for each in declarations:
        tokens.out[each.closing] = ", class = void>" if each is declarations[0] else ", class>"
    for each in special:
        tokens.out[each.closing] = "class ascsim_any>"
        tokens.out[tokens.closing_angle(each.arguments or 0) or 0] = ", ascsim_any>"


class _Parameter(NamedTuple):
    kind: Span  # `class`, or a value's type
    name: str
    default: Span | None


def _parameter(tokens: Tokens, first: int, end: int) -> _Parameter:
    equals = next((at for at in range(first, end) if tokens[at] == "="), end)
    is_named = equals - first > 1 and tokens[equals - 1].isidentifier() and tokens[equals - 2] != "::"
    name = tokens[equals - 1] if is_named else ""
    return _Parameter((first, equals - is_named), name, (equals + 1, end) if equals < end else None)


def _is_static(tokens: Tokens, function: _Member) -> bool:
    return "static" in tokens.words[function.closing : function.parameters]


def _overload(tokens: Tokens, primary: _Member, special: list[_Member]) -> None:
    parameters = [_parameter(tokens, *span) for span in _between_angles(tokens, primary.opening)]
    # The specialisation's body may use the parameters' names for things of its own.
    new_names = [f"ascsim_parameter_{number}" for number in range(len(parameters))]
    renamed = {each.name: new for each, new in zip(parameters, new_names) if each.name}

    def text(span: Span, renames: bool = True) -> str:
        return " ".join(renamed.get(tokens[at], tokens.out[at]) if renames else tokens.out[at] for at in range(*span))

    def matches(names: list[str], arguments: list[str]) -> str:
        tests = ["::std::is_same_v<{}, {}>" if text(each.kind) in _TYPE_KEYS else "{} == ({})" for each in parameters]
        return " && ".join(map(str.format, tests, names, arguments))

    def arguments_of(member: _Member, renames: bool) -> list[str]:
        given = [text(span, False) for span in _between_angles(tokens, member.arguments or 0)]
        return given + [text(each.default, renames) for each in parameters[len(given) :] if each.default]

    if any(len(arguments_of(each, False)) != len(parameters) for each in special):
        return  # some are deduced
    names = [each.name or new for each, new in zip(parameters, new_names)]
    any_special = " || ".join(f"({matches(names, arguments_of(each, False))})" for each in special)
    deduced = set(tokens.bracketed(primary.parameters or 0))
    for member in special:
        arguments, declarations = arguments_of(member, True), []
        for each, name, argument in zip(parameters, new_names, arguments):
            default = argument if each.name in deduced else each.default and text(each.default)
            declarations.append(f"{text(each.kind)} {name}{f' = {default}' if default else ''}")
        condition = f"::std::enable_if_t<({matches(new_names, arguments)}), int> = 0"
        tokens.out[member.closing] = f"{', '.join(declarations)}, {condition}>"
        if _is_static(tokens, primary) and not _is_static(tokens, member):
            tokens.out[member.closing] += " static"
        tokens.erase(member.arguments or 0, (member.parameters or 0) - 1)

    for each, name in zip(parameters, names):
        if not each.name:
            tokens.out[each.kind[1] - 1] += f" {name}"
    tokens.out[primary.closing] = f", ::std::enable_if_t<!({any_special}), int> = 0>"
