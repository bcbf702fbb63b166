"""The answer to `why`: which lines made some elements, and from what."""

from __future__ import annotations

from dataclasses import dataclass, field

from ascsim.debugging.elements import Elements
from ascsim.debugging.variables import Variable
from assembler.program import Position

# How a chain ends.
GIVEN = "input"  # by a declaration, an input file or the host
UNWRITTEN = "unwritten"
NOT_FOLLOWED = "not-followed"


@dataclass
class ChainEnd:
    """Where a chain stops: at an input, at bytes that nothing wrote, or where the search was cut off."""

    kind: str
    line: int
    what: Elements | Variable


@dataclass(eq=False)
class Fold:
    """A part of a chain that is too long or too wide to list."""

    executions: int = 0
    lines: set[int] = field(default_factory=set)
    ends: list[ChainEnd] = field(default_factory=list)
    is_exact: bool = True  # else it may include elements that have no influence


@dataclass(eq=False)
class Producer:
    """One execution of a line, which wrote the elements of one link or of several."""

    line: int
    step: int
    position: Position
    sources: list[Link] = field(default_factory=list)
    is_exact: bool = True


@dataclass(eq=False)
class Link:
    """Some elements or a variable, and where each part of them came from."""

    what: Elements | Variable
    producers: list[tuple[Elements | Variable, Producer]] = field(default_factory=list)  # the latest first
    ends: list[ChainEnd] = field(default_factory=list)
    fold: Fold | None = None  # of what neither of those accounts for
