"""One launch as it is recorded: each core's lines for the saved trace, and those that the live run has yet to get."""

from __future__ import annotations

from array import array
from bisect import bisect_right

from asc_isa.products import Unit
from ascsim.recording.lines.find_loops import Roller, spelt_lines
from ascsim.recording.lines.templates import VF_END, Local, Node, Piece, Texts, VectorFunction, joined, printable
from ascsim.recording.spelling.calls import CallWriter
from ascsim.recording.spelling.speller import Speller
from ascsim.recording.spelling.steps import Step, Steps

_MOST_HELD = 1 << 17  # lines of one vector function


class RecordedCore:
    def __init__(self, unit: Unit, number: int, block_idx: int, sub_block_idx: int) -> None:
        self.unit = unit
        self.number = number
        self.block_idx = block_idx
        self.sub_block_idx = sub_block_idx
        self.nodes: list[Node] = []
        self.live_lines = array("q")  # for each node, where its live lines begin
        self.reached: set[str] = set()  # the slots whose declarations it has come to
        self.declared: set[Local] = set()  # in the live run
        self.held: list[Node] = []  # a vector function so far, whose live lines wait until its loops can be rolled up
        self.held_live: list[str] = []
        self.held_from = 0  # the live line at which it began
        self.last: Step | None = None  # its latest call, while no other line has followed
        self.last_site: int | None = None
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


class RecordedLaunch:
    def __init__(
        self, site: int, name: str, blocks: int, speller: Speller, guessed_units: set[Unit] | None = None
    ) -> None:
        self.site = site
        self.name = name
        self.blocks = blocks
        self.stream: int | None = None
        self.cores: list[RecordedCore] = []
        self.to_feed: list[str] = []  # lines that the live run has yet to get
        self.fed = 0  # how many come before those
        self.speller = speller
        self.texts = Texts()
        self.steps = Steps(speller, CallWriter(speller, guessed_units), self.texts)
        self.roller = Roller()
        self._live_functions: dict[Node, list[str]] = {}
        self._openings: dict[int, VectorFunction] = {}

    @property
    def _next_live_line(self) -> int:
        return self.fed + len(self.to_feed) + 1

    def declare(self, core: RecordedCore, local: Local) -> None:
        if local not in core.declared:
            core.declared.add(local)
            self.to_feed.append(str(local._replace(rest=local.live_rest or local.rest)))

    def begin_vector_function(self, core: RecordedCore, site: int) -> None:
        core.held, core.last = [(self._openings.setdefault(site, VectorFunction(site)), ())], None
        core.held_from = self._next_live_line

    def end_vector_function(self, core: RecordedCore) -> None:
        """The live run gets loops too, so that it can batch their passes. Only the checks would need the `.vf`."""
        core.last = None
        if not core.held:
            return core.append((VF_END, ()), self._next_live_line)
        node = self.roller.vector_function(core.held)
        if node not in self._live_functions:
            lines = spelt_lines(node[0], [(number, ()) for number in node[1]], self.speller.names.counters())
            self._live_functions[node] = [text for _, _, text in lines]
        core.append(node, core.held_from)
        self.to_feed += self._live_functions[node]
        core.held, core.held_live = [], []

    def release(self, core: RecordedCore) -> None:
        """Lets the open vector function run line by line, since the program needs a value or has ended."""
        for node in core.held:
            core.append(node, core.held_from)
        self.to_feed += core.held_live
        core.held, core.held_live = [], []

    def add_line(self, core: RecordedCore, line: Piece, site: int | None, live: str | None = None) -> None:
        """Adds a line that is no call. The live run gets `live` in its place, if anything."""
        self.release(core)
        core.append(self.texts.node(line, site), self._next_live_line)
        core.last, core.last_site = None, core.last_site if site is None else site
        if live:
            self.to_feed.append(live)

    def add_call(self, core: RecordedCore, step: Step, global_declarations: list[str]) -> None:
        nodes = step.nodes
        if step.lines.moves_result and (merged := self._merged(core.last, step)):
            (core.held or core.nodes)[-1], nodes = merged, ()
        core.last, core.last_site = step, step.site
        if core.held:
            core.held += nodes
        else:
            for node in nodes:  # before the declarations, so that an error in those keeps the line that needs them
                core.append(node, self._next_live_line)
        if global_declarations:
            self.to_feed += global_declarations
            global_declarations.clear()
        if not core.declared.issuperset(step.uses):
            for local in step.uses:
                self.declare(core, local)
        (core.held_live if core.held else self.to_feed).extend(step.live)
        if len(core.held) > _MOST_HELD:
            self.release(core)

    def _merged(self, call: Step | None, move: Step) -> Node | None:
        """Returns `v = f()` for `result = f()` and `v = result`."""
        target, source = move.uses
        expression = call.expression if call else None
        if not (
            call and expression and call.nodes[-1][0].uses[:1] == (source,) and target.directive == source.directive
        ):
            return None
        return self.texts.node(joined(Piece(target.name, (), (target,)), " = ", expression), call.site)

    def mark_ends(self, reason: str, site: int | None) -> None:
        """For a recording that was cut short: a replay must not take it for the whole kernel."""
        for core in self.cores:
            self.release(core)
            if not core.is_done:
                core.nodes.append(self.texts.node(Piece(f".assume false  # {printable(reason)}"), site))
                marks = (text for text, _ in reversed(core.nodes) if text is VF_END or isinstance(text, VectorFunction))
                if next(marks, VF_END) is not VF_END:
                    core.nodes.append((VF_END, ()))
