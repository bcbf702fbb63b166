"""Tells a dump's format from its content, and hands it to that format's reader."""

from __future__ import annotations

import re
import struct
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from ascsim.dumps.dump_file import DumpFile
from ascsim.dumps.model import Dump, Tensor

if TYPE_CHECKING:
    from ascsim.dumps.text.faults import DeviceFault

_HEAD = 1 << 16
_RAW_SUFFIXES = (".bin", ".raw", ".dat", ".data")
_TEXT_SUFFIXES = (".log", ".txt", ".csv", ".tsv")
_HEADED_SUFFIXES = (".npy", ".npz", ".pt", ".pth", ".safetensors")
_PACKED_SUFFIXES = (".gz", ".tgz", ".bz2", ".xz", ".zst", ".7z", ".rar", ".tar", ".pkl", ".pickle", ".h5", ".xlsx")
_LOG_WORDS = (b"DumpTensor", b"DumpHead", b"TPRINT", b"(msdebug)")
_CONTROLS = bytes([*range(1, 7), *range(14, 27), *range(28, 32)])
_TORCH_MAGIC = (0x1950A86A20F9469CFC6C).to_bytes(10, "little")
_CANN_START = re.compile(rb"(?s).{4}\0{4}\n\x03\d\.\d")  # the header's length, and its first field: a version
# ATB's or CANN's start, without its zero bytes, behind a byte order mark or with a changed line end.
_SAVED_AS_TEXT = re.compile(rb"(?s)(?:\xef\xbb\xbf|\xff\xfe)\$Version=|.{1,12}\n\x03\d\.\d")
_GZIP_MAGIC = b"\x1f\x8b\x08"
_FIFO_MAGIC = struct.pack("<H", 0xAE86)
WORKSPACE_MAGIC = struct.pack("<I", 0x5AA5BCCD)


def read_dump(path: str | Path, *, raw: bool = False) -> Dump:
    """Every tensor in the file. With `raw`, its bytes are bare elements whatever they look like."""
    return read_opened(DumpFile.open(Path(path)), raw=raw)


def read_faults(path: str | Path) -> list[DeviceFault]:
    """The faults of cores that the runtime has written into this file, if it is a log."""
    file = DumpFile.open(Path(path))
    if _reader_for(file) != "text.log":
        return []
    from ascsim.dumps.text import faults, log

    return faults.faults_in(file, log.plain_text(file))


def read_opened(file: DumpFile, *, raw: bool = False) -> Dump:
    if not len(file.data):
        raise file.error("it is empty", "Check that the program that wrote it finished")
    module = None if raw else _reader_for(file)
    if module is None:
        file.add(Tensor(file.bytes, offset=0))
        return file.finish("raw")
    # Imported only now, so that reading one format does not pay for the others.
    return import_module(f"ascsim.dumps.{module}").read(file)


def _reader_for(file: DumpFile) -> str | None:
    head = file.data[:_HEAD]
    if head.startswith(b"\x93NUMPY"):
        return "npy"
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return "archive"
    if head.startswith(b"\x80") and _TORCH_MAGIC in head[:32]:
        return "pytorch"
    if head[4:9] == b"\0\0\0\0{" and head[9:64].lstrip().startswith((b'"', b"}")):
        return "safetensors"
    if head.startswith(b"$Version="):
        return "atb"
    if _CANN_START.match(head):
        return "cann"
    if _SAVED_AS_TEXT.match(head[:64].replace(b"\0", b"")):
        raise file.damaged("it is a dump of ATB's or CANN's that was saved as text", "Copy it again, in binary mode")
    if is_fifo(file) or first_workspace_block(file) is not None:
        return "kernel"
    return "text.log" if _is_text(file, head) else None


def is_fifo(file: DumpFile) -> bool:
    if len(file.data) < 56 or file.data[16:18] != _FIFO_MAGIC:
        return False
    # One raw file in 65536 has this magic, so the fields around it must make sense too.
    _, core, blocks, _, _, kind = struct.unpack_from("<4I2H", file.data)
    return kind <= 2 and core < 1 << 12 and blocks <= 1 << 16


def first_workspace_block(file: DumpFile) -> int | None:
    """Where the first block with the magic starts. Cores that did not run leave theirs without it."""
    data = file.data
    usual_starts = range(0, min(len(data), 256 << 20), 1 << 20)
    for start in (data.find(WORKSPACE_MAGIC, 16, _HEAD) - 16, *usual_starts):
        if start >= 0 and data[start + 16 : start + 20] == WORKSPACE_MAGIC:
            size = struct.unpack_from("<I", data, start)[0]
            if start == 0 or (size >= 32 and start % size == 0):
                return start
    return None


def _is_text(file: DumpFile, head: bytes) -> bool:
    """Any bytes are valid elements, so where the content leaves a doubt the file's name settles it."""
    suffix = file.path.suffix.lower()
    narrow = head.replace(b"\0", b"")  # UTF-16 as ASCII
    if suffix in _TEXT_SUFFIXES or any(word in narrow for word in _LOG_WORDS):
        return True
    if head.startswith(b"version https://git-lfs"):
        raise file.damaged("it is a Git LFS pointer, not the data", "Run `git lfs pull`")
    if suffix in _HEADED_SUFFIXES:
        raise file.damaged(f"it does not begin as a {suffix} file does")
    if suffix in _PACKED_SUFFIXES:
        raise file.damaged(f"{suffix} files are not read", "Unpack it, or save the tensor as .npy")
    if head.startswith(_GZIP_MAGIC):
        file.note("it was read as raw bytes, but begins as a gzip file does; if it is one, unpack it")
        return False
    lists_numbers = re.fullmatch(rb"[-\[\s]*\d[-+.e\d]*,[-+.,\[\]\s\deinfa]*", head) is not None
    if suffix in _RAW_SUFFIXES:
        if lists_numbers:
            file.note("it was read as raw bytes, but looks like numbers in text; if it is, rename it to .txt")
        return False
    controls = len(narrow) - len(narrow.translate(None, _CONTROLS))
    tolerated = 0 if len(narrow) < len(head) else len(head) // 256
    return lists_numbers or (b"\n" in narrow and controls <= tolerated)
