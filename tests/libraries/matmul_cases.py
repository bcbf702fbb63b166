"""Operands and tilings for the tests of the Matmul library."""

import functools
import re
from pathlib import Path

import numpy as np

import ascsim
from asc_isa.dtypes import SPELLINGS
from tests.exact import codes_of

HEADER = Path(ascsim.__file__).parent / "recording/include/ascsim/cpp/tiling/structs/matmul.h"
FIELDS = re.findall(r"FIELD\(int32_t, (\w+)\)", HEADER.read_text())


@functools.cache
def program(chip):
    return ascsim.compile(Path(__file__).with_name("matmul.cpp"), product=chip, auto_sync=False)


def generator(request):
    """Each test has numbers of its own."""
    return np.random.default_rng(list(request.node.name.encode()))


def case(m, n, k, base=(16, 16, 32), *, transposes=(0, 0), tail=(-1, -1, -1), atomic=0, option=0, **fields):
    """Returns the kernels' `Case` for one core's product. `fields` go into the tiling."""
    tiling = dict.fromkeys(FIELDS, 0) | dict.fromkeys(("depthA1", "depthB1", "stepM", "stepN", "stepKa", "stepKb"), 1)
    tiling |= {
        "M": m,
        "N": n,
        "Ka": k,
        "Kb": k,
        "singleCoreM": m,
        "singleCoreN": n,
        "singleCoreK": k,
        "dbL0A": 1,
        "dbL0B": 1,
        "dbL0C": 1,
    }
    tiling |= dict(zip(("baseM", "baseN", "baseK"), base)) | fields
    numbers = dict(zip(("transposes_a", "transposes_b", "m", "n", "k"), (*transposes, *tail)))
    return {"tiling": tiling, "atomic": atomic, "option": option, **numbers}


def random_steps(random):
    """Returns fields of a tiling that change only the order of the work."""
    step, copies = int(random.integers(1, 4)), int(random.integers(1, 3))
    depths = {"depthA1": step * copies, "depthB1": step * copies, "dbL0A": copies, "dbL0B": copies}
    return dict(stepKa=step, stepKb=step, dbL0C=copies, iterateOrder=int(random.integers(2)), **depths)


def small(random, *shape):
    """Every element type holds these, and their sums are exact."""
    return random.integers(-3, 4, shape).astype(np.float64)


def stored(values, type_name):
    dtype, values = SPELLINGS[type_name], np.ascontiguousarray(values)
    if dtype.bits == 32:
        return values.astype(np.float32 if type_name == "float" else np.int32)
    codes = codes_of(values, dtype) if "int" not in type_name else values.astype(np.int8).view(np.uint8)
    return codes if dtype.bits > 4 else (codes.flat[0::2] & 15) | (codes.flat[1::2] << 4)


def in_fractals(matrix, width, rows=16):
    """NZ: columns `width` wide follow each other, padded with zeros to whole fractals."""
    padded = np.pad(matrix, ((0, -matrix.shape[0] % rows), (0, -matrix.shape[1] % width)))
    return padded.reshape(len(padded), -1, width).transpose(1, 0, 2)


def line_of(source, mark):
    return next(number for number, line in enumerate(source.read_text().splitlines(), 1) if line.endswith(f"// {mark}"))
