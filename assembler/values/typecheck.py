"""Gives parsed expressions their types and values."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import islice
from typing import Any

from asc_isa.dtypes import BOOL, F64, I8, I16, I32, I64, U8, U16, U32, U64, DType
from asc_isa.enums import CONSTANTS, ConfigType, EnumType
from asc_isa.faults import Code, Fault, Span, did_you_mean
from asc_isa.params import ADDRESS_REGISTER, ArrayType, PointerType, RegisterType, TableType, TileType, ViewType
from asc_isa.products import Space
from asc_isa.registry import ENUMS, members_named
from asc_isa.tiles import SPACE_OF
from asc_isa.values import Pointer
from assembler.support.limits import Limits
from assembler.syntax.parser import Node, Operand
from assembler.values import c_operators, tables
from assembler.values.c_operators import Untyped, integer, is_integer, number, truth
from assembler.values.expr import Expr, apply, constant, moved, parts
from assembler.values.linear import weighted_sum
from assembler.values.scope import Scope, Silenced, Symbol, Undeclared

_WORDS = {
    "true": constant(BOOL, 1),
    "false": constant(BOOL, 0),
    "inf": constant(F64, math.inf),
    "infinity": constant(F64, math.inf),
    "nan": constant(F64, math.nan),
    **{
        f"{dtype.name.removesuffix('_t')}_{end}": constant(c_operators.promoted(dtype), value)
        for dtype in (I8, U8, I16, U16, I32, U32, I64, U64)
        for end, value in (("min", dtype.low), ("max", dtype.high))
        if value
    },
    **{name.lower(): constant(I32, value) for name, value in CONSTANTS.items()},
}
_MOST_NAMES_SEARCHED = 1000  # for a near spelling
POSITION_CALLS = {
    "asc_get_block_idx": "block_idx",
    "asc_get_block_num": "block_num",
    "asc_get_sub_block_id": "sub_block_idx",
}
FUNCTIONS = ("min", "max", "bits", "addr", "sizeof", "quant")


def is_builtin(name: str) -> bool:
    return name.lower() in _WORDS or bool(members_named(name))


class Expressions:
    """Turns a `Node` into an `Expr`. `issue` and `load` emit its calls and loads, ahead of the statement."""

    def __init__(
        self, scope: Scope, limits: Limits, issue: Callable[[Node], Expr], load: Callable[[Expr, Span], Expr]
    ) -> None:
        self.scope = scope
        self.limits = limits
        self.used_position = False  # some expression has read `block_idx` or the like
        self.position: dict[str, Symbol] = {}  # `block_idx` and the like, even if the trace's names shadow them
        self._issue = issue
        self._load = load
        self._maybe_skipped = 0

    def __call__(self, node: Node) -> Expr:
        return getattr(self, f"_{node.kind}")(node)

    def integer(self, node: Node) -> Expr:
        return integer(self(node), node.span)

    def known(self, node: Node, what: str) -> Expr:
        """Returns an expression that the assembler can compute, though it may differ from pass to pass."""
        expr = self(node)
        if expr.runtime:
            way_out = "use `.const` (or `constexpr`) names and loop counters here, not variables"
            raise Fault(Code.SYNTAX, f"{what} must be known when assembling", span=node.span, help=way_out)
        return expr

    def fixed_integer(self, node: Node, what: str) -> int:
        expr = integer(self.known(node, what), node.span)
        if not expr.constant:
            raise Fault(Code.SYNTAX, f"{what} cannot differ from pass to pass", span=node.span)
        return expr.value

    def _number(self, node: Node) -> Expr:
        return constant(*node.value)

    def _string(self, node: Node) -> Expr:
        return constant(Untyped.STRING, node.value)

    def _read(self, symbol: Symbol, span: Span) -> Expr:
        if symbol.read is None:
            raise Silenced
        self.used_position |= symbol.per_core
        return symbol.read(span)

    def _name(self, node: Node) -> Expr:
        name = node.value
        if symbol := self.scope.find(name):
            return self._read(symbol, node.span)
        if name.lower() in _WORDS:
            return _WORDS[name.lower()]
        scope, _, member = name.rpartition("::")
        found = [
            (enum, spelt) for enum, spelt in members_named(member) if not scope or ENUMS.get(scope.lower()) is enum
        ]
        if found:
            enum, spelt = found[0]
            # PTO has members such as Row and Add. A forgotten `.const row` must not quietly take the number of one.
            is_meant = scope or member == spelt or "_" in spelt
            is_number = is_meant and len({each.values[spelling] for each, spelling in found}) == 1
            expr = constant(enum if is_number else Untyped.MEMBER, enum.values[spelt] if is_number else member)
            expr.member = None if scope else spelt
            return expr
        if symbol := self.position.get(POSITION_CALLS.get(name.lower(), "")):
            return self._read(symbol, node.span)
        enums = [ENUMS[scope.lower()]] if scope.lower() in ENUMS else ENUMS.values()
        members = [value for enum in enums for value in enum.values if scope or not member.islower()]
        own = () if scope else islice(self.scope.names(), _MOST_NAMES_SEARCHED)
        raise Undeclared(name, node.span, did_you_mean(member, [*own, *members]))

    def _unary(self, node: Node) -> Expr:
        (operand,) = node.children
        if node.value == "&":
            if operand.kind != "index":
                raise Fault(
                    Code.SYNTAX,
                    "`&` takes an element of a buffer",
                    span=node.span,
                    help="write &buf[n], and declare a single element as a buffer: `.gm int32_t total[1]`",
                )
            return self.element(operand)
        if node.value == "*":
            return self._loaded(self._pointer(operand), node.span)
        return c_operators.unary(node.value, self(operand), node.span)

    def _binary(self, node: Node) -> Expr:
        symbol, (first, second) = node.value, node.children
        left = self(first)
        if symbol in ("&&", "||"):
            decided = Node("number", (BOOL, int(symbol == "||")), (), node.span)
            then, otherwise = (second, decided) if symbol == "&&" else (decided, second)
            return truth(self._choose(truth(left, first.span), then, otherwise, node.span), node.span)
        right = self(second)
        if symbol == "+" and isinstance(right.type, PointerType):
            left, right, second = right, left, first
        if symbol in ("+", "-") and isinstance(left.type, (PointerType, ViewType)):
            return self._advanced(left, integer(right, second.span), -1 if symbol == "-" else 1)
        if symbol == "+" and isinstance(left.type, ArrayType):
            skipped = self.fixed_integer(second, "an offset into an array of values")
            if not 0 <= skipped < len(left.items):
                raise Fault(Code.OUT_OF_BOUNDS, f"this array has {len(left.items)} elements", span=second.span)
            return array_of(list(left.items[skipped:]))
        return c_operators.binary(symbol, left, right, node.span, self.limits)

    def _advanced(self, pointer: Expr, elements: Expr, sign: int = 1) -> Expr:
        base, offset = parts(pointer)
        return moved(base, weighted_sum(I64, (sign * pointer.type.dtype.size, elements), (1, offset)))

    def _choice(self, node: Node) -> Expr:
        condition, then, otherwise = node.children
        return self._choose(truth(self(condition), condition.span), then, otherwise, node.span)

    def _choose(self, condition: Expr, then: Node, otherwise: Node, span: Span) -> Expr:
        if condition.constant:
            chosen, other = (then, otherwise) if condition.value else (otherwise, then)
            return self._widened(self(chosen), other)
        self._maybe_skipped += 1
        try:
            yes, no = self(then), self(otherwise)
        finally:
            self._maybe_skipped -= 1
        type_ = yes.type
        if type_ != no.type:
            type_ = c_operators.common_type(number(yes, span).type, number(no, span).type)
        holds, first, second = condition.evaluate, yes.evaluate, no.evaluate
        return Expr(type_, lambda slots: first(slots) if holds(slots) else second(slots), condition, yes, no)

    def _widened(self, chosen: Expr, other: Node) -> Expr:
        """Returns the chosen side of `?:` in the common type of both sides, if the other can be computed at all."""
        self._maybe_skipped += 1
        try:
            types = chosen.type, self(other).type
        except (Fault, Silenced):
            return chosen
        finally:
            self._maybe_skipped -= 1
        if types[0] is types[1] or not all(isinstance(type_, DType) for type_ in types):
            return chosen
        return apply(c_operators.common_type(*types), lambda value: value, chosen)

    def _cast(self, node: Node) -> Expr:
        target, operand, span = node.value, self(node.children[0]), node.span
        source = operand.type
        if isinstance(target, PointerType):
            return self._pointer_cast(operand, target, span)
        if isinstance(target, DType) and target.name != "void":
            if isinstance(source, PointerType):
                operand = apply(U64, lambda pointer: pointer.address, operand)
            return c_operators.cast(operand, target, span)
        if isinstance(target, RegisterType) and isinstance(source, RegisterType) and target.size == source.size:
            return apply(target, lambda register: register.cast(target.dtype), operand)
        if (isinstance(target, (EnumType, ConfigType)) or target is ADDRESS_REGISTER) and is_integer(source):
            return apply(target, int, operand)
        if target == source:
            return operand
        raise Fault(Code.SYNTAX, f"{source} cannot be cast to {target}", span=span)

    def _pointer_cast(self, operand: Expr, target: PointerType, span: Span) -> Expr:
        source = operand.type
        if isinstance(source, TileType):
            raise Fault(Code.SYNTAX, "a tile is no pointer", span=span, help="its memory is `NAME.data`")
        if isinstance(source, PointerType):
            if target.space not in (None, source.space):
                raise Fault(Code.CONSTRAINT, f"a pointer into {source.space} cannot be cast to {target}", span=span)
            base, offset = parts(operand)
            retyped = apply(PointerType(source.space, target.dtype), lambda p: p.cast(target.dtype), base)
            result = moved(retyped, offset) if operand.offset else retyped
            result.slot = operand.slot
            return result
        if target.space is None:
            raise Fault(
                Code.SYNTAX, "a raw address needs its memory", span=span, help=f"write (__ubuf__ {target.dtype}*)"
            )
        address = integer(operand, span)
        if target.space is not Space.GM and not address.constant:
            return moved(constant(target, Pointer(target.space, target.dtype, 0)), address)
        return apply(target, lambda at: Pointer(target.space, target.dtype, at), address)

    def _sizeof(self, node: Node) -> Expr:
        return constant(U64, getattr(node.value, "size", 8))

    def _call(self, node: Node) -> Expr:
        name, operands = node.value.lower(), node.children
        if name in POSITION_CALLS and not operands:
            return self._name(node)
        if name == "quant":
            return self._quant(node)
        if name not in FUNCTIONS:
            self._check_always_evaluated(node.span)
            return self._issue(node)
        wanted = 2 if name in ("min", "max") else 1
        if len(operands) != wanted or any(operand.name for operand in operands):
            raise Fault(Code.SYNTAX, f"`{name}` takes {'two values' if wanted == 2 else 'one value'}", span=node.span)
        first = operands[0].node
        if name == "bits":
            return apply(Untyped.BITS, int, self.integer(first))
        if name == "addr":
            return apply(
                U64,
                lambda value: (value if isinstance(value, Pointer) else value.pointer).address,
                self._addressed(first),
            )
        if name == "sizeof":
            return constant(U64, self._size_of(first))
        return c_operators.binary(name, self(first), self(operands[1].node), node.span, self.limits)

    def _size_of(self, node: Node) -> int:
        """Returns `sizeof` of an expression. As in C, it loads nothing."""
        is_element = node.kind == "index" or (node.kind, node.value) == ("unary", "*")
        named = node.children[0] if is_element else node
        symbol = self.scope.find(named.value) if named.kind == "name" else None
        type_, buffer = self(named).type, symbol.buffer if symbol else None
        if isinstance(type_, ArrayType):
            return getattr(type_.element, "size", 8) * (1 if is_element else type_.length or 0)
        if is_element:
            return self._pointer(named).type.dtype.size
        return buffer.size if buffer else getattr(type_, "size", 8)

    def _quant(self, node: Node) -> Expr:
        given = named_arguments(node, ("scale", "offset", "signed"), required=1)
        values = [self(given[name]) if name in given else constant(I32, 0) for name in ("scale", "offset", "signed")]
        return c_operators.quant_word(values[0], values[1], values[2], node.span)

    def _addressed(self, node: Node) -> Expr:
        expr = self(node)
        return expr if isinstance(expr.type, (TileType, ViewType)) else self._pointer(node, expr)

    def _pointer(self, node: Node, expr: Expr | None = None) -> Expr:
        expr = expr or self(node)
        if not isinstance(expr.type, PointerType):
            raise Fault(Code.SYNTAX, "expected a buffer or a pointer", span=node.span, found=f"found {expr.type}")
        return expr

    def element(self, node: Node, base: Expr | None = None) -> Expr:
        """Returns the address of `buf[n]`, or of `buf[i, j]` in a buffer declared with those dimensions."""
        named, *indices = node.children
        pointer = self._pointer(named, base)
        shape = pointer.value.buffer.shape if pointer.constant and pointer.value.buffer and not pointer.offset else ()
        if len(indices) != 1 and len(indices) != len(shape):
            raise Fault(Code.SYNTAX, "give one flat index, or one for each declared dimension", span=node.span)
        for axis, index in enumerate(indices):
            stride = math.prod(shape[axis + 1 :]) if len(indices) > 1 else 1
            pointer = self._advanced(pointer, self.integer(index), stride)
        return pointer

    def _index(self, node: Node) -> Expr:
        named, *indices = node.children
        base = self(named)
        if isinstance(base.type, TableType):
            return self._part_of_table(base, indices, node.span)
        if isinstance(base.type, ArrayType) and len(indices) == 1:
            position = self.fixed_integer(indices[0], "an index into an array of values")
            if not 0 <= position < len(base.items):
                raise Fault(Code.OUT_OF_BOUNDS, f"this array has {len(base.items)} elements", span=indices[0].span)
            return base.items[position]
        if len(indices) == 2 and isinstance(base.type, ViewType):
            return self._window(base, indices)
        return self._loaded(self.element(node, base), node.span)

    def view_operand(self, node: Node) -> Expr:
        """Where a call takes a view, `m[r0, c0]` is a window of global memory. Anywhere else it loads an element."""
        if node.kind == "index" and len(node.children) == 3:
            base = self(node.children[0])
            if isinstance(base.type, PointerType) and base.type.space is Space.GM:
                return self._window(base, list(node.children[1:]))
        return self(node)

    def _window(self, matrix: Expr, corner: list[Node]) -> Expr:
        window = Expr(Untyped.WINDOW, lambda slots: None)
        window.items, window.runtime = (matrix, *map(self.integer, corner)), True
        return window

    def _part_of_table(self, table: Expr, indices: list[Node], span: Span) -> Expr:
        if len(indices) == 1 and indices[0].kind != "slice":
            return tables.element_of(table, self.integer(indices[0]), span)
        if len(indices) != 1 or None in indices[0].children[:2] or indices[0].children[2]:
            raise Fault(Code.SYNTAX, "a table takes one index, or a slice `a:b`", span=span)
        start, stop, _ = indices[0].children
        return tables.slice_of(table, self.integer(start), self.integer(stop), span)

    def _loaded(self, pointer: Expr, span: Span) -> Expr:
        self._check_always_evaluated(span)
        return self._load(pointer, span)

    def _check_always_evaluated(self, span: Span) -> None:
        if self._maybe_skipped:
            message = "a call or a load cannot stand in a branch of `?:`, `&&` or `||`"
            raise Fault(Code.SYNTAX, message, span=span, help="put its result in a variable first")

    def _slice(self, node: Node) -> Expr:
        way_out = "for a pointer to element a, write `buf + a`"
        raise Fault(Code.SYNTAX, "only a directive's PLACE, or a table, takes a slice", span=node.span, help=way_out)

    def _field(self, node: Node) -> Expr:
        owner, name = self(node.children[0]), node.value
        type_ = owner.type
        if isinstance(type_, TileType) and name == "data":
            assert type_.location is not None
            return apply(PointerType(SPACE_OF[type_.location], type_.dtype), lambda tile: tile.pointer, owner)
        check_field(type_, name, node.span)
        return apply(U64, lambda word: type_.get(word, name), owner)

    def _list(self, node: Node) -> Expr:
        if node.value:
            raise Fault(Code.SYNTAX, "only the data of a declaration or of `.expect` can end in `...`", span=node.span)
        return array_of([self(child) for child in node.children])

    def _fields(self, node: Node) -> Expr:
        expr = Expr(Untyped.FIELDS, lambda slots: None)
        expr.items = [(field, self(field.node)) for field in node.children]
        return expr


def array_of(items: list[Expr]) -> Expr:
    expr = apply(ArrayType(items[0].type if items else None, len(items)), lambda *values: values, *items)
    expr.items = items
    return expr


def check_field(type_: Any, name: str | None, span: Span) -> None:
    if not isinstance(type_, ConfigType):
        raise Fault(Code.SYNTAX, f"{type_} has no field `{name}`", span=span)
    if name not in type_.fields:
        way_out = did_you_mean(name or "", type_.fields) or f"its fields are {', '.join(type_.fields)}"
        raise Fault(Code.UNKNOWN_NAME, f"{type_} has no field `{name or ''}`", span=span, help=way_out)


def named_arguments(node: Node, names: tuple[str, ...], required: int) -> dict[str, Node]:
    """Returns the arguments of a built-in function, by name."""
    operands: tuple[Operand, ...] = node.children
    given = {operand.name or name: operand.node for name, operand in zip(names, operands)}
    if len(given) != len(operands) or not set(names[:required]) <= set(given) <= set(names):
        usage = ", ".join(name if i < required else f"[{name}]" for i, name in enumerate(names))
        raise Fault(
            Code.SYNTAX, f"wrong arguments for `{node.value}`", span=node.span, help=f"write {node.value}({usage})"
        )
    return given
