"""Assembles a whole text, for the product that it names or the first that supports it."""

from __future__ import annotations

from asc_isa.faults import Code
from asc_isa.products import Product
from assembler.counting import LineCount
from assembler.lowering.builder import Options
from assembler.program import Program
from assembler.reader import Assembler
from assembler.support.gc_pause import paused_collector
from assembler.support.limits import out_of_memory
from assembler.support.source import TraceText


def _assemble_for(text: TraceText, name: str, product: Product, options: Options, may_switch: bool) -> Assembler:
    """Returns the finished assembler.

    It starts again if the text names another product, or if a launch's first cube core comes after a vector core,
    which changes that vector core's `block_idx`.
    """
    mixed: frozenset[int] = frozenset()
    line_count = LineCount(text, product, options)
    while True:
        assembler = Assembler(name, product, options, mixed)
        assembler.may_switch, assembler.lines_at_least = may_switch, line_count.at_least
        try:
            assembler.feed_text(text)
        except MemoryError:
            assembler.program.report.add(out_of_memory(), 0)
            return assembler
        assembler.finish()
        if may_switch and assembler.named_product not in (None, product):
            assert assembler.named_product is not None
            product = assembler.named_product
            line_count = LineCount(text, product, options)
        elif assembler.launches.found_mixed_late - mixed:
            mixed |= assembler.launches.found_mixed_late
        else:
            return assembler


def assemble(text: str | TraceText, name: str, product: Product | None, options: Options) -> Program:
    """Returns the program for `product`, or else for the trace's own, or else for the first that has every call."""
    text = TraceText.of(text) if isinstance(text, str) else text
    with paused_collector():
        if product:
            return _assemble_for(text, name, product, options, may_switch=False).program
        attempts = []
        for candidate in Product:
            assembler = _assemble_for(text, name, candidate, options, may_switch=True)
            program = assembler.program
            if assembler.product_fault:  # any other finding would be about a product that nobody asked for
                program = Program(program.source, candidate)
                program.report.add(assembler.product_fault, assembler.product_line)
            if assembler.product_line:
                return program
            program.product_was_chosen = True
            attempts.append((sum(f.code == Code.UNSUPPORTED_PRODUCT for f in program.report.findings), program))
            if not attempts[-1][0]:
                break
        return min(attempts, key=lambda attempt: attempt[0])[1]
