"""Any bytes give a consistent dump or a DumpError, in bounded memory."""

import io
import random
import re
import tracemalloc
import zipfile
from math import prod
from pathlib import Path

import numpy as np
import pytest

from ascsim.dumps import DumpError
from ascsim.dumps.dump_file import DumpFile
from ascsim.dumps.reader import read_opened

HERE = Path(__file__).parent
FILES = [
    path
    for folder in ("samples", "frameworks", "cases")
    for path in sorted((HERE / folder).iterdir())
    if path.is_file() and path.suffix not in (".json", ".py", ".asm")
]
PIECES = [b"\xff\xff\xff\x7f", bytes(4), b"9" * 19, b"[", b"]", b",", b"\n", b"-", b"...", b"nan", b"1e999", b"0"]


def mutate(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        place, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        piece = rng.choice([rng.choice(PIECES), rng.randbytes(1), data[other : other + 40], b""])
        data[place : place + rng.choice([len(piece), len(piece), 0, 9])] = piece
    return bytes(data)


def check(name, data):
    try:
        dump = read_opened(DumpFile(Path(name), data))
    except DumpError as error:
        assert str(error).startswith(name)
        assert not re.search("[\0-\x1f]", str(error))
        return
    for tensor in dump.tensors:
        assert tensor.stored.ndim == 1
        assert tensor.stored.dtype == (tensor.dtype.storage if tensor.dtype else np.uint8)
        assert tensor.shape is None or prod(tensor.shape) == tensor.size
        assert tensor.missing is None or (tensor.missing.size == tensor.size and tensor.problems)
        assert tensor.cut_off is None or tensor.problems
        if tensor.dtype or tensor.printed is not None:
            assert len(tensor.listed(8)) <= 8


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_mutated_files(path):
    rng, data = random.Random(path.name), path.read_bytes()
    for _ in range(80):
        check(path.name, mutate(data, rng))


def test_mutated_members_of_sound_archives():
    rng = random.Random(1)
    with zipfile.ZipFile(HERE / "frameworks" / "tree.pt") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    for _ in range(200):
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, mutate(content, rng) if name.endswith(".pkl") else content)
        check("x.pt", file.getvalue())


@pytest.mark.parametrize("piece", ["[", " ", "9", "1,", "[1],\n", "\x1b[", "DumpTensor", "Shape: [1,", "0x0: {"])
@pytest.mark.parametrize(
    "start",
    ["DumpTensor: desc=1, addr=0, data_type=int8, position=UB\n[", "TPRINT 9999999999x9999999999\n", "(msdebug) x"],
)
def test_long_runs_take_little_memory(start, piece):
    data = (start + piece * (20_000 // len(piece))).encode()
    tracemalloc.start()
    check("x.log", data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 16 << 20
