"""Output: styled on a terminal, plain when piped. Text from files is only ever text."""

from __future__ import annotations

import json
import math
import os
import sys
from typing import Any, TextIO

from ascsim.rendering.sheet import Sheet
from assembler.support.progress import end_progress

OK, FOUND_ERROR, UNUSABLE = 0, 1, 2  # exit statuses


class Screen(Sheet):
    def __init__(self, stream: TextIO | None = None) -> None:
        super().__init__(stream or sys.stdout)
        if hasattr(self._stream, "reconfigure"):
            self._stream.reconfigure(errors="replace")
        self._console = None
        wants_style = self._stream.isatty() or os.environ.get("FORCE_COLOR")
        if wants_style and not os.environ.get("NO_COLOR"):
            from rich.console import Console

            self._console = Console(file=self._stream, soft_wrap=True, highlight=False, markup=False, emoji=False)

    def write(self, pieces: list[tuple[str, str]]) -> None:
        end_progress()
        if self._console is None:
            return super().write(pieces)
        from rich.text import Text

        self._console.print(Text.assemble(*pieces))


def _finite(value: Any) -> Any:
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    return [_finite(item) for item in value] if isinstance(value, (list, tuple)) else value


def print_json(value: Any) -> None:
    end_progress()
    sys.stdout.write(json.dumps(_finite(value)) + "\n")
