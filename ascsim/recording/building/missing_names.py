"""Picks out of a compiler's errors the vendor's names that ascsim's headers lack."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from asc_isa.faults import Code, Fault
from ascsim.recording.building.own_names import own_words

_NAME = r"[‘']([\w:]+)[^’']*[’']"
_NO_HEADER = r"error: (?:[‘'])?([\w./-]+?)(?:[’'] file not found|: No such file)"
# As g++ and clang++ put it. With two groups, the second is the scope of the first.
_UNKNOWN = [
    re.compile(pattern)
    for pattern in (
        _NO_HEADER,
        rf"error: {_NAME} (?:was not declared|has not been declared|does not name a|is not a namespace-name)",
        rf"error: there are no arguments to {_NAME}",
        rf"error: {_NAME} (?:is not a member of|in namespace) {_NAME}",
        rf"error: (?:use of undeclared identifier|unknown type name|no template named) {_NAME}(?! in)",
        rf"error: no (?:member|type|template) named {_NAME} in (?:namespace )?{_NAME}",
    )
]
_NO_MEMBER = re.compile(
    r"error: [‘'](?:using .*? = )?(?:const )?(?:class |struct )?([\w:]+).* no member named [‘'](\w+)"
)


def _unknown_names(complaints: str) -> Iterator[str]:
    for line in complaints.splitlines():
        if match := _NO_MEMBER.search(line):
            yield f"{match[1]}::{match[2]}"
        elif match := next(filter(None, (pattern.search(line) for pattern in _UNKNOWN)), None):
            yield "::".join(reversed(match.groups()))


def missing_header(complaints: str, vendor_names: Sequence[re.Pattern[str]]) -> str | None:
    """Returns the vendor's header at which preprocessing has stopped, if that is why it has."""
    match = re.search(_NO_HEADER, complaints)
    return match[1] if match and ".." not in match[1] and any(p.fullmatch(match[1]) for p in vendor_names) else None


def missing_main(complaints: str) -> Fault | None:
    """Returns a finding if that is what the linker has missed."""
    if not re.search(r"undefined (?:reference to|symbol:) [`‘']?main\b", complaints):
        return None
    way_out = (
        "add the source or library that has it, or launch the kernel from Python with `ascsim.compile`: "
        "see docs/launching.md"
    )
    return Fault(Code.FILE, "the program has no `main`", help=way_out)


def missing_names(headers: Sequence[str], complaints: str, vendor_names: Sequence[re.Pattern[str]]) -> Fault | None:
    """Returns one finding that lists them all, if there are any."""
    unknown = [name for name in _unknown_names(complaints) if any(p.fullmatch(name) for p in vendor_names)]
    if headers:  # they would have included others, which we do have
        unknown = [name for name in unknown if not own_words().issuperset(name.split("::"))]
    names = dict.fromkeys([*headers, *unknown])
    if not names:
        return None
    way_out = "check the spelling; docs/recording.md says what can be recorded, and SIMT and HCCL cannot"
    return Fault(Code.NOT_SIMULATED, f"ascsim does not have {', '.join(f'`{name}`' for name in names)}", help=way_out)
