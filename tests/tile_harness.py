"""Runs one tile instruction on NumPy arrays."""

import numpy as np
from harness import findings

from asc_isa.dtypes import dtype_named


def declared(name, values, layout="ND", given=True):
    """A tile whose valid region has this shape, type and data, with spare rows and columns around it."""
    values = np.atleast_2d(values)
    dtype, (rows, cols) = dtype_named(values.dtype.name), values.shape
    block = 32 // dtype.size
    shape = (rows + 1, (cols // block + 1) * block) if layout == "ND" else ((rows // block + 1) * block, cols)
    data = f' = hex("{values.tobytes().hex()}")' if given else ""
    return f".tile Vec {dtype} {name}{list(shape)} valid={[rows, cols]} layout={layout}{data}"


def trace(call, expected, columns=(), tolerance="", before="", **sources):
    """`expected` is what `dst` must hold, or a dict of results. Tiles named in `columns` have layout DN."""
    expected = expected if isinstance(expected, dict) else {"dst": expected}
    lines = [
        declared(name, values, "DN" if name in columns else "ND", name in sources)
        for name, values in {**expected, **sources}.items()
    ]
    checks = [f'.expect {name} = hex("{values.tobytes().hex()}") {tolerance}' for name, values in expected.items()]
    return "\n".join([*lines, before, call, *checks])


def gives(product, call, expected, notes=(), **details):
    """The call gives the expected values, with no finding but these notes."""
    found = findings(trace(call, expected, **details), product)
    assert [finding.code for finding in found] == list(notes), "\n".join([call, *map(str, found)])


def f32(*values):
    return np.array(values, np.float32)


def f16(*values):
    return np.array(values, np.float16)


def i16(*values):
    return np.array(values, np.int16)


def i32(*values):
    return np.array(values, np.int32)


def control(bit, on=True):
    """Lines that change one bit of the control register."""
    change = f"| (1 << {bit})" if on else f"& ~(1 << {bit})"
    return f".var int64_t word\nword = asc_get_ctrl\nasc_set_ctrl word {change}"
