"""Finds the loads that many cores make of the same addresses at the same time, which the memory serves in turn."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import zip_longest

from asc_isa.products import Pipe
from asc_isa.values import Buffer
from interpreter.timing.event_log import EventLog, Lane

_Load = tuple[int, tuple[Buffer | None, int]]  # its event, and where it reads


def cores_in_step(log: EventLog, blocks_at_once: int) -> dict[int, int]:
    """Returns, for each load that several cores share, their number.

    Cores that run side by side are taken to keep in step, so they share a load if it is the n-th of each.
    """
    rounds: dict[int, list[Iterator[_Load]]] = defaultdict(list)
    for lane in log.lanes:
        if lane.pipe is Pipe.MTE2:
            rounds[lane.position.block_idx // blocks_at_once].append(_loads(log, lane))
    shared: dict[int, int] = {}
    for lanes in rounds.values():
        for side_by_side in zip_longest(*lanes):
            places = dict(filter(None, side_by_side))
            if len(set(places.values())) < len(places):
                cores = Counter(places.values())
                shared |= {event: cores[place] for event, place in places.items() if cores[place] > 1}
    return shared


def _loads(log: EventLog, lane: Lane) -> Iterator[_Load]:
    for event in lane.events:
        if outside := log.works[event].in_global_memory:
            yield event, (outside.pointer.buffer, log.addresses[event])
