"""The C++ API (`kernel_operator.h`). Its calls are templates in include/ascsim/cpp/, so little is generated."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from asc_isa.products import Product, Unit
from ascsim.recording.building.dialects.dialect import DECIDES_THE_PRODUCT, Dialect
from ascsim.recording.building.rewriting.buffer_names import name_buffers
from ascsim.recording.building.rewriting.registers import name_api_registers
from ascsim.recording.building.tokens import Tokens

_CUBE_CALLS = ("Mmad", "LoadData", "LoadDataWithTranspose", "Fixpipe")
# The last is in `REGIST_MATMUL_OBJ`, unless `ASCENDC_CUBE_ONLY` is defined.
_MATMUL_WORDS = {"SetTensorA": Unit.CUBE, "start_matmul_server": Unit.CUBE, "start_matmul_client": Unit.VECTOR}
# A program may have short names like these for things of its own, so they count only where it uses the API's.
_PLACES = {
    **dict.fromkeys(("VECIN", "VECOUT", "VECCALC", "LCM", "UB"), Unit.VECTOR),
    **dict.fromkeys(("A1", "B1", "A2", "B2", "CO1", "L1", "L0A", "L0B", "L0C"), Unit.CUBE),
}


def _members(sources: Sequence[Tokens], *scopes: str) -> Iterator[str]:
    """Yields each name that follows one of these scopes and `::`."""
    return (source[at + 2] for source in sources for at in source.where(*scopes) if source[at + 1] == "::")


def _found_by_operands(source: Tokens) -> set[str]:
    """Returns the API's calls that stand with template arguments but no namespace, as in `ReduceSum<float>(x, ...)`."""
    written = {
        word
        for at, word in enumerate(source.words)
        if source[at + 1] == "<" and word[0].isupper() and source[at - 1] in (";", "{", "}", ")", ":", "else")
    }
    classes = {source[at + 1] for at in source.where("class", "struct", "using")}
    return (written - classes) & set(re.findall(r"\b(?:void|auto) (\w+)\(", source.header_text())) if written else set()


class CppApi(Dialect):
    VENDOR_NAMES = re.compile(
        r"(AscendC|matmul|Simt)(::.*)?|[A-Z]\w*[a-z]\w*|(REGIST|HCCL|CFG)_\w+"
        r"|kernel_\w+\.h|(basic_api|tensor_api|hccl|impl)/.*"
    )

    def __init__(self, sources: Sequence[Tokens], product: Product) -> None:
        super().__init__(sources, product)
        places = _PLACES.keys() & _members(sources, "TPosition", "QuePosition", "Hardware")
        self.needs = {**{place: _PLACES[place] for place in places}, **dict.fromkeys(_CUBE_CALLS, Unit.CUBE)}
        if any("matmul" in source.pragmas for source in sources):
            self.needs |= _MATMUL_WORDS

    @staticmethod
    def is_used(sources: Sequence[Tokens]) -> bool:
        return any("cpp_api" in source.pragmas for source in sources)

    @staticmethod
    def fit(sources: Sequence[Tokens], product: Product) -> int:
        has_registers = any(_members(sources, "Reg")) or any(source.where("MicroAPI") for source in sources)
        has_tensor_api = any("tensor_api" in source.pragmas for source in sources)
        return DECIDES_THE_PRODUCT if product is Product.A950 and (has_registers or has_tensor_api) else 0

    def rewrite(self, source: Tokens) -> None:
        if "cpp_api" not in source.pragmas:
            return
        name_buffers(source)
        name_api_registers(source)
        # Before C++20, g++ looks such a call up by its operands only if some template of that name is in sight.
        source.own_declarations += [
            f"template <class T> typename T::never {name}(T, ...);" for name in sorted(_found_by_operands(source))
        ]
