"""Reading and replacing the user's files."""

from __future__ import annotations

import os
import stat
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from asc_isa.faults import Code, Fault
from assembler.support.encodings import decode_text
from assembler.support.source import PIECE, TraceText

_LONG_FILE = 32 << 20


def read_text(path: Path) -> str:
    """Returns the text of a trace, however it was saved. A pipe is fine; a device, which may never end, is not."""
    try:
        mode = path.stat().st_mode
        if not (stat.S_ISREG(mode) or stat.S_ISFIFO(mode)):
            kind = "a folder" if stat.S_ISDIR(mode) else "not a regular file"
            raise Fault(Code.FILE, f"cannot read {path}: it is {kind}", help="name a trace, such as add.asm")
        return decode_text(path.read_bytes())
    except OSError as error:
        raise Fault(Code.FILE, f"cannot read {path}: {error.strerror}", help="check the path") from None
    except ValueError as error:
        raise Fault(Code.FILE, f"cannot read {path} as a trace: {error}", help="a trace is a text file") from None


def open_text(path: Path) -> TraceText:
    """Returns the same text as `read_text`, but a long file is never in memory as a whole, unless it is UTF-16."""
    with suppress(OSError):
        if path.is_file() and (size := path.stat().st_size) > _LONG_FILE:
            with path.open("rb") as stream:
                if b"\0" not in stream.read(PIECE):  # UTF-16 has zero bytes, and cannot be cut at a byte 0x0A
                    return TraceText(partial(_pieces, path), size)
    return TraceText.of(read_text(path))


def _pieces(path: Path) -> Iterator[str]:
    try:
        with path.open("rb") as stream:
            while data := stream.read(PIECE) + stream.readline():
                yield decode_text(data)
    except (OSError, ValueError) as error:
        read_text(path)  # words the error, with the line's number in the whole file
        raise Fault(Code.FILE, f"cannot read {path} as a trace: {error}") from None


class Drafts:
    """Files that belong together. None takes the place of an earlier one until all are whole."""

    def __init__(self) -> None:
        self._targets: dict[Path, Path] = {}  # by draft

    def __enter__(self) -> Drafts:
        return self

    @contextmanager
    def of(self, path: Path) -> Iterator[BinaryIO]:
        with _writing(path):
            if path.exists() and not path.is_file():
                with path.open("wb") as stream:  # a pipe or a device is written, not replaced
                    yield stream
                return
            target = path.resolve()
            draft = target.with_name(f".{target.name[:50]}.{threading.get_native_id()}.{len(self._targets)}.part")
            with draft.open("wb") as stream:
                self._targets[draft] = target
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> None:
        try:
            if failure is None:
                for draft, target in self._targets.items():
                    with _writing(target):
                        draft.replace(target)
        finally:
            for draft in self._targets:
                draft.unlink(missing_ok=True)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(f"cannot write {path}: {error.strerror or error}") from None


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole."""
    with Drafts() as drafts, drafts.of(path) as stream:
        yield stream
