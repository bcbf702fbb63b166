"""The C API (`asc_*`) and the compiler's builtins, which exist whichever header a source includes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from asc_isa.products import Product
from ascsim.recording.building.declarations import Declarations, c_overloads, c_params, register_type
from ascsim.recording.building.dialects.dialect import DECIDES_THE_PRODUCT, Dialect
from ascsim.recording.building.tokens import BEFORE_EXPRESSIONS, Tokens

_GETTERS = {"PC": "asc_get_program_counter", "SYS_CNT": "asc_get_system_cycle"}
_WORDS_OF_950 = ("__simd_vf__", "__ssbuf__", "GetSsbufBaseAddr")


def _calls(source: Tokens) -> Iterator[tuple[str, int | None]]:
    """Yields the functions that a source names, each with its number of operands where that is plain to see."""
    is_function: dict[str, bool] = {}
    for at, word in enumerate(source.words):
        is_call = source[at + 1] == "(" and source[at - 1] not in (".", "->")
        if is_call or word.startswith("asc_"):
            if word not in is_function:
                is_function[word] = bool(c_overloads(word))
            if is_function[word]:
                is_plain = is_call and not {"<", "..."} & set(source.bracketed(at + 1))
                yield word, len(list(source.items(at + 2))) if is_plain else None


def _register_reads(source: Tokens) -> Iterator[tuple[int, int, str]]:
    """Yields where each `asm volatile("MOV %0, PC" : "+l"(x))` and its bracket stand, and the call that it is."""
    for at in source.where("asm", "__asm__"):
        bracket = at + 1 if source[at + 1] == "(" else at + 2
        match = re.fullmatch(r'"MOV\s+%0,\s*(\w+)(\\n)?"', source[bracket + 1])
        if match and match[1] in _GETTERS and source[bracket + 4] == "(":
            yield at, bracket, _GETTERS[match[1]]


def _lacks_own(source: Tokens, name: str) -> bool:
    """Returns whether the source calls a global function of this name, and has no such global of its own."""
    is_called = False
    for at in source.where(name):
        before = source[at - 1]
        is_declared = before.isidentifier() and before not in BEFORE_EXPRESSIONS
        if (is_declared or before in ("&", ">")) and source.enclosing[at] < 0:
            return False
        is_qualified = before in (".", "->") or (before == "::" and source[at - 2].isidentifier())
        is_called |= source[at + 1] == "(" and not is_qualified
    return is_called


class CApi(Dialect):
    VENDOR_NAMES = re.compile(
        r"(asc|acl|ACL|RT|vector)_\w+|acl[a-zA-Z]\w*|rt[A-Z]\w*|(c_api|acl|aclnn|runtime|simt_api|utils)/.*"
        r"|threadIdx|blockDim|blockIdx|gridDim|dim3|__simt_\w+"
    )

    def __init__(self, sources: Sequence[Tokens], product: Product) -> None:
        super().__init__(sources, product)
        ours = {word for source in sources for word in source.pragmas.get("uses", ())}
        names = {name for source in sources for name, _ in _calls(source)} | set(filter(c_overloads, ours))
        names |= {getter for source in sources for _, _, getter in _register_reads(source)}
        self.generated = Declarations(names, ours.union(*(source.words for source in sources)), product)
        self.needs = self.generated.units
        self.declarations = {"declarations": self.generated.text()}

    @staticmethod
    def fit(sources: Sequence[Tokens], product: Product) -> int:
        def has(name: str, count: int | None) -> bool:
            overloads = [overload for overload in c_overloads(name) if product in overload.products]
            return any(count in (None, len(params)) for overload in overloads for params in c_params(overload))

        words = {word for source in sources for word in source.words}
        if product is Product.A950 and any(word in _WORDS_OF_950 or register_type(word) for word in words):
            return DECIDES_THE_PRODUCT
        return sum(has(*call) for call in {call for source in sources for call in _calls(source)})

    def rewrite(self, source: Tokens) -> None:
        for at, bracket, getter in _register_reads(source):
            source.erase(at, bracket + 3)
            source.out[source.closing[bracket]] = f" = {getter}()"
        scalar_functions = [name for name in ("min", "max", "sqrt", "abs") if _lacks_own(source, name)]
        source.own_declarations += [f"using ascsim::{name};" for name in scalar_functions]
