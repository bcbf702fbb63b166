"""Zip files: NumPy's .npz, and the container of PyTorch's .pt."""

from __future__ import annotations

import io
import struct
import zipfile
import zlib
from typing import Any

import numpy as np

from ascsim.dumps import npy
from ascsim.dumps.model import Dump, shown
from ascsim.dumps.source import Source

# Checking a larger file would read all of it, which mapping is there to avoid.
_CHECKED_UP_TO = 64 << 20
_CHUNK = 1 << 14


class Archive:
    def __init__(self, source: Source) -> None:
        self.source = source
        file: Any = io.BytesIO(source.data) if isinstance(source.data, bytes) else source.data
        try:
            with zipfile.ZipFile(file) as directory:
                self.entries = [entry for entry in directory.infolist() if not entry.filename.endswith("/")]
        except (zipfile.BadZipFile, NotImplementedError, OSError, OverflowError, ValueError, struct.error):
            raise source.damaged("it begins as a zip file (.npz or .pt), but its end is cut off or damaged") from None
        if sum(entry.compress_size for entry in self.entries) > len(source.data):
            raise source.damaged("its zip members overlap or are cut off")

    def content(self, entry: zipfile.ZipInfo) -> np.ndarray:
        """A member's bytes, which are the file's own unless it is compressed."""
        source, offset = self.source, entry.header_offset
        what = f"zip member '{shown(entry.filename)}' at byte {offset}"
        if not 0 <= offset <= len(source.data) - 30 or source.data[offset : offset + 4] != b"PK\3\4":
            raise source.damaged(f"{what} is damaged")
        if entry.flag_bits & 1 or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise source.error(f"{what} is encrypted or packed by an unusual method", "Unzip it first")
        start = offset + 30 + sum(struct.unpack_from("<2H", source.data, offset + 26))
        content = source.bytes[start : start + entry.compress_size]
        if entry.compress_type == zipfile.ZIP_DEFLATED:
            source.spend(entry.file_size, f"unpacking {what}")
            content = _inflate(content, entry.file_size)
        # PyTorch can be told to write 0 for a checksum.
        checked = entry.CRC != 0 and len(source.data) <= _CHECKED_UP_TO
        if content.size != entry.file_size or (checked and zlib.crc32(content.data) != entry.CRC):
            raise source.damaged(f"{what} is damaged: its size or checksum is wrong")
        return content


def _inflate(packed: np.ndarray, size: int) -> np.ndarray:
    """Unpacks in small steps, and gives nothing if the data are damaged or more than `size` bytes."""
    result, filled = np.empty(size, np.uint8), 0
    stream = zlib.decompressobj(-zlib.MAX_WBITS)
    for start in range(0, packed.size, _CHUNK):
        try:
            piece = stream.decompress(packed[start : start + _CHUNK].data)
        except zlib.error:
            return result[:0]
        if filled + len(piece) > size:
            return result[:0]
        result[filled : filled + len(piece)] = np.frombuffer(piece, np.uint8)
        filled += len(piece)
        if stream.eof:
            break
    return result[:filled]


def read(source: Source) -> Dump:
    archive = Archive(source)
    for entry in archive.entries:
        if entry.filename.rpartition("/")[2] == "data.pkl":
            from ascsim.dumps import pytorch

            return pytorch.read_zip(archive, entry)
    for entry in archive.entries:
        if entry.filename.endswith(".npy"):
            npy.read_array(source, archive.content(entry), entry.filename.removesuffix(".npy"), entry.header_offset)
        else:
            source.note(f"zip member '{shown(entry.filename)}' is not a .npy array (unzip it to read it)")
    return source.finish("npz")
