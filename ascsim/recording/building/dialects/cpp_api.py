"""The C++ API (`kernel_operator.h`). Its calls are templates in include/ascsim/cpp/, so little is generated."""

from __future__ import annotations

import re
from collections.abc import Sequence

from asc_isa.products import Product, Unit
from ascsim.recording.building.dialects.dialect import Dialect
from ascsim.recording.building.rewriting.buffer_names import name_buffers
from ascsim.recording.building.tokens import Tokens


class CppApi(Dialect):
    VENDOR_NAMES = re.compile(r"AscendC::.*")

    def __init__(self, sources: Sequence[Tokens], product: Product) -> None:
        super().__init__(sources, product)
        self.needs = {
            **dict.fromkeys(("VECIN", "VECOUT", "VECCALC"), Unit.VECTOR),
            **dict.fromkeys(("Mmad", "LoadData", "Fixpipe"), Unit.CUBE),
        }

    @staticmethod
    def is_used(sources: Sequence[Tokens]) -> bool:
        return any("cpp_api" in source.pragmas for source in sources)

    def rewrite(self, source: Tokens) -> None:
        if "cpp_api" in source.pragmas:
            name_buffers(source)
