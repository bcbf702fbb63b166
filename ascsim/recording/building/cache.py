"""Keeps compiled objects between runs, by a hash of all that they were made from."""

from __future__ import annotations

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from asc_isa.faults import Fault
from ascsim.files import replacing

_MOST_BYTES = 512 << 20


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "ascsim")


def make_cached(target: Path, ingredients: Iterable[bytes], make: Callable[[], object]) -> None:
    """Copies the object to `target`, or has `make` write it there. A cache that cannot be used only costs time."""
    digest = hashlib.sha256()
    for each in ingredients:
        digest.update(hashlib.sha256(each).digest())
    folder = cache_folder()
    kept = folder / f"{digest.hexdigest()[:32]}.o"
    try:
        shutil.copyfile(kept, target)
    except OSError:
        make()
        with suppress(OSError, Fault):
            folder.mkdir(parents=True, exist_ok=True)
            with replacing(kept) as stream:
                stream.write(target.read_bytes())
            _drop_least_used(folder)
    else:
        with suppress(OSError):
            os.utime(kept)


def _drop_least_used(folder: Path) -> None:
    total = 0
    for path, status in sorted(((each, each.stat()) for each in folder.glob("*.o")), key=lambda e: -e[1].st_mtime):
        total += status.st_size
        if total > _MOST_BYTES:
            path.unlink(missing_ok=True)
