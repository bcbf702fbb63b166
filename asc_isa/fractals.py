"""The cube unit's matrix layouts: where each element lies when a matrix is cut into fractals.

A layout's first letter is the order of the fractals and its second the order inside one: Z is row by row, and N is
column by column. `ND` and `DN` are the plain row-major and column-major layouts.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from asc_isa.products import BLOCK, Product

FRACTAL_ROWS = 16
FRACTAL = FRACTAL_ROWS * BLOCK  # bytes of a fractal of L1, L0A or L0B


def boxes(extent: int, box: int = FRACTAL_ROWS) -> int:
    """Returns how many boxes it takes to cover `extent`."""
    return -(-extent // box)


def rounded_up(extent: int, unit: int) -> int:
    return extent + -extent % unit


def left_layout(product: Product) -> str:
    """Returns the layout of the cube unit's left matrix. The right one is always ZN, and the accumulator NZ."""
    return "NZ" if product is Product.A950 else "ZZ"


class Fractals(NamedTuple):
    """A layout, as byte strides. Each pair is for rows, then columns."""

    box: tuple[int, int]  # the shape of one fractal
    between: tuple[int, int]  # from one fractal to the next
    inside: tuple[int, int]  # from one element of a fractal to the next

    def offset(self, row: Any, col: Any) -> Any:
        """The byte offset of an element; `row` and `col` may be arrays."""
        down = row // self.box[0] * self.between[0] + row % self.box[0] * self.inside[0]
        return down + (col // self.box[1] * self.between[1] + col % self.box[1] * self.inside[1])

    def covering(self, rows: int, cols: int) -> tuple[tuple[int, int, int, int], tuple[int, int, int, int]]:
        """Returns the shape and strides of the whole fractals that cover a matrix.

        Merging axes 0 and 1, and axes 2 and 3, gives the matrix with its padding.
        """
        shape = (boxes(rows, self.box[0]), self.box[0], boxes(cols, self.box[1]), self.box[1])
        return shape, (self.between[0], self.inside[0], self.between[1], self.inside[1])


def laid_out(layout: str, rows: int, cols: int, size: int, across: int | None = None) -> Fractals:
    """Returns the layout of a matrix of `size`-byte elements with no gaps between its fractals.

    A fractal spans 16 by `across` elements: by default, by 32 bytes. A plain layout is a single box.
    """
    if layout in ("ND", "DN"):
        box = (max(rows, 1), max(cols, 1))
    else:
        across = across or BLOCK // size
        box = (FRACTAL_ROWS, across) if layout[1] == "Z" else (across, FRACTAL_ROWS)
    whole = box[0] * box[1] * size
    between = (boxes(cols, box[1]) * whole, whole) if layout[0] == "Z" else (whole, boxes(rows, box[0]) * whole)
    inside = (box[1] * size, size) if layout in ("ND", "NZ", "ZZ") else (size, box[0] * size)
    return Fractals(box, between, inside)
