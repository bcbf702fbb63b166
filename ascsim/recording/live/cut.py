"""Why a recording stops before the program's end."""

from __future__ import annotations

from asc_isa.faults import Code


class Cut(Exception):
    def __init__(self, reason: str, site: int | None = None, code: Code | None = None) -> None:
        self.reason = reason
        self.site = site
        self.code = code  # of the finding, where no line of the trace gives one
