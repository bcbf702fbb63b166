"""Generates the C++ declarations of the instructions, builtins, registers, enums and configs that a program names.

A function is a thin wrapper with the vendor's prototype: it gives `ascsim::issue` its name and its operands.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import Any

from asc_isa import enums, registry
from asc_isa.builtins import registry as builtins
from asc_isa.builtins.mapping import Builtin
from asc_isa.dtypes import U32, VOID, DType
from asc_isa.enums import ConfigType, EnumType, TagType
from asc_isa.instruction import Overload
from asc_isa.params import (
    ADDRESS_REGISTER,
    MASK_REGISTER,
    REGISTER_NAMES,
    ArrayType,
    Default,
    Param,
    PointerType,
    RegisterType,
    register_type_named,
)
from asc_isa.products import QUALIFIERS, Product, Unit

# `include/ascsim/prelude.h` has these, since the program finds their values without asking.
_IN_PRELUDE = {
    "asc_get_block_idx",
    "asc_get_block_num",
    "asc_get_sub_block_id",
    "asc_get_sub_block_num",
    "asc_get_vf_len",
    "asc_load_dev",
}


@cache
def _c_enums() -> list[EnumType]:
    own = [value for value in vars(enums).values() if isinstance(value, EnumType)]
    return list(dict.fromkeys([*own, *builtins.enums()]))


@cache
def _member_counts() -> Counter[str]:
    return Counter(member for enum in _c_enums() if not enum.scoped for member in enum.values)


def _telling_words(enum: EnumType) -> list[str]:
    """Returns the words that show that a source needs the enumeration. `dec` and `inc` may be the program's own."""
    if isinstance(enum, TagType) and not enum.name.startswith("asc_"):
        return []  # programs have their own `Mode` or `BLK`
    names = [enum.name, *(name for name, named in enums.OTHER_NAMES.items() if named is enum)]
    if enum.scoped and enum.name.startswith("asc_"):
        return names
    return [*names, *(member for member in enum.values if not member.islower())]


def is_register(type_: Any) -> bool:
    return isinstance(type_, RegisterType) or type_ is ADDRESS_REGISTER


def register_type(word: str) -> Any:
    """Returns the type of register with exactly this C name, or None."""
    type_ = register_type_named(word) if word.startswith("vector_") or word.endswith("_reg") else None
    return type_ if str(type_) == word or word in REGISTER_NAMES else None


def c_overloads(name: str) -> Sequence[Overload]:
    """Returns those of the builtin or the C function with this name. PTO's, in capitals, are templates."""
    if name.isupper() or name in _IN_PRELUDE:
        return ()
    if not name.startswith("asc_") and (found := builtins.overloads_named(name)):
        return found
    return [overload for overload in registry.overloads_named(name) if overload.name == name] if "_" in name else ()


def c_params(overload: Overload) -> Iterator[tuple[Param, ...]]:
    """Yields its parameters, once for each number of operands that it can be called with."""
    params = overload.positional
    yield params
    while params and params[-1].default is not Default.REQUIRED:
        params = params[:-1]
        yield params


class Declarations:
    """Other products' overloads are declared too, so that calling one is a finding and not a compiler's error."""

    def __init__(self, names: Collection[str], words: Collection[str], product: Product) -> None:
        self.names = names
        self.units: dict[str, Unit] = {}  # of the names that run on one kind of core
        self.register_results: dict[str, str] = {}  # the type of register that a name returns
        self.counts_passes = False  # whether any takes the pass numbers of the enclosing loops
        self._words = words
        self._functions: list[str] = []
        self._types: dict[Any, None] = {}
        for name in sorted(names):
            self._declare(name, c_overloads(name), product)

    def _declare(self, name: str, overloads: Sequence[Overload], product: Product) -> None:
        here = [overload for overload in overloads if product in overload.products]
        if len(units := {overload.unit for overload in here}) == 1 and (unit := units.pop()):
            self.units[name] = unit
        is_builtin = isinstance(overloads[0].instruction, Builtin)
        if all(overload.instruction.refused for overload in here or overloads) or (is_builtin and not here):
            body = f'::ascsim::ask_bits("{name}", {{}}); return {{}};'
            return self._functions.append(f"template <class... A> ::ascsim::Refused {name}(A&&...) {{ {body} }}")
        overloads = [overload for overload in (here if is_builtin else overloads) if not overload.instruction.refused]
        results = {overload.returns for overload in overloads if overload.returns}
        if results and all(map(is_register, results)):  # of several, C++ deduces which
            self.register_results[name] = str(*results) if len(results) == 1 else "::ascsim::Register"
        prototypes: dict[tuple[str, ...], tuple[Overload, tuple[Param, ...]]] = {}
        for overload in sorted(overloads, key=lambda overload: product not in overload.products):
            for params in c_params(overload):
                # A builtin converts its scalars, and so must a function whose result's type they choose.
                converts = is_builtin or (len(results) > 1 and bool(overload.returns) and _only_scalars_differ(params))
                prototypes.setdefault(tuple(self._c_type(param, converts) for param in params), (overload, params))
        for c_types, (overload, params) in prototypes.items():
            self._define(overload, params, c_types)

    def _name_of(self, type_: Any) -> str:
        if isinstance(type_, PointerType):
            return f"{type_.dtype}*"
        self._types[type_] = None
        return str(type_)

    def _c_type(self, param: Param, converts: bool) -> str:
        type_ = param.type
        if isinstance(type_, ArrayType):
            return f"{self._name_of(type_.element)}{'' if param.updated else ' const'}*"
        name = self._name_of(type_)
        if param.updated or param.written:
            return f"{name}&"
        if isinstance(type_, PointerType):
            return "::ascsim::AnyPointer" if type_.dtype is VOID else f"const volatile {name}"
        if (isinstance(type_, DType) and not converts) or getattr(type_, "takes_numbers", False):
            return "::ascsim::Number"
        return name if isinstance(type_, (DType, EnumType)) else f"const {name}&"

    def _define(self, overload: Overload, params: Sequence[Param], c_types: Sequence[str]) -> None:
        operands = [_operand(param, f"a{at}") for at, param in enumerate(params)]
        for param in overload.params:
            if param.default is Default.LOOP_PASSES:
                self.counts_passes = True
                operands.append(f'::ascsim::option("{param.name}", ::ascsim::passes({param.type.length}))')
        returns = self._name_of(overload.returns) if overload.returns else "void"
        if is_register(overload.returns):
            operands.append("::ascsim::result_in(result)")
        arguments = f'"{overload.name}", {{{", ".join(operands)}}}'
        if is_register(overload.returns):
            body = f'{returns} result{{::ascsim::Named{{"result"}}}}; ::ascsim::issue({arguments}); return result;'
        else:
            body = (
                f"return ::ascsim::ask<{returns}>({arguments});"
                if overload.returns
                else f"::ascsim::issue({arguments});"
            )
        parameters = ", ".join(f"{c_type} a{at}" for at, c_type in enumerate(c_types))
        self._functions.append(f"inline {returns} {overload.name}({parameters}) {{ {body} }}")

    def text(self) -> str:
        words, types = self._words, dict(self._types)
        for word in sorted(words):
            if type_ := register_type(word) or enums.CONFIGS.get(word):
                types[type_] = None
        types.update((enum, None) for enum in _c_enums() if any(word in words for word in _telling_words(enum)))
        spaces = " ".join(_tag(space.name) for space in QUALIFIERS)
        lines = [f"namespace ascsim::spaces {{ {spaces} }}"]
        lines += [f"constexpr int {name} = {value};" for name, value in enums.CONSTANTS.items() if name in words]
        lines += [_definition(type_) for type_ in types]
        other_names = {**REGISTER_NAMES, **enums.OTHER_NAMES, "Pat": enums.MASK_PATTERN}
        lines += [
            f"using {name} = {type_};"
            for name, type_ in other_names.items()
            if name in words and type_ in types and name != str(type_)
        ]
        return "\n".join(lines + self._functions) + "\n"


def _only_scalars_differ(params: Sequence[Param]) -> bool:
    return all(isinstance(param.type, DType) or param.type is MASK_REGISTER for param in params)


def _operand(param: Param, name: str) -> str:
    if isinstance(type_ := param.type, ArrayType):
        return f"::ascsim::{'updated_list' if param.updated else 'list_of'}<{type_.length or type_.used}>({name})"
    return f"::ascsim::updated({name})" if param.updated and not is_register(type_) else name


def _tag(name: str, more: str = "") -> str:
    return f'struct {name} {{ static constexpr const char* name = "{name}"; {more} }};'


def enum_name(c_name: str, name: str) -> str:
    """Returns the declaration by which an operand of this enumeration says what it is."""
    return (
        f'namespace ascsim {{ template <> struct EnumName<::{c_name}> {{ static constexpr auto value = "{name}"; }}; }}'
    )


def _tag_definition(tag: TagType) -> str:
    enumerators = ", ".join(f"{tag.enumerator(member)} = {value}" for member, value in tag.values.items())
    lines = [f"enum class {tag} {{ {enumerators} }};", enum_name(tag.name, tag.name)]
    for member in tag.values:
        constant = f"std::integral_constant<{tag}, {tag}::{tag.enumerator(member)}>"
        lines.append(f"constexpr {constant} {member}{{}};")
        if tag.type_name:
            lines.append(f"using {tag.type_name(member)} = {constant};")
    return " ".join(lines)


def _definition(type_: Any) -> str:
    if is_register(type_):
        size = U32.size if type_ is ADDRESS_REGISTER else type_.size
        kind = f"namespace ascsim::kinds {{ {_tag(str(type_), f'static constexpr int size = {size};')} }}"
        return f"{kind} using {type_} = ascsim::Register<ascsim::kinds::{type_}>;"
    if isinstance(type_, TagType):
        return _tag_definition(type_)
    if isinstance(type_, EnumType):
        is_scoped = type_.scoped or any(_member_counts()[member] > 1 for member in type_.values)
        keyword = "enum class" if is_scoped else "enum"
        members = ", ".join(f"{member} = {value}" for member, value in type_.values.items())
        return f"{keyword} {type_} : int {{ {members} }}; {enum_name(type_.name, type_.name)}"
    if isinstance(type_, ConfigType):
        fields = " ".join(
            f"uint64_t {name} : {width};" for name, (_, width) in type_.fields.items() if name != "config"
        )
        operand = f'::ascsim::Operand as_operand() const {{ return ::ascsim::config("{type_}", config); }}'
        return f"union {type_} {{ uint64_t config = {type_.default}u; struct {{ {fields} }}; {operand} }};"
    return ""
