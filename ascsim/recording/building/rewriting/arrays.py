"""Rewrites the declarations of on-chip arrays, or refuses them by name: see include/ascsim/arrays.h."""

from __future__ import annotations

from collections import Counter

from asc_isa.faults import Code, Fault
from asc_isa.products import Space
from ascsim.recording.building.rewriting.types import ON_CHIP, Types, is_class_head
from ascsim.recording.building.tokens import Tokens


def _refuse(tokens: Tokens, name: int, problem: str, way_out: str, code: Code = Code.NOT_SIMULATED) -> Fault:
    file, line = tokens.origin(name)
    return Fault(code, f"{file}:{line}: `{tokens[name]}` is on the chip, and {problem}", help=way_out)


class ArrayPlacer:
    """`__ubuf__ T a[N], b[N];` becomes `ArrayScope s; T (&a)[N] = Placed{...}, (&b)[N] = Placed{...};`."""

    def __init__(self, tokens: Tokens, types: Types) -> None:
        self.dynamic_globals: set[str] = set()  # the names of `extern __ubuf__ T a[];` outside functions
        self._tokens = tokens
        self._types = types
        self._seen: Counter[str] = Counter()
        self._rewritten: set[int] = set()

    def place_all(self) -> None:
        tokens = self._tokens
        for at, word in enumerate(tokens.words):
            if word in ON_CHIP:
                self._qualified(at, ON_CHIP[word])
            elif (alias := self._types.alias_at(at)) and alias.space and not alias.pointers:
                self._qualified(at, alias.space)

    def _qualified(self, at: int, space: Space) -> None:
        """Takes a word that puts a type into this memory."""
        tokens, first = self._tokens, self._tokens.statement_start(at)
        before = tokens.words[first:at]
        if before.count("<") > before.count(">"):
            return self._check_template_argument(at)
        is_in_braces = tokens[tokens.enclosing[at]] in ("", "{")
        if not is_in_braces or {"typedef", "using", "=", "return"} & set(before) or first in self._rewritten:
            return
        after = (tokens.closing_angle(at + 1) or at) + 1 if tokens[at + 1] == "<" else at + 1
        names = [found for start, end in tokens.items(after) if (found := self._declared_name(start, end))]
        if not names:
            return
        if space is Space.SSBUF:
            way_out = "cast an address to a pointer, as in `(__ssbuf__ T*)0`"
            raise _refuse(tokens, names[0][0], "the vendor's compiler places nothing in SSBuffer", way_out, Code.SYNTAX)
        self._rewritten.add(first)
        heads = list(tokens.heads_around(at))
        has_no_length = all(tokens.words[name + 1 : name + 3] == ["[", "]"] for name, _ in names)
        if space is Space.UB and "extern" in before and has_no_length:
            if any(")" in head for head in heads):
                return self._place_dynamic(first + before.index("extern"), names)
            for name, end in names:
                self.dynamic_globals.add(tokens[name])
                tokens.out[end - 1] += " __attribute__((weak))"  # nothing defines it
            return
        is_local = any(not ("namespace" in head or "extern" in head) for head in heads)
        if "template" in before:
            raise _refuse(tokens, names[0][0], "cannot be a variable template", "declare it in a function template")
        is_member = bool(heads) and is_class_head(heads[0])
        is_static = "static" in before or not is_local
        if is_member and is_static:
            raise _refuse(tokens, names[0][0], "cannot be a static member", "declare it outside the class")
        start = self._declaration_start(first, at)
        if is_local and is_static:  # each launch has it anew, and each core its own
            tokens.erase(first + before.index("static"), first + before.index("static"))
        elif is_local:
            tokens.out[start] = f"::ascsim::ArrayScope ascsim_scope_{at}; {tokens.out[start]}"
        for name, end in names:
            self._place(name, end, space, is_local and not is_member, is_static, "extern" in before)

    def _place_dynamic(self, keyword: int, names: list[tuple[int, int]]) -> None:
        """Takes `extern __ubuf__ T a[];` in a function."""
        tokens = self._tokens
        tokens.erase(keyword, keyword)
        for name, end in names:
            tokens.out[name] = f"(&{tokens[name]})"
            tokens.out[end - 1] += f' = ::ascsim::DynamicArray{{"{tokens[name]}"}}'

    def _declaration_start(self, first: int, at: int) -> int:
        """A label may stand before it."""
        labels = [each for each in range(first, at) if self._tokens[each] == ":"]
        return labels[-1] + 1 if labels else first

    def _declared_name(self, first: int, end: int) -> tuple[int, int] | None:
        """Returns where the name stands and the declarator ends, unless it is of a pointer, reference or function."""
        tokens, name = self._tokens, first
        while name < end - 1 and tokens[name + 1] not in ("[", "=", "{", "__attribute__"):
            if tokens[name] in ("*", "&", "&&", "("):
                return None
            name = (tokens[name + 1] == "<" and tokens.closing_angle(name + 1)) or name + 1
        is_name = tokens[name].isidentifier() and tokens[name - 1] not in ("*", "&", "&&", "(")
        return (name, end) if is_name else None

    def _place(self, name: int, end: int, space: Space, is_in_function: bool, is_static: bool, is_extern: bool) -> None:
        tokens, word = self._tokens, self._tokens[name]
        if {"=", "{"} & set(tokens.words[name:end]):
            raise _refuse(tokens, name, "cannot have an initialiser", "fill it in the kernel", Code.SYNTAX)
        tokens.out[name] = f"(&{word})"
        if is_extern:
            return
        # Both copies of a source that is compiled for each kind of core must get the same array.
        self._seen[word] += 1
        position, function = (
            f"{tokens.unit}:{word}:{self._seen[word]}",
            "__PRETTY_FUNCTION__" if is_in_function else '""',
        )
        fields = f'"{space.name}", "{word}", "{position}", {function}, {str(is_static).lower()}'
        tokens.out[end - 1] += f" = ::ascsim::Placed{{{{{fields}}}}}"

    def _check_template_argument(self, at: int) -> None:
        """C++ has no address spaces, so a template that declares an array of its parameter would lose this one."""
        tokens, opening = self._tokens, at
        while tokens[opening] != "<":
            opening -= 1
        end = next((each for each in range(at, len(tokens.words)) if tokens[each] in (",", ">", ";")), at)
        if self._types.facts(at, end).pointers:
            return
        position, template = tokens.words[opening:at].count(","), tokens[opening - 1]
        for keyword in tokens.where("template"):
            closing = tokens.closing_angle(keyword + 1) or keyword
            body = next((each for each in range(closing, len(tokens.words)) if tokens[each] in ("{", ";")), closing)
            parameters = " ".join(tokens.words[keyword + 2 : closing]).split(",")
            if template not in tokens.words[closing:body] or position >= len(parameters):
                continue
            parameter = (parameters[position].partition("=")[0].split() or [""])[-1]
            for use in range(body, tokens.closing.get(body, body)):
                if tokens[use] == parameter and tokens[use + 2] == "[" and tokens[use - 1] not in ON_CHIP:
                    way_out = f"write `{tokens[at]}` in its declaration, and not in the template's argument"
                    raise _refuse(tokens, use + 1, "gets its address space from a template argument", way_out)
