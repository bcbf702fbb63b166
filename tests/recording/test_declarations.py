"""Every instruction of the C API, and every builtin, can be recorded."""

from contextlib import suppress

import pytest

from asc_isa import registry
from asc_isa.builtins import registry as builtins
from asc_isa.dtypes import VOID, DType
from asc_isa.enums import ConfigType, EnumType
from asc_isa.params import ArrayType, Default, PointerType
from asc_isa.products import QUALIFIERS, Product, Space
from ascsim.recording.building.declarations import Declarations, c_overloads, c_params, is_register
from ascsim.recording.building.processes import output_of
from ascsim.recording.building.tokens import Tokens
from ascsim.recording.building.toolchain import INCLUDE, Compiler
from ascsim.recording.live.statements import BrokenRule, UnitStatements
from ascsim.recording.spelling.calls import CallWriter
from ascsim.recording.spelling.memory import ChipLayout, Slot
from ascsim.recording.spelling.names import Names
from ascsim.recording.spelling.speller import Register, Speller
from ascsim.recording.spelling.variants import Variants
from assembler.lowering.builder import Options
from assembler.reader import Assembler
from assembler.support.limits import Limits
from assembler.values import overloads

PRODUCTS = pytest.mark.parametrize("product", [Product.A2, Product.A950])
INSTRUCTIONS = [name for name in registry.names() if c_overloads(name) and name not in builtins.names()]


def forms(names, product):
    return [
        (overload, params)
        for name in names
        for overload in c_overloads(name)
        if product in overload.products
        for params in c_params(overload)
    ]


def c_type(type_):
    """As the vendor's prototype has it."""
    if isinstance(type_, ArrayType):
        return f"{c_type(type_.element)}[{type_.length or type_.used}]"
    return f"{type_.dtype}*" if isinstance(type_, PointerType) else str(type_)


@PRODUCTS
def test_every_overload_is_declared_and_no_call_is_ambiguous(compiler, tmp_path, product):
    names = [*INSTRUCTIONS, *builtins.names()]
    calls = {
        overload.name + "(" + ", ".join(f"any<{c_type(param.type)}>()" for param in params) + ");"
        for overload, params in forms(names, product)
        if not overload.instruction.refused
    }
    assert len(calls) > 1000
    source = tmp_path / "all.cpp"
    source.write_text("template <class T> T& any();\nvoid all() {\n" + "\n".join(sorted(calls)) + "\n}\n")
    cxx = Compiler("gnu++17")
    tokens = Tokens(cxx.preprocess(str(source), []), str(INCLUDE), 0)
    text = tokens.text({"declarations": Declarations(names, tokens.pragmas.get("uses", ()), product).text()})
    status, _, complaints = output_of([*cxx.command, "-std=gnu++17", "-fsyntax-only", "-w", "-xc++", "-"], text)
    assert not status, complaints[:3000]


class Program:
    """Stands for a program that calls overloads with zeros, and assembles what the recorder makes of each call."""

    def __init__(self, product):
        names, self.registers, self.count = Names(), [], 0
        layout = ChipLayout(product, names, {space.name: Slot(0, space, "", VOID, 0, 0) for space in Space})
        speller = Speller(product, names, layout, self.registers, {}, None)
        self.variants = Variants(speller, CallWriter(speller))
        self.assembler = Assembler("", product, Options(None, Limits(errors=10**6)))
        self.statements = UnitStatements(self.assembler, ".launch", self.variants)

    def described(self, type_, numbers, is_updated=False):
        if isinstance(type_, ArrayType):
            items = [self.described(type_.element, numbers, is_updated) for _ in range(type_.length or type_.used)]
            return ["list", len(items), *(field for item in items for field in item)]
        if is_register(type_):
            self.registers.append(Register(str(type_), f"r{len(self.registers)}", False))
            return ["register", type_, len(self.registers) - 1]
        numbers.append(min(type_.values.values()) if isinstance(type_, EnumType) else 0)
        if isinstance(type_, PointerType):
            fields = ["pointer", type_.dtype, type_.space.name]
        else:
            kinds = {EnumType: "enum", ConfigType: "config", DType: "number"}
            fields = [next(kind for class_, kind in kinds.items() if isinstance(type_, class_)), type_]
        return ["updated", *fields] if is_updated else fields

    def call(self, overload, params, with_variables=False):
        """Returns its lines. `with_variables` has them as they are once each of its numbers has varied."""
        numbers, returns = [], overload.returns
        fields = [0, 0, overload.name, int(bool(returns) and not is_register(returns))]
        fields += [field for param in params for field in self.described(param.type, numbers, param.updated)]
        for param in overload.params:
            if param.default is Default.LOOP_PASSES:
                fields += ["option", param.name, "passes", param.type.length]
                numbers += [0] * param.type.length
        if is_register(returns):
            fields += ["result", *self.described(returns, numbers)]
        self.variants.add_shape(list(map(str, fields)))
        variant = self.variants[self.variants.answer_for(list(map(str, [self.count, *numbers])))[0]]
        self.count += 1
        if with_variables:
            variant = self.variants.add(0, variant.lines, [None] * len(numbers))
        source = self.assembler.program.source
        before = source.line_count
        self.assembler.program.report.errors = 0
        with suppress(BrokenRule):
            self.statements.statement_of(variant.number)
        return [source.line(number + 1) for number in range(before, source.line_count)]

    def malformed(self):
        source, codes = self.assembler.program.source, ("syntax", "unknown-name", "unknown-instruction", "no-overload")
        return [(source.line(f.line), f.message) for f in self.assembler.program.report.findings if f.code in codes]


def is_spelt_in_c(params):
    return all(getattr(param.type, "space", Space.GM) in QUALIFIERS for param in params)


@PRODUCTS
@pytest.mark.parametrize(("with_variables", "step"), [(False, 1), (True, 7)])
def test_each_call_is_spelt_so_that_the_assembler_chooses_the_same_overload(product, with_variables, step, monkeypatch):
    chosen, choose, program = [], overloads.choose, Program(product)
    monkeypatch.setattr(overloads, "choose", lambda *given: chosen.append(choose(*given)) or chosen[-1])
    for overload, params in forms(INSTRUCTIONS, product)[::step]:
        if not overload.refused and is_spelt_in_c(params):
            chosen.clear()
            lines = program.call(overload, params, with_variables)
            assert chosen and params in c_params(chosen[-1].overload), lines
    assert program.malformed() == []


@PRODUCTS
def test_each_builtin_maps_onto_calls_that_exist_or_is_refused(product):
    program = Program(product)
    for overload, params in forms(builtins.names(), product):
        lines = program.call(overload, params)
        assert "check the operands' types" not in "".join(lines), overload
    assert program.count > 100 and program.malformed() == []
