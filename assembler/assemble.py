"""Assembles a whole text, for the product that it names or the first that supports it."""

from __future__ import annotations

from asc_isa.faults import Code
from asc_isa.products import Product
from assembler.lowering.builder import Options
from assembler.program import Program
from assembler.reader import Assembler
from assembler.support.gc_pause import paused_collector
from assembler.support.limits import out_of_memory
from assembler.support.progress import report_progress
from assembler.support.source import TraceText


def _assemble_for(text: TraceText, name: str, product: Product, options: Options, may_switch: bool) -> Assembler:
    """Starts again if the text names another product, or shows late that a launch has both kinds of core."""
    mixed: frozenset[int] = frozenset()
    while True:
        assembler = Assembler(name, product, options, mixed)
        assembler.may_switch, assembler.whole_text, done = may_switch, text, 0
        for piece in text.pieces():
            try:
                assembler.feed(piece, done)
            except MemoryError:
                assembler.program.report.add(out_of_memory(), 0)
                return assembler
            done += len(piece)
            report_progress("assembling", done, text.size)
            if assembler.gave_up:
                break
        assembler.finish()
        if may_switch and assembler.named_product not in (None, product):
            assert assembler.named_product is not None
            product = assembler.named_product
        elif assembler.launches.found_mixed_late - mixed:
            mixed |= assembler.launches.found_mixed_late
        else:
            return assembler


def assemble(text: str | TraceText, name: str, product: Product | None, options: Options) -> Program:
    """Without `product`, takes the trace's own, or else the first that supports every line."""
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
