"""Renders how two sets of elements differ."""

from __future__ import annotations

from cli.screen import Screen
from cli.values import number_text
from interpreter.compare import Comparison


def show_comparison(screen: Screen, comparison: Comparison, indent: str) -> None:
    dtype = comparison.dtype
    digits = 2 * dtype.size

    def cells(value: float, bits: int) -> list[str]:
        return [number_text(value, dtype), f"0x{bits:0{digits}x}"]

    rows = [
        [str(d.position), *cells(d.actual, d.actual_bits), *cells(d.expected, d.expected_bits)]
        for d in comparison.first
    ]
    screen.table([["index", "actual", "bits", "expected", "bits"], *rows], indent, right=True)
    worst = comparison.worst
    actual, expected = number_text(worst.actual, dtype), number_text(worst.expected, dtype)
    error = abs(worst.actual - worst.expected)
    screen.line(indent, f"worst error: {error:.6g} at [{worst.position}], {actual} for {expected}")
