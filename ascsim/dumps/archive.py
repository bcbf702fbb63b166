"""Zip files: NumPy's .npz, and the container of PyTorch's .pt."""

from __future__ import annotations

import io
import struct
import zipfile
import zlib
from typing import BinaryIO

import numpy as np

from ascsim.dumps import npy
from ascsim.dumps.dump_file import DumpFile
from ascsim.dumps.model import Dump, shown

# Checking a larger file would read all of it, which mapping is there to avoid.
_CHECKED_UP_TO = 64 << 20
_CHUNK = 1 << 18
# What zipfile raises for damage.
_DAMAGE = (
    zipfile.BadZipFile,
    EOFError,
    NotImplementedError,
    OSError,
    OverflowError,
    ValueError,
    struct.error,
    zlib.error,
)


class Archive:
    def __init__(self, file: DumpFile, stream: BinaryIO) -> None:
        self.file = file
        self._stream = stream
        try:
            self._zip = zipfile.ZipFile(stream)
        except _DAMAGE:
            raise file.damaged("it begins as a zip file (.npz or .pt), but its end is cut off or damaged") from None
        self.entries = [entry for entry in self._zip.infolist() if not entry.filename.endswith("/")]
        if sum(entry.compress_size for entry in self.entries) > len(file.data):
            raise file.damaged("its zip members overlap or are cut off")

    def content(self, entry: zipfile.ZipInfo) -> np.ndarray:
        """Returns a member's bytes: a view of the file, unless the member is compressed."""
        what = f"zip member '{shown(entry.filename)}' at byte {entry.header_offset}"
        # zipfile unpacks bzip2 and LZMA with no bound on memory.
        if entry.flag_bits & 1 or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self.file.error(f"{what} is encrypted or packed by an unusual method", "Unzip it first")
        is_compressed = entry.compress_type == zipfile.ZIP_DEFLATED
        if is_compressed:
            self.file.spend(entry.file_size, f"unpacking {what}")
        if entry.CRC == 0:  # PyTorch can be told to write 0 for a checksum; zipfile does not check None
            entry.CRC = None  # type: ignore[assignment]
        try:
            content = self._unpacked(entry) if is_compressed else self._mapped(entry)
        except _DAMAGE:
            content = None
        if content is None or content.size != entry.file_size:
            raise self.file.damaged(f"{what} is damaged: its header, size or checksum is wrong")
        return content

    def _unpacked(self, entry: zipfile.ZipInfo) -> np.ndarray:
        """In chunks, since one `read` would hold the bytes twice."""
        content, filled = np.empty(entry.file_size, np.uint8), 0
        with self._zip.open(entry) as member:
            while chunk := member.read(_CHUNK):
                content[filled : filled + len(chunk)] = np.frombuffer(chunk, np.uint8)
                filled += len(chunk)
        return content[:filled]

    def _mapped(self, entry: zipfile.ZipInfo) -> np.ndarray:
        """zipfile finds and checks a stored member, but cannot map it, and it may be larger than memory."""
        with self._zip.open(entry) as member:
            start = self._stream.tell()
            if len(self.file.data) <= _CHECKED_UP_TO:
                while member.read(_CHUNK):
                    pass
        return self.file.bytes[start : start + entry.compress_size]


def read(file: DumpFile) -> Dump:
    with io.BytesIO(file.data) if isinstance(file.data, bytes) else file.path.open("rb") as stream:
        return _read_members(Archive(file, stream))


def _read_members(archive: Archive) -> Dump:
    file = archive.file
    for entry in archive.entries:
        if entry.filename.rpartition("/")[2] == "data.pkl":
            from ascsim.dumps import pytorch

            return pytorch.read_zip(archive, entry)
    for entry in archive.entries:
        if entry.filename.endswith(".npy"):
            npy.read_array(file, archive.content(entry), entry.filename.removesuffix(".npy"), entry.header_offset)
        else:
            file.note(f"zip member '{shown(entry.filename)}' is not a .npy array (unzip it to read it)")
    return file.finish("npz")
