"""Finds the functions that run on the device, and guesses which kinds of core a kernel needs."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from asc_isa.products import Unit
from ascsim.recording.building.tokens import Tokens

VECTOR_CODE = ("__simd_vf__", "__simd_callee__")
DEVICE_CODE = ("__global__", "__aicore__", *VECTOR_CODE)
MARKS_WITH_ARGUMENTS = ("__mix__", "__schedmode__", "__launch_bounds__")
NOT_FUNCTIONS = (*MARKS_WITH_ARGUMENTS, "__attribute__", "noexcept", "decltype", "alignas")
_TYPE_WORD = re.compile(r"const|volatile|struct|unsigned|signed|char|short|int|long|float|double|bool|void|__\w+__")


class DeviceFunction(NamedTuple):
    name: str
    head: list[str]  # the words before its parameters
    parameters: int  # the opening bracket
    body: int

    @property
    def is_kernel(self) -> bool:
        return "__global__" in self.head


def device_functions(tokens: Tokens, marks: Sequence[str] = (*DEVICE_CODE, "aicore")) -> list[DeviceFunction]:
    found: dict[int, DeviceFunction] = {}
    for marker in tokens.where(*marks):
        first, parameters = tokens.statement_start(marker), None
        at = marker + 2 if tokens[marker] == "aicore" else marker + 1  # that word stands in square brackets
        # A brace that a comma or another brace follows is a constructor's initialiser.
        while tokens[at] not in ("", ";", ")", "}") and (
            tokens[at] != "{" or tokens[tokens.closing[at] + 1] in (",", "{")
        ):
            if tokens[at] == "(" and parameters is None and tokens[at - 1] not in NOT_FUNCTIONS:
                parameters = at
            at = tokens.closing.get(at, at) + 1
        if tokens[at] == "{" and parameters is not None:
            name = parameters - 1
            while tokens[parameters - 1] == ">" and name > first and tokens[name + 1] != "<":  # a specialisation
                name -= 1
            found[at] = DeviceFunction(tokens[name], tokens.words[first:parameters], parameters, at)
    return list(found.values())


def parameter_name(words: Sequence[str]) -> str:
    """Returns the name in a parameter's declaration, or "" if it has none or is a pack."""
    words = words[: min((words.index(stop) for stop in ("=", "[") if stop in words), default=len(words))]
    has_type = any(word not in ("const", "volatile", "struct", "__gm__") for word in words[:-1])
    is_name = has_type and words[-1].isidentifier() and not _TYPE_WORD.fullmatch(words[-1])
    return words[-1] if is_name and words[-2] not in ("::", "...") else ""


def positions_inside(tokens: Tokens, functions: list[DeviceFunction]) -> set[int]:
    return {at for function in functions for at in range(function.body, tokens.closing[function.body])}


def units_of_kernels(tokens: Tokens, needs: Mapping[str, Unit]) -> dict[str, set[Unit]]:
    """Returns the kinds of core that each kernel's words need, with those of the functions that it names.

    Words outside every function count for each kernel: the types of tiles and queues are often named there.
    """
    functions = device_functions(tokens)
    inside = positions_inside(tokens, functions)
    outside = {
        needs[word] for at, word in enumerate(tokens.words) if word in needs and at not in inside and not word.islower()
    }
    bodies: dict[str, set[str]] = {}
    for function in functions:
        bodies.setdefault(function.name, set()).update(tokens.bracketed(function.body))

    def units_reached(kernel: DeviceFunction) -> set[Unit]:
        reached, waiting = set[str](), [kernel.name]
        if "template" in kernel.head and "operator" in bodies and _calls_object_of_parameter(tokens, kernel):
            waiting.append("operator")
        while waiting:
            new = bodies[waiting.pop()] - reached
            reached |= new
            waiting += new & bodies.keys()
        return {needs[word] for word in reached & needs.keys()}

    return {function.name: outside | units_reached(function) for function in functions if function.is_kernel}


def _calls_object_of_parameter(tokens: Tokens, kernel: DeviceFunction) -> bool:
    """Returns whether a template has `Operator op; op(…)` or `Operator{}(…)`, which names no function."""
    types = {name for key, name in zip(kernel.head, kernel.head[1:]) if key in ("class", "typename")}
    body = " ".join(tokens.bracketed(kernel.body))
    return any(re.search(rf"\b{name} (?:(\w+) .*\b\1|{{ }}|\( \)) \(", body) for name in types if name.isidentifier())


def idle_kernels(tokens: Tokens) -> set[str]:
    """Returns those whose body does no more than name its parameters."""
    return {
        kernel.name
        for kernel in device_functions(tokens)
        if kernel.is_kernel
        and set(tokens.bracketed(kernel.body)) <= {*tokens.bracketed(kernel.parameters), *"();", "void", "return"}
    }
