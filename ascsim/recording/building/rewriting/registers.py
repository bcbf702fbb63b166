"""Rewrites the 950's registers and vector functions: see include/ascsim/calls.h."""

from __future__ import annotations

from collections.abc import Mapping

from ascsim.recording.building.declarations import register_type
from ascsim.recording.building.rewriting.functions import VECTOR_CODE, DeviceFunction
from ascsim.recording.building.tokens import Tokens

_API_TYPES = ("RegTensor", "MaskReg", "AddrReg", "UnalignReg", "UnalignRegForLoad", "UnalignRegForStore")
_API_RESULTS = {
    **dict.fromkeys(("CreateMask", "UpdateMask", "MoveMask"), "vector_bool"),
    "CreateAddrReg": "vector_address",
}
_BEFORE_TYPES = ("const", "typedef")


def name_registers(tokens: Tokens, results: Mapping[str, str]) -> None:
    """Gives each register its name in the source. `results` are the types of register that calls return."""
    for at, word in enumerate(tokens.words):
        if word == "auto" and tokens[at + 2] == "=" and tokens[at + 3] in results:
            tokens.out[at] = results[tokens[at + 3]]
            name_declarators(tokens, at, at + 1)
        elif register_type(word):
            name_declarators(tokens, at, at + 1)


def name_api_registers(tokens: Tokens) -> None:
    """The same for the C++ API's `RegTensor<T> a, b;` and `auto mask = Reg::CreateMask<T>();`."""
    for at in tokens.where(*_API_TYPES, *_API_RESULTS):
        first = at
        while tokens[first - 1] == "::":
            first -= 2 if tokens[first - 2].isidentifier() and tokens[first - 2] not in _BEFORE_TYPES else 1
        if tokens[at] in _API_TYPES:
            last = tokens.closing_angle(at + 1) if tokens[at + 1] == "<" else at
            name_declarators(tokens, first, (last or at) + 1)
        elif tokens[first - 3] == "auto" and tokens[first - 1] == "=":
            tokens.out[first - 3] = _API_RESULTS[tokens[at]]
            name_declarators(tokens, first - 3, first - 2)


def name_declarators(tokens: Tokens, type_start: int, first_name: int) -> None:
    is_declaration = tokens[type_start - 1] not in ("typedef", "<", ",", "=") and tokens[first_name].isidentifier()
    if tokens[tokens.enclosing[type_start]] != "{" or not is_declaration:
        return
    for name, end in tokens.items(first_name):
        if not tokens[name].isidentifier() or not (end == name + 1 or tokens[name + 1] == "="):
            if tokens[name + 1] in ("(", "::", "<"):
                return  # a function, and what follows is no declarator
            continue
        tokens.out[name] += f'{{::ascsim::Named{{"{tokens[name]}"}}'
        if end > name + 1:
            tokens.out[name + 1] = ","
        tokens.out[end] = "}" + tokens.out[end]


def mark_vector_functions(tokens: Tokens, functions: list[DeviceFunction], counts_passes: bool) -> None:
    bodies = [function.body for function in functions if set(VECTOR_CODE) & set(function.head)]
    for function in functions:
        if "__simd_vf__" in function.head:
            tokens.out[function.body] += "::ascsim::VectorFunction ascsim_vf;"
    for at in tokens.where("__vec_scope__"):
        tokens.out[at] = "if (::ascsim::VectorFunction ascsim_vf; false); else"
        bodies.append(at + 1)
    api_addresses = [function.body for function in functions if "CreateAddrReg" in tokens.bracketed(function.body)]
    if counts_passes or api_addresses:
        for body in bodies + api_addresses:
            _count_passes(tokens, body)


def _count_passes(tokens: Tokens, body: int) -> None:
    for at in range(body, tokens.closing.get(body, body)):
        if tokens.out[at] == "for" and tokens[at + 1] == "(" and tokens.bracketed(at + 1).count(";") >= 2:
            end = tokens.closing[at + 1]
            tokens.out[at] = "for (::ascsim::Loop ascsim_loop; ascsim_loop.once();) for"
            tokens.out[end] = "++ascsim_loop.pass)" if tokens[end - 1] == ";" else ", ++ascsim_loop.pass)"
