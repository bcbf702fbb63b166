"""PTO's operands, as runtime/tiles.cpp sends them. Each state of a tile or a view is declared under its own name."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from asc_isa.dtypes import BOOL, I8, SPELLINGS, U8
from asc_isa.enums import EnumType
from asc_isa.fifos import FIFO_OPTIONS
from asc_isa.instruction import Overload
from asc_isa.params import FIFO, Location, TileType, ViewType
from asc_isa.products import Product
from asc_isa.tile_enums import COMPACT_MODE, GLOBAL_LAYOUT, PAD_VALUE
from asc_isa.tiles import PLAIN as PLAIN_LAYOUTS
from asc_isa.tiles import Conv, natural_fractal, natural_layout
from asc_isa.views import dense_strides
from ascsim.recording.lines.numbers import OFFSET, decimal
from ascsim.recording.lines.templates import Piece, flat, joined
from ascsim.recording.spelling.holes import Number
from ascsim.recording.spelling.operands import Address, Enumerator, Operand, Scalar, TypeName, member_text
from assembler.values.expr import Expr, constant

if TYPE_CHECKING:
    from ascsim.recording.spelling.shapes import ShapeReader

_CONV_FIELDS = {name: default for name, default in Conv._field_defaults.items() if name != "pad_list"}
_NO_TEMPLATE = ("signed", "index", "offset", "waits", "signals")  # options that no number between `<` and `>` sets


@dataclass
class Declared(Operand):
    """A tile, a view or a fifo."""

    type: Any
    piece: Piece
    ring: Piece | None = None  # of a fifo in global memory

    def expr(self) -> Expr:
        return constant(self.type, None)

    def spelt(self, wanted: Any, with_type: bool) -> Piece:
        return self.piece


def _numbers(fields: Iterator[str], count: int) -> list[int]:
    return [int(next(fields)) for _ in range(count)]


def _list(fields: Iterator[str]) -> list[int]:
    return _numbers(fields, int(next(fields)))


def _spelt(options: dict[str, Any]) -> str:
    return "".join(f" {name}={value}" for name, value in options.items() if value is not None)


def _unless(value: Any, default: Any) -> Any:
    return None if value == default else value


def _whole_text(pointer: Address) -> str:
    """Returns a pointer with its offset written out, for a declaration."""
    return flat(replace(pointer, offset=Number(pointer.offset.needed())).spelt(None, False))


def _tile(reader: ShapeReader, name: str) -> Operand:
    fields = reader.fields
    moved, dtype, layout = int(next(fields)), SPELLINGS[next(fields)], next(fields)
    where, fractal, compact, pad, dynamic_rows, dynamic_cols, site, address, k_aligned, *valid = _numbers(fields, 11)
    location, shape = list(Location)[where], _list(fields)
    options: dict[str, Any] = {"layout": _unless(layout, natural_layout(reader.speller.product, location))}
    if len(shape) == 2:
        options["valid"] = _unless(valid, shape)
        options["fractal"] = _unless(fractal, natural_fractal(location))
        options["compact"] = member_text(COMPACT_MODE, compact) if compact else None
        options["pad"] = member_text(PAD_VALUE, pad) if 0 < pad < 2**32 else None
        options["pad_value"] = decimal(pad % (1 << min(32, dtype.bits)), dtype) if pad >> 32 else None
        options["dynamic"] = "true" if dynamic_rows else None
        options["dynamic_cols"] = None if dynamic_cols == dynamic_rows else "true" if dynamic_cols else "false"
        options["k_aligned"] = "true" if k_aligned else None
    else:
        for (field, default), value in zip(_CONV_FIELDS.items(), _list(fields), strict=True):
            options[field] = _unless(value, default)
        options["pad_list"] = _unless(_list(fields), [0] * 4)
        options["pad_value"] = decimal(bits, dtype) if (bits := int(next(fields))) else None
    rest = f"{shape} @ {address % 2**64:#x}{_spelt(options)}"
    key = (moved, str(shape), _spelt(options)) if moved else rest
    piece = reader.speller.local(key, name, f".tile {location.value} {dtype}", rest, site)
    return Declared(TileType(location, dtype), piece)


def _view(reader: ShapeReader, name: str) -> Operand:
    fields = reader.fields
    moved, dtype, layout = int(next(fields)), SPELLINGS[next(fields)], member_text(GLOBAL_LAYOUT, int(next(fields)))
    address = reader.address(dtype)
    shape, strides = _list(fields), _list(fields)
    first = 3 if layout in PLAIN_LAYOUTS and shape[:3] == [1, 1, 1] else 0
    dense = list(dense_strides(tuple(shape), layout, dtype))
    options = _spelt(
        {"shape": shape[first:], "stride": _unless(strides[first:], dense[first:]), "layout": _unless(layout, "ND")}
    )
    # One view of the buffer's start serves every window, so that loops over them can be found.
    pointer = address.spelt(None, False)
    is_window = not moved and pointer.template.endswith(OFFSET)
    rest = f" = {pointer.template[:-1] if is_window else _whole_text(address)}{options}"
    piece = reader.speller.local((moved, dtype, options) if moved else rest, name, ".view", rest)
    return Declared(ViewType(dtype), joined(piece, Piece(OFFSET, pointer.numbers)) if is_window else piece)


def _fifo(reader: ShapeReader, name: str) -> Operand:
    _, number, site = _numbers(reader.fields, 3)
    address = reader.address(U8, is_offset_fixed=True)
    options = {}
    for param, value in zip(FIFO_OPTIONS, _list(reader.fields), strict=True):
        spelt = member_text(param.type, value) if isinstance(param.type, EnumType) else value
        options[param.name] = _unless(spelt, param.default)
    has_ring = reader.speller.product is not Product.A950 or options["dir"].endswith("_GM")
    ring = Piece(_whole_text(address)) if has_ring else None
    rest = (f" = {ring.template}" if ring else "") + _spelt(options)
    return Declared(FIFO, reader.speller.local((number, rest), name, ".fifo", rest, site), ring)


READERS = {"tile": _tile, "view": _view, "fifo": _fifo}


def named_template_arguments(arguments: Sequence[Operand], overloads: Sequence[Overload]) -> Iterator[Operand]:
    """Yields them as options. An enumerator belongs to the option of its type; numbers go to the others in order."""
    params = {param.name: param.type for overload in overloads for param in overload.form.params if param.option}
    plain = (name for name, type_ in params.items() if not isinstance(type_, EnumType) and name not in _NO_TEMPLATE)
    for argument in arguments:
        if isinstance(argument, TypeName):
            if "signed" in params:
                yield Scalar(BOOL, Number(int(argument.dtype is I8)), option="signed")
        elif isinstance(argument, Enumerator):
            other = "PrecisionType" if "PrecisionType" in params else argument.type.name  # C++ takes any enum there
            yield replace(argument, option=next((name for name in params if params[name] is argument.type), other))
        else:
            yield replace(argument, option=next(plain, "option"))
