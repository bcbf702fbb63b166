"""Keeps the user's macros out of our headers.

`-DN=64` would break each template of ours with a parameter `N`, although the vendor's headers may not mind it. Such
a source is preprocessed again, through wrappers that put those macros aside for as long as one of our headers is read.
"""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ascsim.recording.building.own_names import INCLUDE, own_macros, own_words

_MARKER = re.compile(r'^# (\d+) "((?:[^"\\\n]|\\.)*)"([ \d]*)$', re.MULTILINE)
_DEFINITION = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)", re.MULTILINE)
_DEFINING_FLAG = re.compile(r"-D(?!__)(\w+)")
_OURS = f"{INCLUDE}/"


def without_clashes(preprocess: Callable[[str, Sequence[str]], str], source: str, flags: Sequence[str]) -> str:
    """Returns the preprocessed text. `flags` are all that name a header or a macro."""
    text = preprocess(source, flags)
    markers = [(int(line), file, "3" in kinds) for line, file, kinds in _MARKER.findall(text)]
    ours = [file.startswith(_OURS) for _, file, _ in markers]
    entered = {markers[at][1] for at in range(1, len(markers)) if ours[at] and not ours[at - 1]}
    if not entered:
        return text
    by_flags = {match[1] for match in map(_DEFINING_FLAG.match, flags) if match}
    defined = {*by_flags, *_defined_before_our_headers(markers)}
    clashing = defined and defined & own_words() - own_macros()
    if not clashing:
        return text
    # A source may have a fallback for a standard macro, such as `UINT32_MAX`, which our headers must go on seeing.
    headers = [flag for header in sorted(entered) for flag in ("-include", header)]
    product = [flag for flag in flags if flag.startswith("-D__")]
    clashing -= set(_DEFINITION.findall(preprocess(os.devnull, ["-dM", "-I", str(INCLUDE), *product, *headers])))
    with tempfile.TemporaryDirectory() as folder:
        wrappers = {header: os.path.join(folder, os.path.relpath(header, INCLUDE)) for header in entered}
        for header, wrapper in wrappers.items():
            _write_wrapper(Path(wrapper), header, sorted(clashing))
        through_wrappers = [wrappers.get(flag, flag) for flag in _without_dependency_files(flags)]
        return preprocess(source, ["-I", folder, *through_wrappers]).replace(f'"{folder}/', f'"{_OURS}')


def _defined_before_our_headers(markers: Sequence[tuple[int, str, bool]]) -> Iterator[str]:
    """Each marker has a line, its file, and whether that is a system header."""
    last = max(at for at, (_, file, _) in enumerate(markers) if file.startswith(_OURS))
    resumes_at = {file: line for line, file, _ in reversed(markers[last:])}
    for file in {file for _, file, is_system in markers[:last] if not is_system and not file.startswith(_OURS)}:
        if os.path.isfile(file):
            lines = Path(file).read_text("utf-8-sig", "replace").split("\n")
            yield from _DEFINITION.findall("\n".join(lines[: resumes_at[file] - 1 if file in resumes_at else None]))


def _write_wrapper(wrapper: Path, header: str, macros: Sequence[str]) -> None:
    hide = "".join(f'#pragma push_macro("{name}")\n#undef {name}\n' for name in macros)
    restore = "".join(f'#pragma pop_macro("{name}")\n' for name in macros)
    wrapper.parent.mkdir(parents=True, exist_ok=True)
    wrapper.write_text(f'{hide}#include "{header}"\n{restore}', "utf-8")


def _without_dependency_files(flags: Sequence[str]) -> list[str]:
    """The first pass has written them, and they must not name the wrappers."""
    takes_value = ("-MF", "-MT", "-MQ")
    return [
        flag for before, flag in zip(["", *flags], flags) if not flag.startswith("-M") and before not in takes_value
    ]
