"""The names that a trace declares."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from asc_isa.faults import Code, Fault, Span
from asc_isa.values import Buffer
from assembler.values.expr import Expr


class Silenced(Exception):
    """A line uses a name whose declaration failed. That has been reported; a second error would only follow on."""


class Undeclared(Fault):
    def __init__(self, name: str, span: Span, nearest: str | None = None) -> None:
        super().__init__(Code.UNKNOWN_NAME, f"`{name}` is not declared", span=span)
        self.name = name
        self._nearest = nearest
        self.suggest(f".const {name} = 128`, `.gm half {name}[128]` or `.ub half {name}[128]")

    def suggest(self, declaration: str) -> Undeclared:
        self.help = (
            f"{self._nearest} Or declare" if self._nearest else "declare"
        ) + f" it first, as in `{declaration}`"
        return self


class Symbol(NamedTuple):
    line: int
    read: Callable[[Span], Expr] | None  # its value where it is used; None if its declaration failed
    buffer: Buffer | None = None
    section: object = None  # a declaration in another section (a launch, a `.vf`, a branch) may replace it
    per_core: bool = False  # it is `block_idx` or the like, or was computed from one
    meaning: Hashable = None  # if set, equal for the symbols of other cores that a line cannot tell from this one


class Scope:
    def __init__(self, parent: Scope | None = None, is_of_loop: bool = False) -> None:
        self.parent = parent
        self.symbols: dict[str, Symbol] = {}
        self._is_of_loop = is_of_loop

    def snapshot(self) -> Scope:
        """Returns a copy that later declarations in the enclosing loops do not change."""
        if not (self._is_of_loop and self.parent):
            return self
        copy = Scope(self.parent.snapshot(), is_of_loop=True)
        copy.symbols = dict(self.symbols)
        return copy

    def find(self, name: str) -> Symbol | None:
        scope: Scope | None = self
        while scope is not None:
            if name in scope.symbols:
                return scope.symbols[name]
            scope = scope.parent
        return None

    def names(self) -> Iterator[str]:
        """Yields every name in reach, the latest first."""
        yield from reversed(self.symbols)
        if self.parent:
            yield from self.parent.names()
