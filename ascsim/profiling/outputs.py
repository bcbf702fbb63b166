"""The places for a profile's files, which a command checks before the work begins."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import BinaryIO

from asc_isa.faults import Code, Fault
from ascsim.files import replacing

CSV_NAME = "PipeUtilization.csv"


def new_file(path: Path) -> AbstractContextManager[BinaryIO]:
    """As `replacing`, in a folder that is made if need be."""
    with suppress(OSError):  # writing then fails, and says why
        path.parent.mkdir(parents=True, exist_ok=True)
    return replacing(path)


def check_outputs(outputs: Mapping[str, Path], inputs: Iterable[str]) -> None:
    """`outputs` has the files by their flags. Raises a `Fault` for one that cannot be written, or must not be."""
    taken = {_identity(Path(path)): "an input" for path in inputs}
    for flag, path in outputs.items():
        way_out = f"name another place with {flag}"
        try:
            _try_writing(path)
        except OSError as error:
            raise Fault(Code.FILE, f"cannot write {path}: {error.strerror or error}", help=way_out) from None
        if os.path.exists(path) and not path.is_file():
            continue  # a pipe or a device, which is not replaced
        if owner := taken.get(_identity(path)):
            raise Fault(Code.FILE, f"{flag} would replace {path}, which is {owner}", help=way_out)
        taken[_identity(path)] = f"the file of {flag}"


def _identity(path: Path) -> object:
    """Returns the same for all names of one file."""
    try:
        status = path.stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino


def _try_writing(path: Path) -> None:
    """Leaves nothing behind: missing folders are made only when the file is."""
    if path.is_dir():
        raise OSError("it is a folder")
    if path.is_file() or not path.exists():
        folder = next(parent for parent in Path(os.path.realpath(path)).parents if parent.exists())
        tempfile.TemporaryFile(dir=folder).close()
