"""Notices when a core waits for another by reading memory again and again.

Cores take turns, so such a core must be made to `.yield`. Any other is left alone, or its loops would not roll up.
"""

from __future__ import annotations

from ascsim.recording.live.launch import Calls

MOST_IDLE_POLLS = 50_000
_MOST_REMEMBERED = 1 << 12
_IDLE_READS_OF_UB = 16  # a working core often finds a value there that it has had before
_LONGEST_TURN = 1 << 12  # in waits for the interpreter; for a core that polls, and does something new each time


class Polling:
    """For one core."""

    def __init__(self) -> None:
        self._seen: set[int] = set()
        self._has_news = False
        self._waits = 0
        self._idle_waits = 0  # in a row

    def note(self, batch: Calls) -> None:
        """The numbers of its calls include what the core has loaded, and what it has been given."""
        digest = hash(batch.variants.tobytes() + batch.numbers.tobytes())
        if digest not in self._seen:
            self._has_news = True
            if len(self._seen) > _MOST_REMEMBERED:
                self._seen.clear()
            self._seen.add(digest)

    def was_idle(self) -> bool:
        """Returns whether the core has done and seen nothing new since this was last asked."""
        self._idle_waits = 0 if self._has_news else self._idle_waits + 1
        self._has_news = False
        return self._idle_waits > 0

    def must_yield(self, reads_ub: bool) -> bool:
        """For a core that waits to load a value."""
        self._waits += 1
        return self._idle_waits > (_IDLE_READS_OF_UB if reads_ub else 0) or self._waits % _LONGEST_TURN == 0
