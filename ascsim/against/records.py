"""Finds the record of a device that belongs to one execution of a dump point."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Sequence

from asc_isa.products import Space, Unit
from ascsim.dumps import Tensor
from interpreter.chip.core import Core
from interpreter.chip.dumps import Dumped

Stream = tuple[str | None, int | None]  # the kind and the number of the core that printed, as far as the log says


def kind_of(core: Core, dumped: Dumped) -> str:
    return "aic" if (core.position.unit or dumped.pointer.space.unit) is Unit.CUBE else "aiv"


class DeviceRecords:
    """`asc_dump` goes by its core, desc and occurrence. `TPRINT` has no desc, so it goes by its turn."""

    def __init__(self, tensors: Sequence[Tensor], is_one_core: bool) -> None:
        self.unpaired = dict.fromkeys(tensors)
        self.uncertain: set[Tensor] = set()  # of `TPRINT`s whose order in the log we cannot know
        self._is_one_core = is_one_core
        self._tagged = {(t.core_kind, t.block, t.desc, t.occurrence): t for t in reversed(tensors)}
        self._printed: dict[Stream, deque[Tensor]] = defaultdict(deque)
        self._taken: dict[tuple[Stream, int], list[tuple[int, Tensor]]] = defaultdict(list)  # by launch, with cores
        self._mixed: set[tuple[Stream, int]] = set()
        for tensor in tensors:
            if tensor.is_from_tprint:
                self._printed[tensor.core_kind, tensor.block].append(tensor)

    def take(self, core: Core, dumped: Dumped, occurrence: int, launch: int) -> Tensor | None:
        record = (
            self._next_printed(core, dumped, launch) if dumped.desc is None else self._by_tag(core, dumped, occurrence)
        )
        if record not in self.unpaired:
            return None
        del self.unpaired[record]
        return record

    def _by_tag(self, core: Core, dumped: Dumped, occurrence: int) -> Tensor | None:
        position, kind = core.position, kind_of(core, dumped)
        kinds = [kind, None, "aic"] if position.unit is None and dumped.pointer.space is Space.GM else [kind, None]
        # A decoded .txt has lost its block, so it can stand only for the one core that there is.
        blocks = [position.number, None] if self._is_one_core else [position.number]
        records = (self._tagged.get((each, block, dumped.desc, occurrence)) for block in blocks for each in kinds)
        return next((record for record in records if record in self.unpaired), None)

    def _next_printed(self, core: Core, dumped: Dumped, launch: int) -> Tensor | None:
        """A log has each core's prints together. Where it does not name the cores, ours must come in that order too."""
        streams = [(kind_of(core, dumped), core.position.number), (None, core.position.block_idx), (None, None)]
        stream = next((each for each in streams if self._printed.get(each)), None)
        if stream is None:
            return None
        record, key = self._printed[stream].popleft(), (stream, launch)
        taken = self._taken[key]
        if key not in self._mixed and taken and taken[-1][0] > core.index:
            self._mixed.add(key)
            self.uncertain.update(earlier for _, earlier in taken)
        if key in self._mixed:
            self.uncertain.add(record)
        taken.append((core.index, record))
        return record
