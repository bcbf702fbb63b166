"""Rewrites `__global__` functions and their launches: see include/ascsim/kernels.h."""

from __future__ import annotations

import re
from collections.abc import Sequence

from asc_isa.products import Unit
from ascsim.recording.building.rewriting.functions import DeviceFunction, parameter_name
from ascsim.recording.building.tokens import Tokens

CORE_MARKS = {"__vector__": "0, 1", "__aiv__": "0, 1", "__cube__": "1, 0", "__aic__": "1, 0"}  # cubes, vectors
WORKSPACE_MARK = "__kfc_workspace__"
_WORKSPACE_NAME = re.compile(r"work_?space", re.IGNORECASE)


def guessed_cores(used: set[Unit], is_guessed: bool = True) -> str:
    """Returns a `Cores` in C++. As for the vendor, a kernel that states none gets those that it uses."""
    counts = "1, 2" if len(used) == 2 else "1, 0" if Unit.CUBE in used else "0, 1"
    return f"::ascsim::Cores{{{counts}, {str(is_guessed).lower()}}}"


def cores_of(tokens: Tokens, kernel: DeviceFunction, stated: Sequence[tuple[str, str]], otherwise: str) -> str:
    """Returns a `Cores` in C++: the first of the `stated` whose condition holds, or what the kernel's marks say."""
    if "__mix__" in kernel.head:
        at = kernel.parameters - len(kernel.head) + kernel.head.index("__mix__")
        otherwise = f"::ascsim::Cores{{{' '.join(tokens.bracketed(at + 1))}}}"
    elif marked := next((word for word in kernel.head if word in CORE_MARKS), None):
        otherwise = f"::ascsim::Cores{{{CORE_MARKS[marked]}}}"
    return "".join(f"{condition} ? {cores} : " for condition, cores in stated) + otherwise


def wrap_kernel(tokens: Tokens, kernel: DeviceFunction, cores: str, maker: str) -> None:
    """Puts its body into a lambda, which `maker` takes."""
    names = captures = ""
    for first, end in tokens.items(kernel.parameters + 1):
        if name := parameter_name(tokens.words[first:end]):
            names += f'::ascsim::parameter("{name}", {name});'
            captures += f"(void)&{name};"
    tokens.out[kernel.body] += f'{names} ::ascsim::{maker}("{kernel.name}", {cores}, [=]() mutable {{ {captures}'
    tokens.out[kernel.body] += _setting_system_workspace(tokens, kernel)
    tokens.out[tokens.closing[kernel.body]] = "});}"


def _setting_system_workspace(tokens: Tokens, kernel: DeviceFunction) -> str:
    """Returns the statement that does what the vendor's compiler does for a marked parameter, if one is needed.

    An operator's source has no mark, since its build knows the parameter. There, the name has to tell.
    """
    if "cpp_api" not in tokens.pragmas:
        return ""
    parameters = [tokens.words[first:end] for first, end in tokens.items(kernel.parameters + 1)]
    pointers = {parameter_name(words): words for words in parameters if "*" in words}
    if marked := [name for name, words in pointers.items() if name and WORKSPACE_MARK in words]:
        return f"::ascsim::split_workspace({marked[0]});"
    named = [name for name in pointers if _WORKSPACE_NAME.search(name)]
    is_operator = not any(file.endswith(".asc") for file in tokens.files)
    if named and is_operator and "GetSysWorkSpacePtr" in tokens.words:
        return f"::SetSysWorkSpacePtr((uint8_t*){named[-1]});"
    return ""


def rewrite_launches(tokens: Tokens) -> None:
    """`kernel<<<blocks>>>(a, b)` becomes `kernel(a, b), start(blocks)`. It moves words, so it comes last."""
    for at in tokens.where("<<<"):
        end = at + 1
        while tokens[end] and tokens.words[end : end + 4] != [">", ">", ">", "("]:
            end = tokens.closing.get(end, end) + 1
        if tokens[end]:
            settings = tokens.on_one_line(at + 1, end)
            tokens.erase(at, end + 2)
            tokens.out[tokens.closing[end + 3]] += f", ::ascsim::start({settings})"
