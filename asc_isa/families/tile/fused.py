"""A product and a sum in one call, which also reads `dst`."""

from asc_isa.dtypes import F16, F32
from asc_isa.families.tile.lanes import (
    DST,
    FLOATS,
    SAME_VALID,
    SRC0,
    SRC1,
    has_elements,
    lanewise,
    on_each,
    on_vector_unit,
    row_major_or_dense,
)
from asc_isa.params import Param, U, tile

_FORMS = on_each((DST, SRC0, SRC1), FLOATS, FLOATS)
_SCALED = ((F16, F16), (F32, F32), (F32, F16))

TMULADDDST = lanewise("TMULADDDST", "Add src0 * src1 to `dst`.", _FORMS)
TFUSEDMULADD = lanewise("TFUSEDMULADD", "Replace `dst` by src0 * dst + src1.", _FORMS)
TFUSEDMULADDRELU = lanewise("TFUSEDMULADDRELU", "Replace `dst` by max(src0 * dst + src1, 0).", _FORMS)
TAXPY = on_vector_unit(
    "TAXPY",
    "Add src0 * scalar to `dst`.",
    on_each((DST, tile("src0", dtype=U), Param("scalar", U)), _SCALED, _SCALED, a2=[has_elements("dst")]),
    row_major_or_dense,
    SAME_VALID,
)
