"""How an instruction is declared, how a declaration unfolds into overloads, and what a call of one is."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from asc_isa.dtypes import DType
from asc_isa.faults import ERROR, Fault, NotYetKnown
from asc_isa.params import Default, Location, Param, PointerType, RegisterType, TileType, ViewType, fill_in
from asc_isa.products import EVERY_PRODUCT, Pipe, Product, Space, Unit
from asc_isa.rules import Rule

Types = Sequence[DType | tuple[DType, ...]]  # one entry per overload: what T, or (T, U, ...), stands for


class Computed:
    """An operand that is a function of an alias's operands with these names. It gets an enumerator as its number."""

    def __init__(self, function: Callable[..., Any], *names: str) -> None:
        self.function = function
        self.names = names


class SameAs(NamedTuple):
    """The form that an alias stands for, and those of its operands that the alias does not have: see `aliases.py`."""

    form: Form
    operands: Mapping[str, Any]


class Form(NamedTuple):
    """One list of parameters. What it leaves as None is the instruction's."""

    params: tuple[Param, ...] = ()
    tag: str = ""  # tells the meaning which form was called
    suffix: str = ""  # ends the name
    returns: Any = None  # the result's type; a register result reaches the meaning as the operand `result`
    sync: bool = False  # followed by a barrier on all pipes
    products: tuple[Product, ...] | None = None
    types: Types | None = None
    pipe: Pipe | None = None
    rules: tuple[Rule, ...] = ()  # checked before the instruction's own
    deprecated: str | None = None  # what to use instead; a call gets a note
    refused: str | None = None  # what is not modelled about it; a call gets `not-simulated`
    # Only for aliases:
    stem: str | None = None  # starts the name, in place of the instruction's
    variants: Mapping[str, Any] | None = None
    same_as: SameAs | None = None

    def synced(self) -> Form:
        return self._replace(suffix=self.suffix + "_sync", sync=True)


def with_sync(*forms: Form) -> list[Form]:
    """Each form, followed by its `_sync` form."""
    return [each for form in forms for each in (form, form.synced())]


class Instruction:
    """One meaning under one or more names: `name`, then a key of `variants`, then a form's suffix."""

    def __init__(
        self,
        name: str,
        summary: str,
        forms: Iterable[Form] = (Form(),),
        *,
        aliases: Iterable[Form] = (),
        pipe: Pipe = Pipe.S,
        products: tuple[Product, ...] = EVERY_PRODUCT,
        types: Types = ((),),
        variants: Mapping[str, Any] | None = None,
        rules: Iterable[Rule] = (),
        notes: Iterable[str] = (),
        unit: Unit | None = None,
        deprecated: str | None = None,
        refused: str | None = None,
        callable_by_name: bool = True,
        rebinds: Callable[[Call], dict[str, Any]] | None = None,
    ) -> None:
        self.name = name
        self.summary = summary
        self.forms = tuple(forms)
        self.aliases = tuple(aliases)  # more forms, from which no builtin is derived
        self.pipe = pipe
        self.products = products
        self.types = types
        self.variants = variants or {"": None}  # the meaning finds the value in `call.variant`
        self.rules = tuple(rules)
        self.notes = tuple(notes)  # for `ascsim isa` and the reference
        self.unit = unit  # the only kind of core that runs it, where its pipe and operands do not tell
        self.deprecated = deprecated
        self.refused = refused  # refuses the name, whatever the operands
        self.callable_by_name = callable_by_name  # False for what the language writes as an assignment
        # For a call that only redefines tiles or views: their new values, which the assembler keeps track of.
        self.rebinds = rebinds
        self.module = ""  # below `asc_isa.families`; its meaning is at the same place below `interpreter.meanings`

    def _spellings(self) -> Iterator[tuple[str, Form, Any]]:
        """Yields each form under each of its names, with the variant that this name means."""
        for infix, variant in self.variants.items():
            for form in self.forms:
                yield self.name + infix + form.suffix, form, variant
        for form in self.aliases:
            for infix, variant in (form.variants or self.variants).items():
                yield (form.stem or self.name) + infix + form.suffix, form, variant

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for name, _, _ in self._spellings()))

    def overloads(self, name: str | None = None) -> Iterator[Overload]:
        """Yields its overloads, or only those with this name."""
        for full_name, form, variant in self._spellings():
            if name in (None, full_name):
                for types in self.types if form.types is None else form.types:
                    yield Overload(full_name, self, form, variant, types if isinstance(types, tuple) else (types,))

    def __repr__(self) -> str:
        return self.names[0]


class Overload:
    """One C signature."""

    def __init__(self, name: str, instruction: Instruction, form: Form, variant: Any, types: tuple[DType, ...]) -> None:
        self.name = name
        self.instruction = instruction
        self.form = form
        self.variant = variant
        self.types = types
        self.products = form.products or instruction.products
        self.pipe = form.pipe or instruction.pipe
        self.rules = form.rules + instruction.rules
        self.deprecated = form.deprecated or instruction.deprecated
        self.refused = form.refused or instruction.refused
        self.returns = fill_in(form.returns, types)

    @cached_property
    def params(self) -> tuple[Param, ...]:
        return tuple(param.bound(self.types) for param in self.form.params)

    @cached_property
    def meant(self) -> Overload:
        """What rules and the meaning see: for an alias, the form that it stands for, under the alias's name."""
        same_as = self.form.same_as
        return Overload(self.name, self.instruction, same_as.form, self.variant, self.types) if same_as else self

    @cached_property
    def types_by_name(self) -> dict[str, Any]:
        return {param.name: param.type for param in self.params}

    @cached_property
    def positional(self) -> tuple[Param, ...]:
        """The parameters that C has. The others are options, which only go by name."""
        return tuple(param for param in self.params if not param.option)

    @cached_property
    def required(self) -> frozenset[str]:
        return frozenset(param.name for param in self.params if param.default is Default.REQUIRED)

    @cached_property
    def relocatable(self) -> str | None:
        """The operand in global memory whose offset is kept apart, so that one checked call serves every offset.

        Rules and the meaning see it at offset 0, and regions built from it are moved when the call runs. A parameter
        whose true address matters to them is declared `pinned`.
        """
        for param in self.params:
            is_global = isinstance(param.type, ViewType) or (
                isinstance(param.type, PointerType) and param.type.space is Space.GM
            )
            if is_global and not (param.pinned or param.updated or param.multiple):
                return param.name
        return None

    @cached_property
    def data_tiles(self) -> tuple[str, ...]:
        """The names of the tile operands whose valid region it works on: all but the temporary ones."""
        names = (param.name for param in self.params if isinstance(param.type, TileType))
        return () if self.instruction.rebinds else tuple(name for name in names if name not in ("tmp", "scratch"))

    @cached_property
    def unit(self) -> Unit | None:
        """The kind of core that runs it; on the other kind the vendor's code compiles it to nothing."""
        if self.instruction.unit:
            return self.instruction.unit
        if self.pipe in (Pipe.M, Pipe.MTE1, Pipe.FIX):
            return Unit.CUBE
        units = {_unit_of(param.type) for param in self.params}
        if self.pipe is Pipe.V or Unit.VECTOR in units:
            return Unit.VECTOR
        return Unit.CUBE if Unit.CUBE in units else None

    def __str__(self) -> str:
        returns = f"{self.returns} " if self.returns else ""
        return f"{returns}{self.name}({', '.join(map(str, self.params))})"


def _unit_of(type_: Any) -> Unit | None:
    if isinstance(type_, PointerType):
        return type_.space.unit
    if isinstance(type_, TileType) and type_.location:
        return Unit.VECTOR if type_.location is Location.VEC else Unit.CUBE
    return Unit.VECTOR if isinstance(type_, RegisterType) else None


class Call:
    """An overload with the values of its operands; `Param` says what they look like."""

    __slots__ = ("operands", "overload", "product")

    def __init__(self, overload: Overload, product: Product, operands: dict[str, Any]) -> None:
        self.overload = overload
        self.product = product
        self.operands = operands

    def __getitem__(self, name: str) -> Any:
        value = self.operands[name]
        if value is NotYetKnown:
            raise NotYetKnown
        return value

    def __contains__(self, name: str) -> bool:
        return name in self.operands

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self.operands else default

    @property
    def dtype(self) -> DType:
        """What T stands for."""
        return self.overload.types[0]

    @property
    def tag(self) -> str:
        return self.overload.form.tag

    @property
    def variant(self) -> Any:
        return self.overload.variant

    def faults(self) -> Iterator[Fault]:
        """Yields a fault for each broken rule, up to the first error: a later rule may rely on the earlier ones."""
        for name in self.overload.data_tiles:
            if valid := getattr(self.operands.get(name), "overstated", None):
                yield self[name].outside(valid, name)
                return
        for rule in self.overload.rules:
            try:
                breach = rule.check(self) if rule.check else None
            except NotYetKnown:
                return
            if breach:
                yield rule.broken(*breach)
                if rule.severity == ERROR:
                    return


def is_950(call: Call) -> bool:
    return call.product is Product.A950
