"""Spells the calls that `runtime/tiles.cpp` sends. Each state of a tile or a view is declared under its own name."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from asc_isa import registry
from asc_isa.dtypes import BOOL, I8, SPELLINGS, U8, U16, U64, VOID, DType
from asc_isa.enums import EnumType
from asc_isa.fifos import FIFO_OPTIONS
from asc_isa.instruction import Overload
from asc_isa.numerics import decode_scalar, encode_scalar
from asc_isa.params import ArrayType, Generic, Location, Param, PointerType, TileType, ViewType
from asc_isa.products import Product, Space
from asc_isa.tile_enums import COMPACT_MODE, GLOBAL_LAYOUT, PAD_VALUE
from asc_isa.tiles import PLAIN as PLAIN_LAYOUTS
from asc_isa.tiles import Conv, natural_fractal, natural_layout
from asc_isa.views import dense_strides
from ascsim.recording.lines.templates import OFFSET, PLAIN, Piece, flat, joined
from ascsim.recording.live.operands import Speller, decimal, scalar

_CONV_FIELDS = {name: default for name, default in Conv._field_defaults.items() if name != "pad_list"}
COUNTS = ArrayType(U16, 4)  # PTO's MrgSortExecutedNumList


class _Operand(NamedTuple):
    piece: Piece
    type: Any = None
    bits: int = 0  # of a number


class TileCall(NamedTuple):
    line: Piece
    question: Piece | None = None  # puts what the program waits for into a variable; the saved trace does without
    variable: Piece | None = None
    type: Any = U64


def _numbers(fields: Iterator[str], count: int) -> list[int]:
    return [int(next(fields)) for _ in range(count)]


def _list(fields: Iterator[str]) -> list[int]:
    return _numbers(fields, int(next(fields)))


def _spelt(options: dict[str, Any]) -> str:
    return "".join(f" {name}={value}" for name, value in options.items() if value is not None)


def _unless(value: Any, default: Any) -> Any:
    return None if value == default else value


def _member(enum: EnumType, value: int) -> str:
    return enum.member_of_value(value) or f"({enum}){value}"


def _converted(bits: int, given: DType, wanted: DType) -> int:
    """As C++ converts a scalar to a tile's element type."""
    value = decode_scalar(bits, given) if given.is_float else given.wrap(bits)
    if wanted.is_float:
        return encode_scalar(value, wanted)
    return int(value) % (1 << wanted.bits) if math.isfinite(value) else 0


def _takes(param: Param, operand: _Operand) -> bool:
    if not isinstance(param.type, (TileType, ViewType)):
        return not isinstance(operand.type, (TileType, ViewType))
    return type(param.type) is type(operand.type) and all(a in (None, b) for a, b in zip(param.type, operand.type))


class TileSpeller:
    """For one launch."""

    def __init__(self, speller: Speller) -> None:
        self._speller = speller
        self._ring = Piece("")  # of the latest fifo

    def call(self, fields: Sequence[str]) -> TileCall:
        name, moves, rest = fields[0], int(fields[1]), iter(fields[2:])
        overloads = [
            overload for overload in registry.overloads_named(name) if self._speller.product in overload.products
        ]
        overloads = overloads or list(registry.overloads_named(name))
        operands = [self._operand(kind, rest) for kind in iter(lambda: next(rest, "options"), "options")]
        options = [self._operand(kind, rest) for kind in rest]
        fitting = [overload for overload in overloads if self._fits(overload, operands)]
        pieces = [*self._positional(operands, fitting), *_named(options, fitting or overloads)]
        line = joined(name, " " * bool(pieces), joined(*pieces, between=", "))
        if counts := next((operand.piece for operand in operands if operand.type is COUNTS), None):
            return TileCall(line, None, counts, COUNTS)
        if moves < 0:
            return TileCall(line)
        variable, moved = self._speller.variable("address", U64), operands[moves]
        origin = joined(" - addr(", self._ring, ")") if isinstance(moved.type, ViewType) else ""
        return TileCall(line, joined(variable, " = addr(", moved.piece, ")", origin), variable)

    @staticmethod
    def _fits(overload: Overload, operands: list[_Operand]) -> bool:
        return len(operands) <= len(overload.positional) and all(map(_takes, overload.positional, operands))

    @staticmethod
    def _positional(operands: list[_Operand], fitting: list[Overload]) -> Iterator[Piece]:
        declared = [param for param in fitting[0].form.params if not param.option] if fitting else []
        for at, (piece, type_, bits) in enumerate(operands):
            if declared and isinstance(generic := declared[at].type, Generic) and isinstance(type_, DType):
                wanted = fitting[0].types[generic.value]
                piece = piece if wanted is type_ else scalar(_converted(bits, type_, wanted), wanted, False)
            yield piece

    def _operand(self, kind: str, fields: Iterator[str]) -> _Operand:
        if kind in ("tile", "view", "fifo"):
            make = {"tile": self._tile, "view": self._view, "fifo": self._fifo}[kind]
            return make(next(fields), int(next(fields)), fields)
        if kind == "enum":
            enum = registry.ENUMS[next(fields).lower()]
            return _Operand(Piece(_member(enum, int(next(fields)))), enum)
        if kind == "number":
            dtype, bits = SPELLINGS[next(fields)], int(next(fields)) % 2**64
            piece = Piece("true" if bits else "false") if dtype is BOOL else scalar(bits, dtype, False)
            return _Operand(piece, dtype, bits)
        if kind == "pointer":
            return _Operand(self._speller.pointer(int(next(fields)), PointerType(Space.GM, VOID)))
        if kind == "words":
            words = _list(fields)
            return _Operand(Piece(f"[{', '.join(PLAIN * len(words))}]", tuple(words)))
        if kind == "counts":
            return _Operand(self._speller.variable("executed", COUNTS), COUNTS)
        return _Operand(Piece("true" if SPELLINGS[next(fields)] is I8 else "false"), "signed")

    def _tile(self, name: str, moved: int, fields: Iterator[str]) -> _Operand:
        dtype, layout = SPELLINGS[next(fields)], next(fields)
        where, fractal, compact, pad, is_dynamic, site, address, k_aligned, *valid = _numbers(fields, 10)
        location, shape = list(Location)[where], _list(fields)
        options: dict[str, Any] = {"layout": _unless(layout, natural_layout(self._speller.product, location))}
        if len(shape) == 2:
            options["valid"] = _unless(valid, shape)
            options["fractal"] = _unless(fractal, natural_fractal(location))
            options["compact"] = _member(COMPACT_MODE, compact) if compact else None
            options["pad"] = _member(PAD_VALUE, pad) if 0 < pad < 2**32 else None
            options["pad_value"] = decimal(pad % (1 << min(32, dtype.bits)), dtype) if pad >> 32 else None
            options["dynamic"] = "true" if is_dynamic else None
            options["k_aligned"] = "true" if k_aligned else None
        else:
            for (field, default), value in zip(_CONV_FIELDS.items(), _list(fields), strict=True):
                options[field] = _unless(value, default)
            options["pad_list"] = _unless(_list(fields), [0] * 4)
            options["pad_value"] = decimal(bits, dtype) if (bits := int(next(fields))) else None
        rest = f"{shape} @ {address % 2**64:#x}{_spelt(options)}"
        key = (moved, str(shape), _spelt(options)) if moved else rest
        piece = self._speller.local(key, name, f".tile {location.value} {dtype}", rest, site)
        return _Operand(piece, TileType(location, dtype))

    def _view(self, name: str, moved: int, fields: Iterator[str]) -> _Operand:
        dtype, layout = SPELLINGS[next(fields)], _member(GLOBAL_LAYOUT, int(next(fields)))
        pointer = self._speller.pointer(int(next(fields)), PointerType(Space.GM, dtype))
        shape, strides = _list(fields), _list(fields)
        first = 3 if layout in PLAIN_LAYOUTS and shape[:3] == [1, 1, 1] else 0
        dense = list(dense_strides(tuple(shape), layout, dtype))
        options = _spelt(
            {"shape": shape[first:], "stride": _unless(strides[first:], dense[first:]), "layout": _unless(layout, "ND")}
        )
        # One view of the buffer's start serves every window, so that loops over them can be found.
        is_window = not moved and pointer.template.endswith(OFFSET)
        rest = f" = {pointer.template[:-1] if is_window else _text(pointer)}{options}"
        piece = self._speller.local((moved, dtype, options) if moved else rest, name, ".view", rest)
        return _Operand(joined(piece, Piece(OFFSET, pointer.numbers)) if is_window else piece, ViewType(dtype))

    def _fifo(self, name: str, _: int, fields: Iterator[str]) -> _Operand:
        number, site, offset = _numbers(fields, 3)
        options = {}
        for param, value in zip(FIFO_OPTIONS, _list(fields), strict=True):
            spelt = _member(param.type, value) if isinstance(param.type, EnumType) else value
            options[param.name] = _unless(spelt, param.default)
        has_ring = self._speller.product is not Product.A950 or options["dir"].endswith("_GM")
        self._ring = self._speller.pointer(offset, PointerType(Space.GM, U8)) if has_ring else Piece("")
        rest = f" = {_text(self._ring)}" * has_ring + _spelt(options)
        return _Operand(self._speller.local((number, rest), name, ".fifo", rest, site))


def _text(pointer: Piece) -> str:
    return flat(pointer).removesuffix(" + 0")


def _named(options: list[_Operand], overloads: Sequence[Overload]) -> Iterator[Piece]:
    """Template arguments. An enumerator belongs to the option of its type, and numbers go to the others in order."""
    params = {param.name: param.type for overload in overloads for param in overload.form.params if param.option}
    plain = (name for name, type_ in params.items() if not isinstance(type_, EnumType) and name != "signed")
    for piece, type_, _ in options:
        if type_ == "signed":
            if type_ in params:
                yield joined("signed=", piece)
        elif isinstance(type_, EnumType):
            other = "PrecisionType" if "PrecisionType" in params else type_.name  # C++ takes any enum there
            yield joined(next((name for name in params if params[name] is type_), other), "=", piece)
        else:
            yield joined(next(plain, "option"), "=", piece)
