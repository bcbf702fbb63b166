"""Sorting and merging. Their operands may come packed into words."""

from collections.abc import Sequence

from asc_isa.builtins.mapping import BuiltinCall, Issued, Passed, issued, renamed
from asc_isa.builtins.vector.forms import repeat_forms, vector_builtin
from asc_isa.dtypes import U8, U32, U64
from asc_isa.enums import ConfigType
from asc_isa.families.vector import sort
from asc_isa.families.vector.forms import FLOATS
from asc_isa.families.vector.sort import LISTS
from asc_isa.faults import not_simulated
from asc_isa.instruction import Form
from asc_isa.params import Param, ub
from asc_isa.products import EVERY_PRODUCT, ONLY_950

_SORT = ConfigType("the word of `vbs`", "unused:56 repeat:8")
_MERGE = ConfigType("the word of `vmrgsort4`", "repeat:8 valid_bit:4 if_exhausted_suspension:1 unused:51")
_LENGTHS = ConfigType("the lengths of `vmrgsort4`", " ".join(f"element_length_{i}:16" for i in range(LISTS)))


def _fields(call: BuiltinCall, name: str, layout: ConfigType) -> dict[str, int]:
    """Returns the fields of a word, and refuses it if it has other bits."""
    word = call.value(name)
    fields = {field: layout.get(word, field) for field in layout.fields if field != "config"}
    if fields.pop("unused", 0):
        raise not_simulated(f"{word:#x} as {layout}", help=f"it models only the bits of {', '.join(fields)}")
    return fields


_SCORES = (ub("dst"), ub("src0"), ub("src1", U32))
SORT = vector_builtin(
    "vbitsort",
    sort.BITSORT.summary,
    [Form((*_SCORES, Param("repeat", U8)))],
    lambda call: issued("asc_bitsort", *call.passed()),
    products=EVERY_PRODUCT,
    types=FLOATS,
)
SORT_BY_WORD = vector_builtin(
    "vbs",
    sort.BITSORT.summary,
    [Form((*_SCORES, Param("config", U64)))],
    lambda call: issued("asc_bitsort", *call.passed("config"), _fields(call, "config", _SORT)["repeat"]),
    products=ONLY_950,
    types=FLOATS,
)


def _merge(call: BuiltinCall) -> Issued:
    rest: Sequence[int | Passed]
    if "config" in call:
        fields = _fields(call, "config", _MERGE) | _fields(call, "lengths", _LENGTHS)
        valid_bit, rest = fields["valid_bit"], [fields[param.name] for param in _UNPACKED.params[2:]]
    else:
        valid_bit, rest = call.value("valid_bit"), call.passed("dst", "src")
    # Callers give only as many addresses as there are lists, and what follows them may be anything.
    lists = [call["src"].element(i if valid_bit >> i & 1 else 0) for i in range(LISTS)]
    return issued("asc_mrgsort4", call["dst"], lists, *rest)


(_UNPACKED,) = repeat_forms(sort.MRGSORT4)
_PACKED = _UNPACKED._replace(params=(*_UNPACKED.params[:2], Param("lengths", U64), Param("config", U64)))
MERGE = vector_builtin("vmrgsort4", sort.MRGSORT4.summary, [_UNPACKED, _PACKED], _merge, products=EVERY_PRODUCT)
TAKEN = renamed("get_vms4_sr", sort.GET_VMS4_WORD)
