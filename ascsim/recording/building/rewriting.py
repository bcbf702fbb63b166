"""Turns the vendor's extensions of C++ into calls of `include/ascsim/`, on the lines where they stood."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from asc_isa.products import QUALIFIERS, Space, Unit
from ascsim.recording.building.declarations import Declarations, register_type
from ascsim.recording.building.tokens import Tokens

_ON_CHIP = {word: space for space, word in QUALIFIERS.items() if space is not Space.GM}
_VECTOR_CODE = ("__simd_vf__", "__simd_callee__")
_CORES = {"__vector__": "0, 1", "__aiv__": "0, 1", "__cube__": "1, 0", "__aic__": "1, 0"}  # of each kind in a block
_DEVICE_CODE = ("__global__", "__aicore__", *_VECTOR_CODE)
_WITH_ARGUMENTS = ("__mix__", "__schedmode__", "__launch_bounds__")
_NOT_FUNCTIONS = (*_WITH_ARGUMENTS, "__attribute__", "noexcept", "decltype", "alignas")
_CASTS = ("reinterpret_cast", "static_cast")
_WIDE_INTEGER = re.compile(r"(std :: )?(u?int(32|64|ptr)_t|size_t|ptrdiff_t)|(unsigned )?long( long)?( int)?")
_TYPE_WORD = re.compile(r"const|volatile|struct|unsigned|signed|char|short|int|long|float|double|bool|void|__\w+__")
_BEFORE_EXPRESSIONS = ("return", "else", "case", "do")


class _Function(NamedTuple):
    """One that runs on the device."""

    name: str
    head: list[str]
    parameters: int  # the opening bracket
    body: int


def rewrite(tokens: Tokens, declarations: Declarations, used: Mapping[str, set[Unit]], maker: str) -> str:
    """`used` has the kinds of core of the kernels that are known to need them; `maker` takes each kernel's body."""
    functions = _device_functions(tokens)
    inside = {at for function in functions for at in range(function.body, tokens.closing[function.body])}
    _erase_extensions(tokens)
    for at, word in enumerate(tokens.words):
        if word in _ON_CHIP:
            _place_arrays(tokens, at)
        elif word == "<<<":
            _launch(tokens, at)
        elif word == "(" or word in _CASTS or _WIDE_INTEGER.fullmatch(word):
            _cast(tokens, at, at in inside)
        elif word == "printf" and at in inside and tokens[at - 1] not in ("::", ".", "->"):
            tokens.out[at] = "::ascsim::printf"
        elif word == "constexpr" and tokens[at - 1] == "if" and "on_cube_core" in _bracketed(tokens, at + 1):
            tokens.erase(at, at)
        elif word == "__vec_scope__":
            tokens.out[at] = "if (::ascsim::VectorFunction ascsim_vf; false); else"
            _count_passes(tokens, at + 1, declarations)
        elif word.startswith("asc_") and word in declarations.names and tokens[at + 1] == "<":
            tokens.erase(at + 1, tokens.closing_angle(at + 1) or at)  # the operands tell the type
        elif register_type(word):
            _name_registers(tokens, at)
        elif word == "auto" and tokens[at + 2] == "=" and tokens[at + 3] in declarations.register_results:
            tokens.out[at] = declarations.register_results[tokens[at + 3]]
            _name_registers(tokens, at)
    for function in functions:
        if "__global__" in function.head:
            units = used.get(function.name) or _units_reached(tokens, function, functions, declarations.units)
            _kernel(tokens, function, _cores_of(tokens, function, units), maker)
        elif "__simd_vf__" in function.head:
            tokens.out[function.body] += "::ascsim::VectorFunction ascsim_vf;"
        if set(_VECTOR_CODE) & set(function.head):
            _count_passes(tokens, function.body, declarations)
    return tokens.text()


def _bracketed(tokens: Tokens, at: int) -> list[str]:
    return tokens.words[at + 1 : tokens.closing.get(at, at)]


def _erase_extensions(tokens: Tokens) -> None:
    for at in tokens.where(*QUALIFIERS.values(), *_DEVICE_CODE, *_CORES):
        tokens.erase(at, at)
    for at in tokens.where(*_WITH_ARGUMENTS):
        tokens.erase(at, tokens.closing.get(at + 1, at))
    for at in tokens.where("aicore"):
        if (tokens[at - 1], tokens[at + 1]) == ("[", "]"):
            tokens.erase(at - 1, at + 1)


def _device_functions(tokens: Tokens) -> list[_Function]:
    found: dict[int, _Function] = {}
    for marker in tokens.where(*_DEVICE_CODE, "aicore"):
        first, at, parameters = marker, marker + (tokens[marker] == "aicore") + 1, None
        while tokens[first - 1] not in ("", ";", "{", "}"):
            first -= 1
        # A brace that a comma or another brace follows is a constructor's initialiser.
        while tokens[at] not in ("", ";", ")", "}") and (
            tokens[at] != "{" or tokens[tokens.closing[at] + 1] in (",", "{")
        ):
            if tokens[at] == "(" and parameters is None and tokens[at - 1] not in _NOT_FUNCTIONS:
                parameters = at
            at = tokens.closing.get(at, at) + 1
        if tokens[at] == "{" and parameters is not None:
            name = parameters - 1
            while tokens[parameters - 1] == ">" and name > first and tokens[name + 1] != "<":  # a specialisation
                name -= 1
            found[at] = _Function(tokens[name], tokens.words[first:parameters], parameters, at)
    return list(found.values())


def _cores_of(tokens: Tokens, kernel: _Function, used: set[Unit]) -> str:
    """How many cube and vector cores a block has. As for the vendor, unmarked kernels get those that they use."""
    if "__mix__" in kernel.head:
        at = kernel.parameters - len(kernel.head) + kernel.head.index("__mix__")
        return " ".join(_bracketed(tokens, at + 1))
    if marked := next((word for word in kernel.head if word in _CORES), None):
        return _CORES[marked]
    return "1, 2" if len(used) == 2 else "1, 0" if Unit.CUBE in used else "0, 1"


def units_of_kernels(tokens: Tokens, units: Mapping[str, Unit]) -> dict[str, set[Unit]]:
    """Words outside every function count for each kernel: the types of tiles are often named there."""
    functions = _device_functions(tokens)
    inside = {at for function in functions for at in range(function.body, tokens.closing[function.body])}
    outside = {units[tokens[at]] for at in tokens.where(*units) if at not in inside}
    kernels = (function for function in functions if "__global__" in function.head)
    return {kernel.name: outside | _units_reached(tokens, kernel, functions, units) for kernel in kernels}


def idle_kernels(tokens: Tokens) -> set[str]:
    """Those whose body does no more than name its parameters."""
    return {
        kernel.name
        for kernel in _device_functions(tokens)
        if "__global__" in kernel.head
        and set(_bracketed(tokens, kernel.body)) <= {*_bracketed(tokens, kernel.parameters), *"();", "void", "return"}
    }


def _units_reached(
    tokens: Tokens, kernel: _Function, functions: list[_Function], units: Mapping[str, Unit]
) -> set[Unit]:
    reached, waiting = set[str](), [kernel]
    while waiting:
        new = set(_bracketed(tokens, waiting.pop().body)) - reached
        reached |= new
        waiting += [function for function in functions if function.name in new]
    return {units[word] for word in reached & units.keys()}


def _kernel(tokens: Tokens, kernel: _Function, cores: str, maker: str) -> None:
    names = captures = ""
    for first, end in tokens.items(kernel.parameters + 1):
        words = tokens.words[first:end]
        words = words[: min((words.index(stop) for stop in ("=", "[") if stop in words), default=len(words))]
        has_type = any(word not in ("const", "volatile", "struct", "__gm__") for word in words[:-1])
        is_name = has_type and words[-1].isidentifier() and not _TYPE_WORD.fullmatch(words[-1])
        if is_name and words[-2] not in ("::", "..."):
            names += f'::ascsim::parameter("{words[-1]}", {words[-1]});'
            captures += f"(void)&{words[-1]};"
    tokens.out[kernel.body] += f'{names} ::ascsim::{maker}("{kernel.name}", {cores}, [=]() mutable {{ {captures}'
    tokens.out[tokens.closing[kernel.body]] = "});}"


def _launch(tokens: Tokens, at: int) -> None:
    end = at + 1
    while tokens[end] and tokens.words[end : end + 4] != [">", ">", ">", "("]:
        end = tokens.closing.get(end, end) + 1
    if tokens[end]:
        settings = " ".join(tokens.words[at + 1 : end])
        tokens.erase(at, end + 2)
        tokens.out[tokens.closing[end + 3]] += f", ::ascsim::start({settings})"


def _place_arrays(tokens: Tokens, at: int) -> None:
    """`__ubuf__ T a[N], b[N];` becomes `T (&a)[N] = Placed{...}, (&b)[N] = Placed{...};`."""
    first = at
    while tokens[first - 1] not in ("", ";", "{", "}"):
        first -= 1
    if tokens.enclosing[at] not in ("", "{") or {"typedef", "using", "=", "<"} & set(tokens.words[first:at]):
        return
    for first, end in tokens.items(at + 1):
        name = first
        while name < end - 1 and tokens[name + 1] not in ("[", "=", "{", "__attribute__"):
            name = (tokens[name + 1] == "<" and tokens.closing_angle(name + 1)) or name + 1
            if tokens[name] in ("*", "&", "("):
                break
        if tokens[name].isidentifier() and tokens[first] not in ("*", "&") and tokens[name - 1] not in ("*", "&"):
            space, word = _ON_CHIP[tokens[at]].name, tokens[name]
            if {"=", "{"} & set(tokens.words[name:end]):
                tokens.out[end] += f'static_assert(false, "`{word}` is on the chip, and cannot have an initialiser");'
                return
            tokens.out[name] = f"(&{word})"
            tokens.out[end - 1] += f' = ::ascsim::Placed{{"{space}", "{tokens.unit}:{name}", "{word}"}}'


def _name_registers(tokens: Tokens, at: int) -> None:
    if tokens.enclosing[at] != "{" or tokens[at - 1] in ("typedef", "<", ",", "=") or not tokens[at + 1].isidentifier():
        return
    for name, end in tokens.items(at + 1):
        if not tokens[name].isidentifier() or not (end == name + 1 or tokens[name + 1] == "="):
            if tokens[name + 1] == "(":
                return  # a function, and what follows is no declarator
            continue
        tokens.out[name] += f'{{::ascsim::Named{{"{tokens[name]}"}}'
        if end > name + 1:
            tokens.out[name + 1] = ","
        tokens.out[end] = "}" + tokens.out[end]


def _count_passes(tokens: Tokens, body: int, declarations: Declarations) -> None:
    for at in range(body, tokens.closing.get(body, body)) if declarations.counts_passes else ():
        if tokens.out[at] == "for" and tokens[at + 1] == "(":
            end = tokens.closing[at + 1]
            if _bracketed(tokens, at + 1).count(";") >= 2:
                tokens.out[at] = "for (::ascsim::Loop ascsim_loop; ascsim_loop.once();) for"
                tokens.out[end] = "," * (tokens[end - 1] != ";") + "++ascsim_loop.pass)"


def _cast(tokens: Tokens, at: int, on_device: bool) -> None:
    """Sends the operand of a cast between an on-chip pointer and an integer through a class that translates it."""
    if tokens[at] == "(":
        before, end = tokens[at - 1], tokens.closing[at]
        follows_name = before.isidentifier() and before not in _BEFORE_EXPRESSIONS and not before.startswith("__")
        has_operand = tokens[end + 1][:1].isalnum() or tokens[end + 1][:1] in ("_", "(", "&", "*", ":")
        if has_operand and not follows_name and (through := _translator(_bracketed(tokens, at), on_device)):
            tokens.out[end] += f"({through})"
    elif tokens[at] in _CASTS:
        end = tokens.closing_angle(at + 1) or at
        if tokens[end + 1] == "(" and (through := _translator(tokens.words[at + 2 : end], on_device)):
            tokens.out[at] = "static_cast"
            _wrap(tokens, end + 1, through)
    elif on_device and tokens[at + 1] == "(" and tokens[at - 1] not in ("operator", "<", "new", ";", "{", "}"):
        is_type = not _bracketed(tokens, at + 1) or tokens[tokens.closing[at + 1] + 1] in ("(", "[")
        if not is_type:
            _wrap(tokens, at + 1, f"::ascsim::Integer<{tokens[at]}>")


def _wrap(tokens: Tokens, bracket: int, through: str) -> None:
    tokens.out[bracket] = f"(({through})("
    tokens.out[tokens.closing[bracket]] = ")" + tokens.out[tokens.closing[bracket]]


def _translator(type_words: list[str], on_device: bool) -> str | None:
    if on_device and len(type_words) < 5 and _WIDE_INTEGER.fullmatch(" ".join(type_words)):
        return f"::ascsim::Integer<{' '.join(type_words)}>"
    qualifier = next((word for word in type_words[:3] if word in _ON_CHIP), None)
    if qualifier and type_words[-1] == "*" and type_words.count("*") == 1 and "(" not in type_words[:3]:
        return f"::ascsim::Address<::ascsim::spaces::{_ON_CHIP[qualifier].name}>"
    return None
