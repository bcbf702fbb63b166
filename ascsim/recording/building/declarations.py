"""Generates the C++ declarations of the instructions, registers, enums and configs that a program names."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from asc_isa import enums, registry
from asc_isa.dtypes import VOID, DType
from asc_isa.enums import ConfigType, EnumType
from asc_isa.instruction import Overload
from asc_isa.params import (
    ADDRESS_REGISTER,
    ArrayType,
    Default,
    Param,
    PointerType,
    RegisterType,
    register_type_named,
)
from asc_isa.products import QUALIFIERS, Pipe, Product, Unit

# `include/ascsim/builtins.h` has these, since the program knows their values without asking.
_BUILT_IN = {
    "asc_get_block_idx",
    "asc_get_block_num",
    "asc_get_sub_block_id",
    "asc_get_sub_block_num",
    "asc_get_vf_len",
}
_C_ENUMS = [value for value in vars(enums).values() if isinstance(value, EnumType)]
_MEMBER_COUNTS = Counter(member for enum in _C_ENUMS for member in enum.values)
RESULT = "result"  # the name of a register that a call returns


def is_register(type_: Any) -> bool:
    return isinstance(type_, RegisterType) or type_ is ADDRESS_REGISTER


def register_type(word: str) -> Any:
    """The type of register with exactly this C name."""
    type_ = register_type_named(word) if word.startswith("vector_") or word.endswith("_reg") else None
    return type_ if str(type_) == word or word == "iter_reg" else None


def c_overloads(name: str) -> list[Overload]:
    """Those that the C API has: PTO's, in capitals, are templates."""
    return [overload for overload in registry.overloads_named(name) if overload.name == name and name.islower()]


def c_params(overload: Overload) -> Iterator[tuple[Param, ...]]:
    """Its parameters, once for each number of operands that it can be called with."""
    params = overload.positional
    yield params
    while params and params[-1].default is not Default.REQUIRED:
        params = params[:-1]
        yield params


class Signature(NamedTuple):
    """One C++ function. It stands for all overloads that differ only in the types of scalars, or in memories."""

    name: str
    params: tuple[Param, ...]
    needs_type: tuple[bool, ...]  # for each: whether the trace must give the operand's type, to get the same overload
    returns: Any
    passes: Param | None  # takes the pass numbers of the enclosing loops
    is_pure: bool  # what it gives back follows from its operands: a vector function cannot get at data
    is_refused: bool = False

    @property
    def gives_back(self) -> bool:
        """Whether the program must wait for values."""
        types = [param.type for param in self.params if param.updated] + [self.returns]
        return self.is_refused or any(type_ and not is_register(type_) for type_ in types)


class Declarations:
    """Other products' overloads are declared too, so that calling one is a finding and not a compiler's error."""

    def __init__(self, names: Collection[str], words: Collection[str], product: Product) -> None:
        self.names = names
        self.signatures: list[Signature] = []
        self.units: dict[str, Unit] = {}  # of the names that run on one kind of core
        self.register_results: dict[str, str] = {}
        self._words = words
        self._functions: list[str] = []
        self._types: dict[Any, None] = {}
        for name in sorted(set(names) - _BUILT_IN):
            self._declare(name, c_overloads(name), product)
        self.counts_passes = any(signature.passes for signature in self.signatures)

    def _declare(self, name: str, overloads: list[Overload], product: Product) -> None:
        here = [overload for overload in overloads if product in overload.products]
        if len(units := {overload.unit for overload in here}) == 1 and (unit := units.pop()):
            self.units[name] = unit
        if all(overload.instruction.refused for overload in here or overloads):
            return self._refuse(name)
        overloads = [overload for overload in overloads if not overload.instruction.refused]
        if len(results := {overload.returns for overload in overloads}) == 1 and is_register(overloads[0].returns):
            self.register_results[name] = str(overloads[0].returns)
        groups: dict[tuple[str, ...], list[tuple[Overload, tuple[Param, ...]]]] = {}
        for overload in sorted(overloads, key=lambda overload: product not in overload.products):
            for params in c_params(overload):
                # Where only a scalar's type chooses the result's, C++ has to do the choosing.
                is_exact = len(results) > 1 and all(isinstance(param.type, DType) for param in params)
                group = groups.setdefault(tuple(self._c_type(param, is_exact) for param in params), [])
                if not group or (product in overload.products) == (product in group[0][0].products):
                    group.append((overload, params))
        typed_pointers = {
            (len(params), at)
            for overload in here
            for params in c_params(overload)
            for at, param in enumerate(params)
            if isinstance(param.type, PointerType) and param.type.dtype is not VOID
        }
        for c_types, group in groups.items():
            overload, params = group[0]
            needs_type = tuple(
                (len(params), at) in typed_pointers
                if isinstance(param.type, PointerType)
                else any(other[at].type != param.type for _, other in group)
                for at, param in enumerate(params)
            )
            passes = next((param for param in overload.params if param.default is Default.LOOP_PASSES), None)
            self._define(
                Signature(name, params, needs_type, overload.returns, passes, overload.pipe is Pipe.V), c_types
            )

    def _refuse(self, name: str) -> None:
        self._functions.append(
            f"template <class... A> ::ascsim::Refused {name}(A&&...) "
            f"{{ ::ascsim::Call({len(self.signatures)}).ask(false); return {{}}; }}"
        )
        self.signatures.append(Signature(name, (), (), None, None, False, is_refused=True))

    def _name_of(self, type_: Any) -> str:
        if isinstance(type_, PointerType):
            return f"{type_.dtype}*"
        self._types[type_] = None
        return str(type_)

    def _c_type(self, param: Param, is_exact: bool) -> str:
        type_ = param.type
        if isinstance(type_, ArrayType):
            return f"{self._name_of(type_.element)}{'' if param.updated else ' const'}*"
        name = self._name_of(type_)
        if param.updated or param.written:
            return f"{name}&"
        if isinstance(type_, PointerType):
            return "::ascsim::AnyPointer" if type_.dtype is VOID else f"const volatile {name}"
        if (isinstance(type_, DType) and not is_exact) or getattr(type_, "takes_numbers", False):
            return "::ascsim::Number"
        return name if isinstance(type_, (DType, EnumType)) else f"const {name}&"

    def _define(self, signature: Signature, c_types: Sequence[str]) -> None:
        before, adding, taking = "", "", ""
        for at, (param, c_type) in enumerate(zip(signature.params, c_types)):
            type_, values = param.type, [f"a{at}"]
            if isinstance(type_, ArrayType):
                type_, values = type_.element, [f"a{at}[{index}]" for index in range(type_.length or type_.used)]
            for value in values:
                if isinstance(type_, ConfigType):
                    value += ".config"
                is_enum = isinstance(type_, EnumType) and c_type != "::ascsim::Number"
                adding += f"call.add(int64_t({value}));" if is_enum else f"call.add({value});"
                if param.updated and not is_register(type_):
                    taking += f"call.take(&{value}, sizeof {value});"
        if signature.passes:
            adding += f"call.add_passes({signature.passes.type.length});"
        returns = self._name_of(signature.returns) if signature.returns else "void"
        if is_register(signature.returns):
            before, adding = f'{returns} result{{::ascsim::Named{{"{RESULT}"}}}};', adding + "call.add(result);"
        elif signature.returns:
            before, taking = f"{returns} result;", taking + "call.take(&result, sizeof result);"
        sending = f"call.ask({str(signature.is_pure).lower()});" if signature.gives_back else "call.send();"
        parameters = ", ".join(f"{c_type} a{at}" for at, c_type in enumerate(c_types))
        self._functions.append(
            f"inline {returns} {signature.name}({parameters}) {{ {before} ::ascsim::Call call({len(self.signatures)}); "
            f"{adding} {sending} {taking} {'return result;' if signature.returns else ''} }}"
        )
        self.signatures.append(signature)

    def text(self) -> str:
        words, types = self._words, dict(self._types)
        for word in sorted(words):
            if type_ := register_type(word) or enums.CONFIGS.get(word):
                types[type_] = None
        types.update((enum, None) for enum in _C_ENUMS if any(word in words for word in (enum.name, *enum.values)))
        spaces = " ".join(_tag(space.name) for space in QUALIFIERS)
        lines = [f"namespace ascsim::spaces {{ {spaces} }}"]
        lines += [f"constexpr int {name} = {value};" for name, value in enums.CONSTANTS.items() if name in words]
        lines += [_definition(type_) for type_ in types]
        return "\n".join(lines + self._functions) + "\n"


def _tag(name: str) -> str:
    return f'struct {name} {{ static constexpr const char* name = "{name}"; }};'


def _definition(type_: Any) -> str:
    if is_register(type_):
        alias = "using iter_reg = addr_reg;" * (type_ is ADDRESS_REGISTER)
        return f"namespace ascsim::kinds {{ {_tag(str(type_))} }} using {type_} = ascsim::Register<ascsim::kinds::{type_}>; {alias}"  # noqa: E501
    if isinstance(type_, EnumType):
        is_scoped = any(_MEMBER_COUNTS[member] > 1 for member in type_.values)
        members = ", ".join(f"{member} = {value}" for member, value in type_.values.items())
        return f"enum {'class ' * is_scoped}{type_} : int {{ {members} }};"
    if isinstance(type_, ConfigType):
        fields = " ".join(
            f"uint64_t {name} : {width};" for name, (_, width) in type_.fields.items() if name != "config"
        )
        return f"union {type_} {{ uint64_t config = {type_.default}u; struct {{ {fields} }}; }};"
    return ""
