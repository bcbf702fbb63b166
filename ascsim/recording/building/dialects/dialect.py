"""What the build needs to know of an API: whether a program uses it, what to declare for it, and what to rewrite."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import ClassVar

from asc_isa.products import Product, Unit
from ascsim.recording.building.rewriting.functions import DeviceFunction
from ascsim.recording.building.tokens import Tokens

DECIDES_THE_PRODUCT = 1000  # as a `fit`, it outweighs any number of calls


class Dialect:
    """It is made for all the sources of one program, once the product is known."""

    # The names and headers that belong to it, so that those which ascsim lacks can be listed.
    VENDOR_NAMES: ClassVar[re.Pattern[str]]

    def __init__(self, sources: Sequence[Tokens], product: Product) -> None:
        self.needs: dict[str, Unit] = {}  # the words that need one kind of core
        self.declarations: dict[str, str] = {}  # C++, by the `#pragma ascsim` that it replaces

    @staticmethod
    def is_used(sources: Sequence[Tokens]) -> bool:
        return True

    @staticmethod
    def fit(sources: Sequence[Tokens], product: Product) -> int:
        """Returns how many of the program's calls in this API the product has."""
        return 0

    def stated_cores(self, source: Tokens, kernel: DeviceFunction) -> list[tuple[str, str]]:
        """Returns the kinds of core that a kernel states in this API: conditions, each with a `Cores`, in C++."""
        return []

    def rewrite(self, source: Tokens) -> None:
        pass
