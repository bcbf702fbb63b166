"""Transposing, padding, joining and interleaving tiles."""

from math import prod

from asc_isa.dtypes import I8, U8
from asc_isa.families.tile.checks import SMALL_FLOATS, UP_TO_32_BITS, has_layout, only_if, same_element_size
from asc_isa.families.tile.in_ub import (
    INDEX_16,
    INDEX_32,
    by_product,
    requires,
    row_major,
    same_rows,
    same_valid,
    tiles,
    valid_is,
)
from asc_isa.families.tile.lanes import IN_ORDER, TMP
from asc_isa.faults import WARNING, Code
from asc_isa.instruction import Call, Form, Instruction, is_950
from asc_isa.params import Location, Param, U, option, tile
from asc_isa.products import ONLY_950, Pipe
from asc_isa.rules import Breach, rule
from asc_isa.tile_enums import FILL_PAD_MODE, PAD_VALUE

_MOVED = (tile("dst", dtype=None), tile("src"))
_ON_950 = (*UP_TO_32_BITS, *SMALL_FLOATS)

_CONVERSIONS = ("NCHW to NC1HWC0", "GNCHW to GNC1HWC0", "NC1HWC0 to FRACTAL_Z", "GNC1HWC0 to FRACTAL_Z")
_CONVERSIONS_OF_A2 = ("NC1HWC0 to NCHW", "GNC1HWC0 to GNCHW", "NCDHW to FRACTAL_Z_3D")


@rule(
    Code.CONSTRAINT,
    f"`src` must have layout ND, or the layouts be {', '.join(_CONVERSIONS)}; "
    f"on A2 and A3 also {', '.join(_CONVERSIONS_OF_A2)}",
)
def transposable(call: Call) -> Breach | None:
    src, dst = call["src"], call["dst"]
    found = f"{src.layout} to {dst.layout}"
    is_known = found in _CONVERSIONS or (found in _CONVERSIONS_OF_A2 and not is_950(call))
    return None if is_known or (src.layout == "ND" and not dst.conv) else Breach("src", f"found {found}")


def _shapes_agree(call: Call) -> bool:
    src, dst = call["src"], call["dst"]
    if not src.conv:
        return True
    source, target = src.conv.shape, dst.conv.shape
    if src.layout == "NCDHW":
        n, c, *space = source
        return target[:2] == (prod(space) * -(-c // target[3]), -(-n // target[2]))
    if dst.layout == "FRACTAL_Z":
        *groups, n, c1, h, w, c0 = source
        return (prod(target[:-3]), target[-3], target[-1]) == (prod(groups) * c1 * h * w, -(-n // target[-2]), c0)
    (*outer, c, h, w), blocked = (source, target) if len(source) < len(target) else (target, source)
    return blocked[:-1] == (*outer, -(-c // blocked[-1]), h, w)


def _within_16_bit_indices(call: Call) -> bool:
    src = call["src"]
    addressed = call["dst"] if src.rows < src.cols else src
    return bool(src.conv) or src.dtype.size == 4 or addressed.rows * addressed.cols <= 1 << 16


TTRANS = Instruction(
    "TTRANS",
    "Transpose the valid region of `src`, or move the channels of a convolution tile to another layout.",
    by_product((*_MOVED, TMP), UP_TO_32_BITS, _ON_950),
    pipe=Pipe.V,
    rules=[
        same_element_size,
        transposable,
        requires("dst", "`dst` must have the shape that `src` has in its layout", _shapes_agree),
        *only_if(
            is_950,
            "on the 950",
            requires("src", "a tile of 8 or 16 bits has at most 65536 elements", _within_16_bit_indices, Code.RANGE),
        ),
        IN_ORDER,
    ],
    notes=[
        "A2 and A3 go through `tmp`, so `dst` may be `src`, and write whole blocks. Where a row of `dst` is no "
        "multiple of 16 elements (32 of 8 bits), their scalar unit does it directly. The 950 ignores `tmp`.",
        "Memory must hold the channels of `src` padded to whole blocks of C0, and the images of a group padded to N0.",
    ],
)


def fill_mode(call: Call) -> str:
    return call.get("mode", call.tag)


@rule(Code.CONSTRAINT, "`dst` must have the rows and columns of `src`, or to expand it at least as many")
def holds_src(call: Call) -> Breach | None:
    target, source = ((call[name].rows, call[name].cols) for name in ("dst", "src"))
    fits = target == source or (fill_mode(call) == "Expand" and tuple(map(max, target, source)) == target)
    return None if fits else Breach("dst", f"found {list(target)} for {list(source)}")


@rule(Code.CONSTRAINT, "`dst` must have a pad value")
def has_pad(call: Call) -> Breach | None:
    return Breach("dst", "found Null", "declare it with pad=Zero, Min or Max") if call["dst"].pad == "Null" else None


def _padding(tag: str, *options: Param) -> list[Form]:
    return by_product((*_MOVED, *options), UP_TO_32_BITS, _ON_950, tag, same_element_size, holds_src, has_pad, IN_ORDER)


_PAD_NOTES = [
    "It pads to the last column of `dst` and to its last valid row. A2 and A3 take the rest of a row's last block "
    "for padded already if both tiles have one pad value."
]

TFILLPAD = Instruction(
    "TFILLPAD",
    "Copy the valid region of `src` and surround it with the pad value of `dst`; in L1, clear around the valid region.",
    [
        *_padding("Normal", option("mode", FILL_PAD_MODE, "Normal")),
        *(
            form._replace(pipe=Pipe.MTE2)
            for form in by_product(
                (*tiles("dst src", location=Location.MAT), option("PadVal", PAD_VALUE, "Zero")),
                UP_TO_32_BITS,
                _ON_950,
                "l1",
                has_layout("dst", "NZ"),
                requires("dst", "in L1 the pad value must be Zero or Null", lambda c: c["dst"].pad in ("Zero", "Null")),
            )
        ),
    ],
    pipe=Pipe.V,
    notes=[*_PAD_NOTES, "In L1 it copies nothing, ignores `PadVal`, and leaves the rest of a row's last block."],
)
TFILLPAD_INPLACE = Instruction(
    "TFILLPAD_INPLACE", "TFILLPAD that copies nothing.", _padding("InPlace"), pipe=Pipe.V, notes=_PAD_NOTES
)
TFILLPAD_EXPAND = Instruction(
    "TFILLPAD_EXPAND", "TFILLPAD into a larger tile.", _padding("Expand"), pipe=Pipe.V, notes=_PAD_NOTES
)


def _joined_columns(call: Call) -> int:
    return call["src0"].valid[1] + call["src1"].valid[1]


_JOINED = tiles("dst src0 src1")
_COUNTED = [(dtype, count) for dtype in UP_TO_32_BITS for count in (I8, U8, *INDEX_16, *INDEX_32)]

TCONCAT = Instruction(
    "TCONCAT",
    "Put each row of `src1` behind that of `src0`: their valid columns, or as many as the index tiles say.",
    [
        Form(
            _JOINED,
            types=UP_TO_32_BITS,
            rules=(
                requires("dst", "both must fit in `dst`", lambda call: _joined_columns(call) <= call["dst"].cols),
                requires(  # only a debug build checks this, and the code does not depend on it
                    "dst",
                    "on the 950, both must fill the valid columns of `dst`",
                    lambda call: not is_950(call) or _joined_columns(call) == call["dst"].valid[1],
                )._replace(severity=WARNING),
            ),
        ),
        Form((*_JOINED, *tiles("src0Idx src1Idx", dtype=U)), "counted", types=_COUNTED),
        Form(
            (*_JOINED, *tiles("dstIdx src0Idx src1Idx", dtype=U)),
            "counted",
            types=_COUNTED,
            rules=(requires("dstIdx", "`dstIdx` must have one valid column", lambda c: c["dstIdx"].valid[1] == 1),),
        ),
    ],
    pipe=Pipe.V,
    rules=[*row_major("dst src0 src1"), *same_rows("dst", "src0 src1"), IN_ORDER],
    notes=[
        "A row of an index tile starts with the number of elements times the size of an index. What passes the valid "
        "columns of `dst` is dropped.",
        "Without them, A2 and A3 copy whole blocks, or `src1` on PIPE_S if it does not start a block of `dst`.",
    ],
)

_TWO_TO_TWO = Form(tiles("dst1 dst0 src1 src0"), rules=(*row_major("src0 src1"), *same_valid("dst0", "src0 src1")))
_TWO_RESULTS = (*row_major("dst0 dst1"), *same_valid("dst0", "dst1"), IN_ORDER)
_EVEN_COLUMNS = requires("dst0", "the valid columns must be even", lambda call: call["dst0"].valid[1] % 2 == 0)

TINTERLEAVE = Instruction(
    "TINTERLEAVE",
    "Alternate the elements of each row of `src0` and `src1`; `dst0` gets the first half and `dst1` the second.",
    [_TWO_TO_TWO],
    pipe=Pipe.V,
    products=ONLY_950,
    types=UP_TO_32_BITS,
    rules=[*_TWO_RESULTS, _EVEN_COLUMNS._replace(severity=WARNING)],
    notes=["With an odd number of columns, both results get the middle one of `src0`, and neither the last of `src1`."],
)

TDEINTERLEAVE = Instruction(
    "TDEINTERLEAVE",
    "Of each row of `src`, or of `src0` followed by `src1`, `dst0` gets the even elements and `dst1` the odd ones.",
    [
        _TWO_TO_TWO,
        Form(
            tiles("dst1 dst0 src"),
            rules=(
                *row_major("src"),
                valid_is(
                    "dst0", "half as wide as that of `src`", lambda c: (c["src"].valid[0], c["src"].valid[1] // 2)
                ),
            ),
        ),
    ],
    pipe=Pipe.V,
    products=ONLY_950,
    types=UP_TO_32_BITS,
    rules=_TWO_RESULTS,
)
