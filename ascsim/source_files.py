"""Reads the C++ and Python files that a trace's `.loc` directives name."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from assembler.support.encodings import decode_text
from assembler.support.source import SourceLine

# A stranger's trace may name any file, and what we read of it may end up in a page that is passed on.
_SUFFIXES = {".asc", ".c", ".cc", ".cce", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".inc", ".inl", ".py"}
_MOST_BYTES = 16 << 20


def find_source(file: str, trace: str) -> Path | None:
    """A relative path is from the working folder, as the recorder wrote it, or else from the trace's."""
    for path in (Path(file), Path(trace).parent / file):
        try:
            if path.suffix.lower() in _SUFFIXES and path.is_file():
                return path
        except OSError:
            continue
    return None


def source_lines(file: str, trace: str) -> Sequence[str]:
    """Returns no lines for a file that is gone, or cannot be read."""
    path = find_source(file, trace)
    try:
        status = path.stat() if path else None
        if not (path and status) or status.st_size > _MOST_BYTES:
            return ()
        return _read(path.absolute(), status.st_mtime_ns, status.st_size)
    except OSError:
        return ()


@lru_cache(maxsize=256)
def _read(path: Path, *version: int) -> Sequence[str]:
    return decode_text(path.read_bytes(), lenient=True).split("\n")


def source_text(place: SourceLine | None, trace: str) -> str:
    """Returns that line as it is now, without its indentation; or nothing."""
    lines = source_lines(place.file, trace) if place else ()
    return lines[place.line - 1].strip() if place and 0 < place.line <= len(lines) else ""
