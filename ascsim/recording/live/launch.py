"""One launch as it is recorded: the calls of each core, and the sections of the trace that they roll up into."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from asc_isa.dtypes import I64
from asc_isa.products import Space, Unit
from ascsim.recording.lines.rolling import Roller, Row
from ascsim.recording.lines.tables import Tables
from ascsim.recording.lines.templates import END, Local, Piece, printable
from ascsim.recording.live.functions import VectorFunctions, WholeFunction
from ascsim.recording.spelling.calls import CallWriter
from ascsim.recording.spelling.expansion import Expansion
from ascsim.recording.spelling.long_runs import LongRuns
from ascsim.recording.spelling.speller import Speller
from ascsim.recording.spelling.variants import Variants

# Calls are rolled up once there are so many, which bounds the memory, and the time to save a recording that is cut off.
# Cores that run side by side get longer, since the replay sets each of them up again for each section.
_MOST_UNROLLED, _FOR_EACH_RUNNING_CORE, _MOST_RUNNING_CORES = 1 << 20, 1 << 16, 64


class Calls:
    """The number of each one's variant, and all their own numbers in a row."""

    def __init__(self) -> None:
        self.variants = array("I")
        self.numbers = array("q")

    def __len__(self) -> int:
        return len(self.variants)

    def take(self, other: Calls, count: int, width: int) -> None:
        """Moves the first calls of `other` to the end of these. They have `width` numbers."""
        self.variants += other.variants[:count]
        self.numbers += other.numbers[:width]
        del other.variants[:count], other.numbers[:width]

    def take_all(self, other: Calls) -> None:
        self.variants += other.variants
        self.numbers += other.numbers
        del other.variants[:], other.numbers[:]


class RecordedCore:
    def __init__(self, unit: Unit, number: int, block_idx: int, sub_block_idx: int) -> None:
        self.unit = unit
        self.number = number
        self.block_idx = block_idx
        self.sub_block_idx = sub_block_idx
        self.batch = Calls()  # those that the live run is working on
        self.unrolled = Calls()  # those before, unless they are in a section already
        self.reached: set[str] = set()  # the slots whose declarations it has come to
        self.declared: frozenset[Local] = frozenset()  # in its sections so far
        self.is_done = False


class Section(NamedTuple):
    heading: str
    declarations: list[Local]
    rows: list[Row]


class RecordedLaunch:
    def __init__(
        self, site: int, name: str, blocks: int, speller: Speller, tables: Tables, guessed: set[Unit] | None = None
    ) -> None:
        """`guessed` are its kinds of core, if the kernel does not state them."""
        self.site = site
        self.name = name
        self.blocks = blocks
        self.is_partial = False  # `cores` has only those of some blocks
        self.stream: int | None = None
        self.cores: list[RecordedCore] = []
        self.sections: list[Section] = []
        self.speller = speller
        self.tables = tables
        self.variants = Variants(speller, CallWriter(speller, guessed))
        self.texts = self.variants.texts
        self._functions = VectorFunctions(self.variants, speller.names)
        self._long_runs = LongRuns(speller, tables)
        self._unrolled = 0
        self._look_at = _MOST_UNROLLED  # so many unrolled calls

    def add_line(self, core: RecordedCore, line: Piece, site: int | None, live: Piece | None = None) -> None:
        """Adds a line that is no call. The live run gets `live` in its place, if anything."""
        core.batch.variants.append(self.variants.of_line(line, site, live).number)
        core.batch.numbers.extend(map(I64.wrap, line.numbers))

    def add_long_run(self, core: RecordedCore, fields: Sequence[str]) -> None:
        """Takes the fields of a `scalars` message."""
        shape, numbers = self._long_runs.as_call(fields)
        core.batch.variants.append(self.variants.of_call(shape, numbers).number)
        core.batch.numbers.extend(numbers)

    def merge_function(self, kept: Calls, function: array[int]) -> WholeFunction | None:
        """Replaces the last calls, which are those of this vector function, with one, if it can."""
        whole = self._functions.as_one_call(function, kept.numbers)
        if whole:
            kept.variants[-len(function) :] = array("I", [whole.variant.number])
            kept.numbers[len(kept.numbers) - whole.width :] = whole.numbers
            self._unrolled += len(whole.variant.lines.saved)
        return whole

    def keep_batch(self, core: RecordedCore) -> None:
        """The live run has issued all of it."""
        self._unrolled += len(core.batch.variants)
        core.unrolled.take_all(core.batch)
        if self._unrolled > self._look_at:
            running = sum(len(each.unrolled) > 0 and not each.is_done for each in self.cores)
            self._look_at = min(running, _MOST_RUNNING_CORES) * _FOR_EACH_RUNNING_CORE
            if self._unrolled > self._look_at:
                self._roll(list(self._cuts()))
                self._unrolled = sum(len(each.unrolled) for each in self.cores)
                self._look_at = self._unrolled + _MOST_UNROLLED

    def drop_after(self, core: RecordedCore, kept: int) -> None:
        """Keeps only so many calls of the core's batch."""
        batch = core.batch
        core.is_done &= kept >= len(batch)
        del batch.variants[kept:], batch.numbers[self._width(batch, kept) :]

    def mark_ends(self, reason: str, site: int | None) -> None:
        """For a recording that was cut short: a replay must not take it for the whole kernel."""
        for core in self.cores:
            if not core.is_done:
                self.add_line(core, Piece(f".assume false  # {printable(reason)}"), site)
                core.unrolled.take_all(core.batch)
                if self._outside_functions(core, len(core.unrolled)) < len(core.unrolled):
                    self.add_line(core, Piece(END), None)

    @property
    def heading(self) -> str:
        return f".launch {self.name} blocks={self.blocks}{' partial=true' if self.is_partial else ''}"

    def finish(self) -> None:
        for core in self.cores:
            core.unrolled.take_all(core.batch)
        self._roll([len(core.unrolled) for core in self.cores])
        del self.variants, self._functions, self._long_runs

    def _width(self, calls: Calls, count: int) -> int:
        return int(np.array(self.variants.widths, np.int64)[np.array(calls.variants[:count])].sum())

    def _outside_functions(self, core: RecordedCore, count: int) -> int:
        """Returns the most calls, up to `count`, that leave no vector function open."""
        steps = [each.opens_function - (each.lines.saved == [Piece(END)]) for each in self.variants]
        brackets = np.flatnonzero(np.array(steps)[np.array(core.unrolled.variants[:count])])
        return int(brackets[-1]) if len(brackets) % 2 else count

    def _cuts(self) -> Iterator[int]:
        """Yields how many calls of each core to roll up. Cores that do the same must stop at the same call."""
        lengths = {unit: [len(c.unrolled) for c in self.cores if c.unit is unit and not c.is_done] for unit in Unit}
        of_done_cores = sum(len(core.unrolled) for core in self.cores if core.is_done)
        has_done_cores = of_done_cores > sum(map(sum, lengths.values()))
        for core in self.cores:
            if core.is_done:
                yield 0 if len(core.batch) else len(core.unrolled)
            else:
                common = min(each for each in lengths[core.unit] if 2 * each >= max(lengths[core.unit]))
                yield 0 if has_done_cores or len(core.unrolled) < common else self._outside_functions(core, common)

    def _roll(self, counts: Sequence[int]) -> None:
        """Makes sections of so many calls of each core. The first sections name every core, and so fix their order."""
        chosen = [(core, count) for core, count in zip(self.cores, counts) if count or not self.sections]
        at = 0
        while at < len(chosen):
            first, calls, bounds = chosen[at][0], Calls(), [0]
            for number, (core, count) in enumerate(chosen[at:], first.number):
                if (core.unit, core.number, core.declared) != (first.unit, number, first.declared):
                    break
                is_all = count == len(core.unrolled)
                calls.take(
                    core.unrolled, count, len(core.unrolled.numbers) if is_all else self._width(core.unrolled, count)
                )
                bounds.append(len(calls))
            self._add_sections([core for core, _ in chosen[at : at + len(bounds) - 1]], calls, bounds)
            at += len(bounds) - 1

    def _add_sections(self, cores: Sequence[RecordedCore], calls: Calls, bounds: Sequence[int]) -> None:
        expansion = Expansion(self.variants, np.frombuffer(calls.variants, np.uint32))
        numbers = expansion.numbers(np.frombuffer(calls.numbers, np.int64))
        roller = Roller(self.texts, expansion.texts, numbers, self.tables, self.speller.names.counters())
        positions = [
            (name, np.array([getattr(core, name) for core in cores])) for name in ("block_idx", "sub_block_idx")
        ]
        for chosen, rows in roller.roll(expansion.first_lines[bounds].tolist(), positions):
            alike, first = cores[chosen.start : chosen.stop], cores[chosen.start]
            used = dict.fromkeys(local for row in rows if row.text for local in row.text.uses)
            reached = set().union(*(core.reached for core in alike))
            arrays = self.speller.layout.buffers(
                set(used), reached, {each for each in Space if each.unit is first.unit}
            )
            needed = dict.fromkeys([*arrays, *(local for local in used if not local.in_vector_function)])
            heading = f".core {first.unit} {first.number}" + (f"..{first.number + len(alike)}" if alike[1:] else "")
            self.sections.append(Section(heading, [local for local in needed if local not in first.declared], rows))
            declared = first.declared.union(needed)
            for core in alike:
                core.declared = declared
