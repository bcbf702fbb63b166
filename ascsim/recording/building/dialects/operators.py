"""Packaged operators. The vendor's build reads some of their macros before it compiles them, and so does this.

Those macros leave marks such as `__task_type__(...)`: see include/ascsim/cpp/operator/.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from asc_isa.faults import Code, Fault
from ascsim.recording.building.dialects.dialect import Dialect
from ascsim.recording.building.rewriting.functions import DeviceFunction, device_functions
from ascsim.recording.building.tokens import Tokens

_KEYED_CLASS = re.compile(r"\w+_(\d+)")  # `Add_7` registers a class for the tiling key 7 of `Add`
_PLAIN_CONDITION = re.compile(r"(TILING_KEY_VAR|\d\w*|[\s()<>=!&|%/*+-])+")


class _Registration(NamedTuple):
    at: int
    struct: str
    condition: str  # in C++; empty for the default struct


class Operators(Dialect):
    VENDOR_NAMES = re.compile(
        r"(GET_TILING|REGISTER_TILING|ASCENDC_TPL|ICPU)_\w+|TCubeTiling|(gert|ge|optiling|platform_ascendc)(::.*)?"
        r"|(register|tiling|graph|exe_graph|lib|adv_api|atvoss)/.*"
    )

    @staticmethod
    def is_used(sources: Sequence[Tokens]) -> bool:
        return any("operators" in source.pragmas for source in sources)

    def stated_cores(self, source: Tokens, kernel: DeviceFunction) -> list[tuple[str, str]]:
        """As for the vendor, a type that stands outside the kernels holds for those that state none."""
        marks = source.where("__task_type__")
        own = [at for at in marks if kernel.body < at < source.closing[kernel.body]]
        if marks and not own:
            bodies = [function.body for function in device_functions(source) if function.is_kernel]
            own = [at for at in marks if not any(body < at < source.closing[body] for body in bodies)]
        stated = sorted((_arguments(source, at) for at in own), key=len, reverse=True)  # the default comes last
        return [(rest[0] if rest else "true", f"::ascsim::cores_of({type_})") for type_, *rest in stated]

    def rewrite(self, source: Tokens) -> None:
        """Raises a `Fault` for a `GET_TILING_DATA` whose struct is unknown."""
        registrations = list(_registrations(source))
        for at in source.where("__default_tiling__"):
            source.out[at] = _default_tiling(source, at, registrations)
        for at in source.where("__task_type__", "__tiling_struct__", "__tiling_class__"):
            source.erase(at, source.closing[at + 1])
        for at in source.where("__tiling_definition__"):
            source.erase(at, at)
            _make_global(source, at + 1)


def name_launched_kernels(source: Tokens, cores: Mapping[str, str], otherwise: str) -> None:
    """Tells each `ICPU_RUN_KF` the name and `cores` of its kernel: the one that was named last, maybe in a lambda."""
    for at in source.where("__nearest_kernel__"):
        _, end = next(source.items(at + 2), (at, at))
        name = next((word for word in reversed(source.words[:end]) if word in cores), None)
        source.out[at] = f'"{name}", {cores[name]}' if name else f'"kernel", {otherwise}'


def _arguments(source: Tokens, mark: int) -> list[str]:
    return [source.on_one_line(first, end) for first, end in source.items(mark + 2)]


def _registrations(source: Tokens) -> Iterator[_Registration]:
    for at in source.where("__tiling_struct__"):
        literal, *pieces = _arguments(source, at)
        condition = literal.strip('"')
        if condition and not _PLAIN_CONDITION.fullmatch(condition):
            condition = "true"  # it names macros, which are gone by now
        yield _Registration(at, ", ".join(pieces), condition.replace("TILING_KEY_VAR", "g_tilingKey"))
    for at in source.where("__tiling_class__"):
        operator, struct = _arguments(source, at)
        if keyed := _KEYED_CLASS.fullmatch(operator):
            yield _Registration(at, struct, f"g_tilingKey == {keyed[1]}u")
        elif operator != f"{struct}Op":  # which is how a nested struct is registered
            yield _Registration(at, struct, "")


def _default_tiling(source: Tokens, at: int, registrations: Sequence[_Registration]) -> str:
    """Returns the struct that was registered last before this word, after a check that the key has no other."""
    defaults = sorted(each for each in registrations if not each.condition)
    if not defaults:
        file, line = source.origin(at)
        raise Fault(
            Code.SYNTAX,
            f"{file}:{line}: `GET_TILING_DATA` does not know the operator's tiling struct",
            help="name it with `REGISTER_TILING_DEFAULT`, or --include the header with `REGISTER_TILING_DATA_CLASS`",
        )
    struct = next((each for each in reversed(defaults) if each.at < at), defaults[0]).struct
    others = [f"({each.condition})" for each in registrations if each.condition and each.struct != struct]
    return f"::ascsim::expect_default_tiling({' || '.join(others)}); {struct}" if others else struct


def _make_global(source: Tokens, name: int) -> None:
    """The host defines its tiling data in a namespace. The kernel names it without one, unless it has its own."""
    for at in source.where(source[name]):
        if source.enclosing[at] < 0 and source[at - 1] in ("struct", "class", "using", "__tiling_definition__"):
            return
    scopes = list(source.heads_around(name))
    if all(head[:1] == ["namespace"] and head[1:] for head in scopes):
        outermost = name
        while source.enclosing[outermost] >= 0:
            outermost = source.enclosing[outermost]
        path = "::".join("".join(head[1:]) for head in reversed(scopes))
        source.out[source.closing[outermost]] += f" using {path}::{source[name]};"
