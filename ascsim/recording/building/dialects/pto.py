"""PTO: generates the C++ for its enumerations, and for the tile instructions that a program names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product as combinations

from asc_isa import registry, tile_enums
from asc_isa.enums import EnumType
from asc_isa.instruction import Overload
from asc_isa.params import Location, TileType, ViewType
from asc_isa.products import MEMORIES, Pipe, Product, Unit
from asc_isa.tiles import SPACE_OF
from ascsim.recording.building.declarations import enum_name
from ascsim.recording.building.dialects.dialect import Dialect
from ascsim.recording.building.tokens import Tokens

_UNSCOPED = (tile_enums.VF_IMPL_KIND, tile_enums.SPLIT_AXIS, tile_enums.DIRECTION)
_MOST_OPERANDS = 12  # with the events
_MOST_LEADING_VALUES = 3  # in template arguments, before the first type

# The members of `Op` that are no instruction of the vector pipe.
_OPERATIONS = {
    Pipe.S: "SCALAR TRESHAPE TCI SETFMATRIX SET_IMG2COL_RPT SET_IMG2COL_PADDING",
    Pipe.V: "VECTOR TMOV_V2V TFILLPAD_VEC MGATHER_VEC MSCATTER",
    Pipe.M: "TMATMUL TGEMV",
    Pipe.MTE1: "TMOV_M2B TMOV_M2L TMOV_M2R TEXTRACT_M2LR TIMG2COL",
    Pipe.MTE2: "TLOAD TPREFETCH TEXPANDS_MAT TFILLPAD_MAT MGATHER_MAT",
    Pipe.MTE3: "TSTORE_VEC TSTORE_MAT",
    Pipe.FIX: "TSTORE_ACC TMOV_V2M TMOV_M2S TMOV_A2V TMOV_A2M TEXTRACT_V2M TEXTRACT_A2M TINSERT_A2M",
}
_TILE_WORDS = {
    "Vec": Unit.VECTOR,
    **dict.fromkeys(("Mat", "TileAcc", "TileAccCompact", "TileLeft", "TileLeftCompact"), Unit.CUBE),
}


@cache
def _tile_names() -> frozenset[str]:
    return frozenset(name for instruction in registry.family("tile") for name in instruction.names)


def _overloads(word: str) -> tuple[Overload, ...]:
    """The vendor's own kernels also call the functions behind the instructions."""
    return registry.overloads_named(word.removesuffix("_IMPL"))


def _calls(tokens: Tokens) -> Iterator[tuple[int, int]]:
    """Where the name and the opening bracket of each call of a tile instruction stand."""
    for at, word in enumerate(tokens.words):
        if word.isupper() and tokens[at + 1] in ("(", "<") and word.removesuffix("_IMPL") in _tile_names():
            bracket = at + 1 if tokens[at + 1] == "(" else (tokens.closing_angle(at + 1) or at) + 1
            yield at, bracket


def _enum_definitions() -> str:
    lines = [f"enum class TileType {{ {', '.join(location.value for location in Location)} }};"]
    for enum in _tile_enums():
        values = {**enum.values, "CustomBase": 1 << 32} if enum is tile_enums.PAD_VALUE else enum.values
        members = ", ".join(f"{member} = {value}" for member, value in values.items())
        base = "uint64_t" if enum is tile_enums.PAD_VALUE else "uint8_t"
        lines.append(f"{'enum' if enum in _UNSCOPED else 'enum class'} {enum} : {base} {{ {members} }};")
    names = [enum_name(f"pto::{enum}", enum.name) for enum in _tile_enums()]
    return f"namespace pto {{ {' '.join(lines)} }} {' '.join(names)}"


def _tile_enums() -> list[EnumType]:
    return [value for value in vars(tile_enums).values() if isinstance(value, EnumType)]


def _tables(product: Product) -> str:
    """What the headers must know about the enumerations."""
    pipes = {name: Pipe.V for name in sorted(_tile_names()) if any(o.pipe is Pipe.V for o in _overloads(name))}
    pipes.update((name, pipe) for pipe, names in _OPERATIONS.items() for name in names.split())

    def table(result: str, function: str, enum: str, values: Sequence[str]) -> str:
        body = f"constexpr {result} all[] = {{{', '.join(values)}}}; return all[int(key)];"
        return f"constexpr {result} {function}(pto::{enum} key) {{ {body} }}"

    memories = [MEMORIES[product].get(SPACE_OF[location]) for location in Location]
    lines = [
        table("unsigned", "capacity_of", "TileType", [str(memory.size if memory else 0) for memory in memories]),
        table("pipe_t", "pipe_of", "Op", [f"PIPE_{pipe.name}" for pipe in pipes.values()]),
        table("const char*", "space_of", "TileType", [f'"{SPACE_OF[location].name}"' for location in Location]),
        table("const char*", "layout_name", "Layout", [f'"{name}"' for name in tile_enums.GLOBAL_LAYOUT.values]),
    ]
    return f"namespace pto {{ enum class Op {{ {', '.join(pipes)} }}; }} namespace ascsim {{ {' '.join(lines)} }}"


class Pto(Dialect):
    """A function takes any operands and any template arguments: the assembler says which ones are right."""

    VENDOR_NAMES = re.compile(r"pto::.*|pto/.*|T[A-Z][A-Z0-9_]+|PTO_\w+")

    def __init__(self, sources: Sequence[Tokens], product: Product) -> None:
        super().__init__(sources, product)
        self._product = product
        self.declarations = {"tile_enums": _enum_definitions()}
        if not any("tile_instructions" in source.pragmas for source in sources):
            return  # host code that needs only the types
        self._most_arguments: dict[str, int] = {}  # between the angle brackets
        for source in sources:
            for at, bracket in _calls(source):
                count = source.words[at:bracket].count(",") + 1 if source[at + 1] == "<" else 0
                if source[bracket] != "(" or "..." in source.words[at:bracket]:
                    count = _MOST_OPERANDS
                self._most_arguments[source[at]] = max(count, self._most_arguments.get(source[at], 0))
        self.needs = dict(_TILE_WORDS)
        for word in self._most_arguments:
            if len(kinds := {o.unit for o in _overloads(word) if product in o.products}) == 1 and (unit := kinds.pop()):
                self.needs[word] = unit
        functions = [line for word in sorted(self._most_arguments) if word != "TASSIGN" for line in self._define(word)]
        self.declarations["tile_enums"] += _tables(product)
        self.declarations["tile_instructions"] = f"namespace pto {{ {' '.join(functions)} }}"

    @staticmethod
    def is_used(sources: Sequence[Tokens]) -> bool:
        return any("tile_enums" in source.pragmas for source in sources)

    @staticmethod
    def fit(sources: Sequence[Tokens], product: Product) -> int:
        """Their operands are known only when the program runs, so only their names count."""
        names = {source[at] for source in sources for at, _ in _calls(source)}
        return sum(any(product in overload.products for overload in _overloads(name)) for name in names)

    def rewrite(self, source: Tokens) -> None:
        if "tile_instructions" in source.pragmas:
            _free_type_names(source)
            _name_operands(source)

    def _define(self, word: str) -> Iterator[str]:
        """PTO's template arguments are some values, then some types, then more values."""
        positions = {
            (at, param)
            for overload in _overloads(word)
            for at, param in enumerate(param for param in overload.form.params if not param.option)
        }
        moved = (at for at, param in positions if param.updated and isinstance(param.type, (TileType, ViewType)))
        moves = min(moved, default=-1)
        unused = {at for at, param in positions if param.name == "tmp" and self._product is Product.A950}
        if word.startswith(("SETFMATRIX", "SET_IMG2COL")):  # they read only a tile's fields
            unused.add(0)
        instruction = f'{{"{word.removesuffix("_IMPL")}", {moves}, {sum(1 << at for at in unused)}}}'
        operands = [f"a{at}" for at in range(_MOST_OPERANDS)]
        parameters = ", ".join(f"const ::ascsim::TileOperand& {name} = ::ascsim::no_operand" for name in operands)
        most = self._most_arguments[word]
        for leading, types in [(0, 0), *combinations(range(_MOST_LEADING_VALUES + 1), range(1, most + 1))]:
            if leading + types > most:
                continue
            head = [*(f"auto L{n}" for n in range(leading)), *(f"class T{n}" for n in range(types)), "auto... V"]
            options = [
                *(f"::ascsim::value_option(L{n})" for n in range(leading)),
                *(f"::ascsim::type_option<T{n}>" for n in range(types)),
                "::ascsim::value_option(V)...",
            ]
            body = f"::ascsim::issue_on_tiles({instruction}, {{{', '.join(options)}}}, {{&{', &'.join(operands)}}});"
            yield f"template <{', '.join(head)}> RecordEvent {word}({parameters}) {{ {body} return {{}}; }}"


def _free_type_names(tokens: Tokens) -> None:
    """The C API's names of the narrow floats are unknown to PTO, so its kernels may define their own."""
    for at in tokens.where("fp8_e8m0_t", "fp8_e5m2_t", "fp8_e4m3fn_t", "fp4x2_e2m1_t", "fp4x2_e1m2_t"):
        if tokens[at - 1] == "using" or (tokens[at - 2] == "typedef" and tokens[at + 1] == ";"):
            for use in tokens.where(tokens[at]):
                tokens.out[use] = f"own_{tokens[at]}"


def _name_operands(tokens: Tokens) -> None:
    """`TADD(c, a, b[i])` becomes `(operand_names = "c,a,b", TADD(c, a, b[i]))`."""
    for at, bracket in _calls(tokens):
        first = at - 2 if tokens.words[at - 2 : at] == ["pto", "::"] else at
        if tokens[bracket] == "(" and tokens[first - 1] in (";", "{", "}", ")", "=", ":", "else", "return"):
            names = ",".join(_name(tokens.words[start:end]) for start, end in tokens.items(bracket + 1))
            tokens.out[first] = f'(::ascsim::operand_names = "{names}", {tokens.out[first]}'
            tokens.out[tokens.closing[bracket]] += ")"


def _name(words: Sequence[str]) -> str:
    match = re.fullmatch(r"[&*]?(?:\w+(?:\[.*\])?(?:\.|->))*([A-Za-z_]\w*)(?:\[.*\])?", "".join(words))
    return match[1] if match else ""
