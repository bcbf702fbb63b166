"""Finds the functions that Python can call, and writes the C++ that makes them known: see include/ascsim/exposed.h."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ascsim.recording.building.rewriting.functions import NOT_FUNCTIONS, parameter_name
from ascsim.recording.building.tokens import Tokens

_LAUNCH_WORDS = {"<<<", "__nearest_kernel__"}


class FreeFunction(NamedTuple):
    """The definition of a function that is no member."""

    source: int  # the number of its source
    name: str
    namespaces: tuple[str, ...]
    parameter_names: str  # with commas between them
    is_kernel: bool
    is_template: bool
    parameters: int  # where its opening bracket stands
    body: int

    @property
    def full_name(self) -> str:
        return "::".join((*self.namespaces, self.name))


def callable_functions(sources: Sequence[Tokens]) -> list[FreeFunction]:
    """Returns the kernels, and the functions that launch one, or name a function or a class that does."""
    definitions = [each for source in sources for each in _definitions(source, 0, len(source.words), ())]
    launching = set(_LAUNCH_WORDS)
    while found := {each.name for each in definitions if not launching.isdisjoint(each.words)} - launching:
        launching |= found
    functions = [each.function for each in definitions if each.function and each.name != "main"]
    return [each for each in functions if each.is_kernel or each.name in launching]


def expose(source: Tokens, function: FreeFunction) -> None:
    """For one that is no template. The source must have been rewritten."""
    parameters = ", ".join(
        source.on_one_line(first, next((at for at in range(first, end) if source[at] == "="), end))
        for first, end in source.items(function.parameters + 1)
    )
    forwarder = f"[](auto&&... all) {{ return {function.name}(static_cast<decltype(all)>(all)...); }}"
    source.out[source.closing[function.body]] += (
        f" static const bool ascsim_exposed_{function.body} = ::ascsim::Exposer<void({parameters})>"
        f"::expose({_description(function, function.full_name)}, {forwarder});"
    )


def instance_text(template: FreeFunction, arguments: str, is_cube_copy: bool) -> str:
    """Returns what to append to the template's source for the instance with these `<arguments>`."""
    name = template.full_name + arguments
    # The cube cores' copy need only have the instance: see include/ascsim/twins.h.
    value = f"&{name}" if is_cube_copy else f"::ascsim::expose_instance({_description(template, name)}, &{name})"
    return f"\n# 1 {json.dumps(name)}\nauto ascsim_instance = {value};\n"


def _description(function: FreeFunction, name: str) -> str:
    texts = (json.dumps(each, ensure_ascii=False) for each in (name, function.parameter_names))
    return ", ".join([*texts, str(function.is_kernel).lower()])


class _Definition(NamedTuple):
    """Anything with braces that stands in a namespace."""

    name: str  # of the function, or of the class that it is or belongs to
    words: frozenset[str]  # those in the braces
    function: FreeFunction | None = None


def _definitions(source: Tokens, at: int, end: int, namespaces: tuple[str, ...]) -> Iterator[_Definition]:
    first = at
    while at < end:
        if source[at] == "{":
            head = source.words[first:at]
            if "namespace" in head[:2] or (head[:1] == ["extern"] and len(head) == 2):
                inner = [word for word in head[1:] if head[0] == "namespace" and word != "::"]
                yield from _definitions(source, at + 1, source.closing[at], (*namespaces, *inner))
            elif definition := _definition(source, first, at, namespaces):
                yield definition
        is_last = source[at] in ("{", ";")
        at = source.closing.get(at, at) + 1
        first = at if is_last else first


def _definition(source: Tokens, first: int, body: int, namespaces: tuple[str, ...]) -> _Definition | None:
    words, is_template = frozenset(source.bracketed(body)), False
    while source[first] == "template" and (closing := source.closing_angle(first + 1)):
        first, is_template = closing + 1, True
    at = first
    while at < body and source[at] not in ("=", "operator") and (source[at] != "(" or source[at - 1] in NOT_FUNCTIONS):
        at = source.closing.get(at, at) + 1
    if source[at] != "(":
        return _Definition(source[first + 1], words) if source[first] in ("struct", "class") else None
    name = at - 1
    while source[at - 1] == ">" and name > first and source[name + 1] != "<":  # a specialisation
        name -= 1
    if source[name - 1] == "::":
        return _Definition(source[name - 2], words)
    inside = source.bracketed(at)
    is_variadic = "..." in inside and not is_template
    if name == first or source[name - 1] in (",", ":") or not source[name].isidentifier() or is_variadic:
        return None
    names = ",".join(parameter_name(source.words[start:end]) for start, end in source.items(at + 1))
    is_kernel, is_template = "__global__" in source.words[first:at], is_template or "auto" in inside
    function = FreeFunction(source.unit, source[name], namespaces, names, is_kernel, is_template, at, body)
    return _Definition(function.name, words, function)
