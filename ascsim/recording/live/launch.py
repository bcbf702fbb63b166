"""One launch, live: each core's calls become lines, which are assembled and run while the program waits."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from asc_isa.dtypes import BOOL, DType
from asc_isa.enums import ConfigType
from asc_isa.params import ArrayType, PointerType
from asc_isa.products import Unit
from asc_isa.values import Pointer, Scalar
from ascsim.recording.building.declarations import RESULT, Signature, is_register
from ascsim.recording.lines.find_loops import Roller, spelt_lines
from ascsim.recording.lines.templates import HEX, PLAIN, VF_END, Local, Node, Piece, Text, VectorFunction, flat, joined
from ascsim.recording.live.operands import Register, Speller, decimal, scalar
from ascsim.recording.live.tile_calls import TileSpeller
from assembler.program import Assume
from assembler.values.expr import constant
from interpreter.chip.core import Core

_GIVE_WAY = Assume(constant(BOOL, 1))  # ends the core's turn, as the `.assume` in the saved trace will
_MOST_KEPT = 1 << 16
_MOST_HELD = 1 << 17  # lines of one vector function


class Wanted(NamedTuple):
    """A variable whose value the program waits for."""

    variable: Piece
    type: Any
    origin: int = 0  # of a pointer: what the program has for device address 0


class Step(NamedTuple):
    """What one message of the program comes to."""

    nodes: tuple[Node, ...]  # for the saved trace
    live: tuple[str, ...]
    uses: tuple[Local, ...]
    site: int
    wanted: tuple[Wanted, ...] = ()
    is_assumed: bool = False  # the values may depend on data
    expression: Piece | None = None  # gives the result, and can stand in place of the variable that takes it


class Stream:
    """What one core has done."""

    def __init__(self, unit: Unit, number: int, block_idx: int, sub_block_idx: int) -> None:
        self.unit = unit
        self.number = number
        self.block_idx = block_idx
        self.sub_block_idx = sub_block_idx
        self.nodes: list[Node] = []
        self.live_lines = array("q")  # for each node, where its live lines begin
        self.arrays: dict[Local, None] = {}  # those whose declarations it has reached
        self.declared: set[Local] = set()  # live
        self.held: list[Node] = []  # a vector function so far, whose live lines wait until its loops can be rolled up
        self.held_live: list[str] = []
        self.held_from = 0  # the live line at which it began
        self.last: Step | None = None
        self.is_asking = False
        self.answer: list[int] = []
        self.is_done = False

    def append(self, node: Node, live_line: int) -> None:
        self.nodes.append(node)
        self.live_lines.append(live_line)

    def drop_after(self, live_line: int) -> None:
        kept = bisect_right(self.live_lines, live_line)
        self.is_done &= kept == len(self.nodes)
        del self.nodes[kept:], self.live_lines[kept:]
        if self.held_from > live_line:
            self.held, self.held_live = [], []


class Launch:
    def __init__(
        self,
        site: int,
        name: str,
        blocks: int,
        speller: Speller,
        signatures: Sequence[Signature],
        registers: list[Register],
    ) -> None:
        self.site = site
        self.name = name
        self.blocks = blocks
        self.streams: list[Stream] = []
        self.to_feed: list[str] = []
        self.fed = 0  # how many live lines come before those
        self.speller = speller
        self.roller = Roller()
        self._live_functions: dict[Node, list[str]] = {}
        self.idle_polls = 0  # values that were read again since any core last did or saw something new
        self._assumed: set[Node] = set()
        self._signatures = signatures
        self._tiles = TileSpeller(speller)
        self._registers = registers
        self._texts: dict[Any, Text] = {}
        self._steps: dict[str, Step] = {}
        self._makers: dict[str, Callable[[int, list[str]], Step]] = {
            "call": self._call,
            "tile": self._tile,
            "copy": self._copy,
            "load": self._load,
            "store": self._store,
        }

    def node(self, piece: Piece, site: int | None) -> Node:
        key = piece.template, site
        if key not in self._texts:
            self._texts[key] = Text(piece.template, site, piece.uses)
        return self._texts[key], piece.numbers

    @property
    def _next_live_line(self) -> int:
        return self.fed + len(self.to_feed) + 1

    def declare(self, stream: Stream, local: Local) -> None:
        if local not in stream.declared:
            stream.declared.add(local)
            self.to_feed.append(str(local._replace(rest=local.live_rest or local.rest)))

    def begin_vector_function(self, stream: Stream, site: int) -> None:
        stream.held, stream.last = [(self._texts.setdefault(site, VectorFunction(site)), ())], None
        stream.held_from = self._next_live_line

    def end_vector_function(self, stream: Stream) -> None:
        """The live run gets loops too, so that it can batch their passes. Only the checks would need the `.vf`."""
        stream.last = None
        if not stream.held:
            return stream.append((VF_END, ()), self._next_live_line)
        node = self.roller.vector_function(stream.held)
        if node not in self._live_functions:
            lines = spelt_lines(node[0], [(number, ()) for number in node[1]], self.speller.names.counters())
            self._live_functions[node] = [text for _, _, text in lines]
        stream.append(node, stream.held_from)
        self.to_feed += self._live_functions[node]
        stream.held, stream.held_live = [], []

    def release(self, stream: Stream) -> None:
        """Lets the open vector function run line by line, since the program needs a value or has ended."""
        for node in stream.held:
            stream.append(node, stream.held_from)
        self.to_feed += stream.held_live
        stream.held, stream.held_live = [], []

    def take(self, stream: Stream, message: str, globals_to_feed: list[str]) -> None:
        step = self._steps.get(message)
        if step is None:
            if len(self._steps) > _MOST_KEPT:
                self._steps.clear()
            kind, site, *fields = message.split("\t")
            self.speller.remark, self.idle_polls = "", 0
            step = self._steps[message] = self._makers[kind](int(site), fields)
        nodes, last = step.nodes, stream.last
        if last and message.startswith("copy") and (merged := self._merged(last, step, message)):
            (stream.held or stream.nodes)[-1], nodes = merged, ()
        stream.last = step
        if stream.held:
            stream.held += nodes
        else:
            for node in nodes:  # before the declarations, so that an error in those keeps the line that needs them
                stream.append(node, self._next_live_line)
        if globals_to_feed:
            self.to_feed += globals_to_feed
            globals_to_feed.clear()
        for local in () if stream.declared.issuperset(step.uses) else step.uses:
            self.declare(stream, local)
        (stream.held_live if stream.held else self.to_feed).extend(step.live)
        if len(stream.held) > _MOST_HELD:
            self.release(stream)

    def _merged(self, last: Step, copy: Step, message: str) -> Node | None:
        """`result = f(); v = result` is written `v = f()`."""
        *_, number, _, is_last_use = message.split("\t")
        target, source = copy.uses
        is_result = self._registers[int(number)].name == RESULT and last.nodes[-1][0].uses[:1] == (source,)
        if not (last.expression and is_result and is_last_use == "1" and target.directive == source.directive):
            return None
        return self.node(_assigned(Piece(target.name, (), (target,)), last.expression), last.site)

    def _step(self, site: int, saved: list[Piece], live: list[Piece] | None = None, **details: Any) -> Step:
        if self.speller.remark:
            saved = [*saved[:-1], joined(saved[-1], self.speller.remark)]
        uses = tuple([local for piece in live or saved for local in piece.uses])
        nodes = tuple([self.node(piece, site) for piece in saved])
        return Step(nodes, tuple(map(flat, live or saved)), uses, site, **details)

    def _copy(self, site: int, fields: list[str]) -> Step:
        target, _, source, _, _ = fields
        declared = self._registers[int(target)].type  # it may be written through a reference of another type
        pieces = [self.speller.register(int(number), declared) for number in (target, source)]
        return self._step(site, [joined(*pieces, between=" = ")])

    def _load(self, site: int, fields: list[str]) -> Step:
        element, dtype = self.speller.element(int(fields[0]), int(fields[1]), as_integer=True)
        variable = self.speller.variable("loaded", dtype)
        wanted = (Wanted(variable, dtype),)
        return self._step(site, [joined(variable, " = ", element)], wanted=wanted, is_assumed=True, expression=element)

    def _store(self, site: int, fields: list[str]) -> Step:
        element, dtype = self.speller.element(int(fields[0]), int(fields[1]), as_integer=False)
        return self._step(site, [joined(element, " = ", scalar(int(fields[2]) % 2**64, dtype, False))])

    def _tile(self, site: int, fields: list[str]) -> Step:
        line, question, variable, type_ = self._tiles.call(fields)
        wanted = (Wanted(variable, type_),) if variable else ()
        live = [line, question] if question else [line]
        return self._step(site, [line], live, wanted=wanted, is_assumed=bool(variable and not question))

    def _call(self, site: int, fields: list[str]) -> Step:
        signature = self._signatures[int(fields[0])]
        speller, rest = self.speller, iter(fields[1:])
        operands, updated = [], {}
        for at, (param, with_type) in enumerate(zip(signature.params, signature.needs_type)):
            type_, origin = param.type, 0
            if param.updated and isinstance(type_, PointerType):
                offset = int(next(rest))
                operands.append(speller.pointer(offset, type_))
                origin = speller.origin(offset)
            else:
                operands.append(speller.operand(type_, with_type, rest))
            if param.updated and not is_register(type_):
                updated[at] = Wanted(speller.variable(param.name, type_), type_, origin)
        if signature.passes:
            passes = tuple(int(next(rest)) for _ in range(int(next(rest))))
            operands.append(Piece(f"{signature.passes.name}=[{', '.join(PLAIN * len(passes))}]", passes))
        result = speller.register(int(next(rest)), str(signature.returns)) if is_register(signature.returns) else None
        if signature.gives_back:
            return self._question(site, signature, operands, updated, result)
        call = _spelt(signature.name, operands)
        return self._step(site, [_assigned(result, call)], expression=call if result else None)

    def _question(
        self, site: int, signature: Signature, operands: list[Piece], updated: dict[int, Wanted], result: Piece | None
    ) -> Step:
        """A call that gives values back, which the live run reads from variables."""
        name, wanted, expression = signature.name, list(updated.values()), None
        if signature.returns and result is None:
            result = self.speller.variable("value", signature.returns)
            wanted.append(Wanted(result, signature.returns))
            expression = None if updated else joined(name, "(", joined(*operands, between=", "), ")")
        # What a getter's variables held before is only litter.
        live = [] if name.startswith("asc_get_") else [_assigned(w.variable, operands[at]) for at, w in updated.items()]
        variables = [updated[at].variable if at in updated else operand for at, operand in enumerate(operands)]
        live.append(_assigned(result, _spelt(name, variables)))
        if not signature.is_pure:
            return self._step(site, live, wanted=tuple(wanted), is_assumed=True, expression=expression)
        call = _spelt(name, operands)  # with plain values, which loops can roll up
        return self._step(site, [_assigned(result, call)], live, wanted=tuple(wanted), expression=result and call)

    def answer(self, stream: Stream, core: Core) -> None:
        """Reads the values that the program waits for, and notes that it has relied on them."""
        step, conditions = stream.last, []
        assert step is not None
        stream.is_asking, stream.answer = False, []
        for variable, type_, origin in step.wanted:
            symbol = core.program.scope.find(variable.template)
            assert symbol is not None and symbol.read is not None
            value = symbol.read((0, 0)).evaluate(core.slots)
            if isinstance(type_, ArrayType):
                stream.answer += map(_bits, value)
                conditions += [_equal(joined(variable, f"[{at}]"), type_.element, v) for at, v in enumerate(value)]
                continue
            stream.answer.append(origin + _bits(value))
            if step.is_assumed and step.expression and isinstance(value, int):
                variable = step.expression
                del stream.nodes[-1], stream.live_lines[-1]
            conditions.append(_equal(variable, type_, value))
        if step.is_assumed:
            node = self.node(joined(".assume ", joined(*conditions, between=" && ")), step.site)
            self.idle_polls = self.idle_polls + 1 if node in self._assumed else 0
            self._assumed.add(node)
            stream.append(node, core.program.body.lines[-1])
            core.program.body.append(_GIVE_WAY, core.program.body.lines[-1])
            stream.last = None


def _spelt(name: str, operands: list[Piece]) -> Piece:
    template, numbers, uses = joined(*operands, between=", ")
    return Piece(f"{name} {template}".rstrip(), numbers, uses)


def _assigned(target: Piece | None, value: Piece) -> Piece:
    return joined(target, " = ", value) if target else value


def _bits(value: int | Scalar | Pointer) -> int:
    return value.bits if isinstance(value, Scalar) else value.address if isinstance(value, Pointer) else value


def _equal(left: Piece, type_: Any, value: Any) -> Piece:
    if isinstance(value, Pointer):
        return joined("addr(", left, Piece(f") == {HEX}", (value.address,)))
    if isinstance(type_, ConfigType):
        return joined(left, Piece(f".config == {HEX}", (value,)))
    if not (isinstance(type_, DType) and type_.is_float):
        return joined(left, Piece(f" == {HEX if value >> 24 > 0 else PLAIN}", (value,)))
    number, literal = float(value), f"({type_}){decimal(value.bits, type_)}"
    if number != number:
        return joined(left, " != ", left)
    return joined(left, f" == {literal}") if number else joined("1 / ", left, f" == 1 / {literal}")  # 0 has a sign
