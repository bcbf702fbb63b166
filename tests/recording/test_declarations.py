"""Every instruction of the C API can be recorded."""

import pytest

from asc_isa import registry
from asc_isa.dtypes import I64, VOID, DType
from asc_isa.params import ArrayType, PointerType
from asc_isa.products import QUALIFIERS, Product, Unit
from ascsim.recording.building.declarations import Declarations, c_overloads, c_params, is_register
from ascsim.recording.building.processes import output_of
from ascsim.recording.building.toolchain import Compiler
from ascsim.recording.live.launch import Launch, Stream
from ascsim.recording.live.memory import Names, Slot, Window
from ascsim.recording.live.operands import Register, Speller
from assembler.lowering.builder import Options
from assembler.reader import Assembler
from assembler.values import overloads


def c_type(type_):
    """As the vendor's prototype has it."""
    if isinstance(type_, ArrayType):
        return f"{c_type(type_.element)}[{type_.length or type_.used}]"
    return f"{type_.dtype}*" if isinstance(type_, PointerType) else str(type_)


@pytest.mark.parametrize("product", [Product.A2, Product.A950])
def test_every_overload_is_declared_and_no_call_is_ambiguous(compiler, tmp_path, product):
    names = [name for name in registry.names() if c_overloads(name)]
    declarations = Declarations(names, (), product)
    calls = {
        name + "(" + ", ".join(f"any<{c_type(param.type)}>()" for param in params) + ");"
        for name in names
        for overload in c_overloads(name)
        if product in overload.products
        for params in c_params(overload)
    }
    assert len(calls) > 1000
    source = tmp_path / "all.cpp"
    source.write_text("template <class T> T& any();\nvoid all() {\n" + "\n".join(sorted(calls)) + "\n}\n")
    cxx = Compiler("gnu++17")
    text = cxx.preprocess(str(source), []).replace("__ascsim_declarations__", declarations.text())
    status, _, complaints = output_of([*cxx.command, "-std=gnu++17", "-fsyntax-only", "-w", "-xc++", "-"], text)
    assert not status, complaints[:3000]


@pytest.mark.parametrize("product", [Product.A2, Product.A950])
def test_each_call_is_spelt_so_that_the_assembler_chooses_the_same_overload(product, monkeypatch):
    names = [name for name in registry.names() if c_overloads(name)]
    signatures, registers, window = Declarations(names, (), product).signatures, [], Window(0, 1 << 40, 1 << 24, 64)
    window.slots += [Slot(0, space, "", VOID, 0) for space in QUALIFIERS]

    def fields(type_):
        """What the program sends for a 0 of this type."""
        if isinstance(type_, ArrayType):
            return fields(type_.element) * (type_.length or type_.used)
        if isinstance(type_, PointerType):
            return ["void"] * (type_.dtype is VOID) + [(list(QUALIFIERS).index(type_.space) * 2 + 1) << 23]
        if is_register(type_):
            registers.append(Register(str(type_), f"r{len(registers)}", False))
            return [len(registers) - 1]
        return [type_ if isinstance(type_, DType) else I64, 0]

    chosen, choose = [], overloads.choose
    monkeypatch.setattr(overloads, "choose", lambda *given: chosen.append(choose(*given)) or chosen[-1])
    launch = Launch(0, "k", 1, Speller(product, window, Names(), registers, None), signatures, registers)
    assembler, stream = Assembler("", product, Options(None)), Stream(Unit.VECTOR, 0, 0, 0)
    for number, signature in enumerate(signatures):
        here = [each for each in c_overloads(signature.name) if product in each.products and not each.refused]
        if not any(signature.params in c_params(overload) for overload in here):
            continue
        sent = ["call", 0, number, *(field for param in signature.params for field in fields(param.type))]
        sent += [signature.passes.type.length] * (signature.passes.type.length + 1) if signature.passes else []
        sent += fields(signature.returns) if is_register(signature.returns) else []
        launch.to_feed, chosen[:] = [], []
        launch.take(stream, "\t".join(map(str, sent)), [])
        assembler.feed("\n".join(launch.to_feed))
        assert chosen and signature.params in c_params(chosen[-1].overload), launch.to_feed
    assert not {finding.code for finding in assembler.program.report.findings} & {"syntax", "unknown-name"}
