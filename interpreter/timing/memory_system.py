"""HBM and L2, which all cores share."""

from __future__ import annotations

from asc_isa.timing import ChipTiming
from interpreter.timing.costs import bytes_of
from interpreter.timing.work import Work


class MemorySystem:
    """Serves transfers in the order of their starts. Times are cycles since the launch began."""

    def __init__(self, chip: ChipTiming) -> None:
        self._hbm_bytes_a_cycle = chip.hbm_bandwidth * 1000 / chip.clock_ghz
        self.begin_launch()

    def begin_launch(self) -> None:
        self._hbm_free = 0.0
        self.hbm_bytes = self.l2_bytes = 0  # that this launch has moved to or from each
        self.hbm_busy = self.l2_busy = 0.0

    def transfer(self, work: Work, address: int, start: float, busy: float) -> float:
        """Returns when the pipe is free again. It would be `busy` that long if it had the memory to itself."""
        outside = work.in_global_memory()
        assert outside is not None
        size = bytes_of(outside[0])
        self._hbm_free = max(self._hbm_free, start) + size / self._hbm_bytes_a_cycle
        self.hbm_bytes += size
        self.hbm_busy += size / self._hbm_bytes_a_cycle
        return max(start + busy, self._hbm_free)
