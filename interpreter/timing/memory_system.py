"""HBM and L2, which all cores share."""

from __future__ import annotations

from collections import deque

from asc_isa.timing.chips import ChipTiming
from interpreter.timing.l2_cache import L2Cache
from interpreter.timing.transfers import pipe_cycles
from interpreter.timing.work import Work


class _Memory:
    """Serves transfers one after the other, at its full bandwidth. Times are cycles since the launch began.

    But a short transfer does not wait for whole long ones: it gets at least an equal share among those in the queue.
    """

    def __init__(self, bytes_a_cycle: float) -> None:
        self._bytes_a_cycle = bytes_a_cycle
        self._ends: deque[float] = deque()  # of the transfers in the queue
        self.bytes = self.busy = 0.0

    def serve(self, start: float, size: float, factor: float) -> float:
        """Returns when it is done. `factor` says how much longer these bytes take than others."""
        if not size:
            return start
        cycles = size * factor / self._bytes_a_cycle
        ends = self._ends
        while ends and ends[0] <= start:
            ends.popleft()
        ends.append((ends[-1] if ends else start) + cycles)
        self.bytes += size
        self.busy += cycles
        return min(ends[-1], start + len(ends) * cycles)


class MemorySystem:
    """It must be given the transfers in the order of their starts."""

    def __init__(self, chip: ChipTiming) -> None:
        self._chip, self._cache = chip, L2Cache(chip)
        self.begin_launch()

    def begin_launch(self) -> None:
        chip = self._chip
        self.hbm = _Memory(chip.bytes_a_cycle(chip.hbm_bandwidth))
        self.l2 = _Memory(chip.bytes_a_cycle(chip.l2_bandwidth))

    def transfer(self, work: Work, address: int, start: float, busy: float, shares_l1: bool, cores: int) -> float:
        """Returns when the pipe is free again. It is `busy` at least that long, for its work on the chip.

        `cores` is how many make this very transfer at the same time.
        """
        chip, cache, outside = self._chip, self._cache, work.in_global_memory
        assert outside is not None
        into_line = address % chip.line_bytes
        requests, hits, misses = pipe_cycles(work, into_line, cores, chip)
        sectors = requests.sectors + (address - into_line) // chip.sector_bytes
        missing = cache.use(outside.pointer.buffer, sectors, not work.bypasses_l2)
        read = missing * chip.sector_bytes if work.is_atomic or not outside.is_written else 0
        written = requests.size if outside.is_written and work.bypasses_l2 else 0
        if outside.is_written and not work.bypasses_l2:
            cache.change(outside.pointer.buffer, sectors)
        written += cache.write_back() * chip.sector_bytes
        hit_rate = 0 if outside.is_written else 1 - missing / len(sectors)
        own = hit_rate * hits + (1 - hit_rate) * misses
        own += shares_l1 * requests.size / chip.line_bytes * chip.l1_sharing_cycles
        l2_factor = requests.straddling * (chip.l2_write_factor if outside.is_written else 1)
        return max(
            start + chip.copy_cycles + max(busy, own),
            self.l2.serve(start, 0 if work.bypasses_l2 else requests.size, l2_factor),
            self.hbm.serve(start, read, requests.straddling),
            self.hbm.serve(start, written, chip.hbm_write_factor),
        )
