"""Finds the loops in a core's lines, and the ranges of cores that do the same. Numbers may grow evenly with either."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain
from operator import add, sub
from typing import Any, NamedTuple

from ascsim.recording.lines.templates import VF_END, Node, Sum, Text, VectorFunction, terms_of
from assembler.support.progress import report_progress

_FEWEST_PASSES = 3  # any two passes differ evenly
_MOST_KEPT_LINES = 1 << 20
_MOST_TRIES = 16  # lengths of a body that are tried at each line


class Rolled:
    """A `.for`, or with `opening` a `.vf`. Its numbers are those of its body's first pass."""

    def __init__(self, body: tuple[Any, ...], count: int, strides: tuple[int, ...], opening: Text | None) -> None:
        self.body = body
        self.count = count
        self.strides = strides
        self.opening = opening
        self.width = len(strides)

    def parts(self, values: Sequence[Any]) -> Iterator[tuple[Any, Any]]:
        """Each shape of the body, with its share of the values."""
        at = 0
        for shape in self.body:
            yield shape, values[at : at + shape.width]
            at += shape.width


def _numbers(nodes: Sequence[Node]) -> tuple[int, ...]:
    return tuple(chain.from_iterable([numbers for _, numbers in nodes]))


def expanded(nodes: Sequence[Node]) -> Iterator[Node]:
    """With every loop written out, except those inside vector functions."""
    for shape, numbers in nodes:
        if not isinstance(shape, Rolled) or shape.opening:
            yield shape, numbers
        else:
            for _ in range(shape.count):
                yield from expanded(list(shape.parts(numbers)))
                numbers = tuple(map(add, numbers, shape.strides))


def spelt_lines(block: Rolled, sums: Sequence[Sum], counters: Sequence[str]) -> Iterator[tuple[int, Any, str]]:
    """The lines of its body, each with its depth and its shape. An `.end` has none."""
    for shape, share in block.parts(sums):
        if not isinstance(shape, Rolled):
            yield 0, shape, shape.filled(share)
            continue
        if shape.opening:
            yield 0, shape, ".vf"
        else:
            yield 0, shape, f".for {counters[0]} in 0..{shape.count}"
            share = [(a, terms + terms_of((b, counters[0]))) for (a, terms), b in zip(share, shape.strides)]
        for depth, inner, text in spelt_lines(shape, share, counters if shape.opening else counters[1:]):
            yield depth + 1, inner, text
        yield 0, None, ".end"


class Roller:
    def __init__(self) -> None:
        self._blocks: dict[tuple[Any, ...], Rolled] = {}
        self._functions: dict[tuple[Node, ...], Node] = {}
        self._function_lines = 0  # in the keys of those

    def roll(self, lines: Sequence[Node]) -> list[Node]:
        """Some of the vector functions may be rolled already."""
        outside: list[Node] = []
        current = outside
        for node in lines:
            if isinstance(node[0], VectorFunction):
                current = [node]
            elif node[0] is VF_END:
                outside.append(self.vector_function(current))
                current = outside
            else:
                current.append(node)
        return self._checked_loops(outside)

    def vector_function(self, lines: Sequence[Node]) -> Node:
        """From its `.vf` on, without its `.end`. A kernel mostly repeats the same few."""
        key = tuple(lines)
        node = self._functions.get(key)
        if node is None:
            if self._function_lines > _MOST_KEPT_LINES:
                self._functions, self._function_lines = {}, 0
            body = self._checked_loops(list(lines[1:]))
            node = self._functions[key] = self._block(body, 1, (0,) * len(_numbers(body)), lines[0][0])
            self._function_lines += len(key)
        return node

    def _checked_loops(self, nodes: list[Node]) -> list[Node]:
        rolled = self._with_loops(nodes)
        assert list(expanded(rolled)) == nodes, "the loops do not expand to the recorded lines"
        return rolled

    def _block(self, body: Sequence[Node], count: int, strides: tuple[int, ...], opening: Text | None = None) -> Node:
        key = tuple(shape for shape, _ in body), count, strides, opening
        if key not in self._blocks:
            self._blocks[key] = Rolled(*key)
        return self._blocks[key], _numbers(body)

    def _with_loops(self, nodes: list[Node]) -> list[Node]:
        """Short bodies come first, so that inner loops are whole when their outer ones are looked for."""
        longest = 1
        while True:
            report_progress("finding loops")
            rolled = self._one_level(nodes, longest)
            if len(rolled) == len(nodes):
                if longest * _FEWEST_PASSES >= len(nodes):
                    return nodes
                longest *= _FEWEST_PASSES
            nodes = rolled

    def _one_level(self, nodes: list[Node], longest: int) -> list[Node]:
        shapes, count = [shape for shape, _ in nodes], len(nodes)
        following, latest = [0] * count, dict[Any, int]()
        for at in reversed(range(count)):
            following[at], latest[shapes[at]] = latest.get(shapes[at], count), at
        rolled, at = [], 0
        while at < count:
            node, taken, again = nodes[at], 1, following[at]
            for _ in range(_MOST_TRIES):
                length = again - at
                if length > longest or at + _FEWEST_PASSES * length > count:
                    break
                if shapes[again + length] is shapes[at] and (found := _passes(nodes, at, length)):
                    node, taken = self._block(nodes[at:again], *found), found[0] * length
                    break
                again = following[again]
            rolled.append(node)
            at += taken
        return rolled


def _passes(nodes: Sequence[Node], first: int, length: int) -> tuple[int, tuple[int, ...]] | None:
    """How often the body at `first` comes in a row, and what each pass adds to its numbers."""
    at = first + 2 * length
    while at < len(nodes):
        (earliest, a), (earlier, b), (shape, c) = nodes[at - 2 * length], nodes[at - length], nodes[at]
        if not (shape is earlier is earliest and (a == b == c or list(map(sub, c, b)) == list(map(sub, b, a)))):
            break
        at += 1
    if (at - first) // length < _FEWEST_PASSES:
        return None
    one, two = _numbers(nodes[first : first + length]), _numbers(nodes[first + length : first + 2 * length])
    return (at - first) // length, tuple(map(sub, two, one))


class RolledCore(NamedTuple):
    heading: Any  # cores can share a range only if this is equal
    number: int
    block_idx: int
    sub_block_idx: int
    nodes: list[Node]


class CoreRange(NamedTuple):
    first: RolledCore
    size: int
    constants: tuple[int, ...]
    per_block: tuple[int, ...]
    per_sub_block: tuple[int, ...]


def core_ranges(cores: Sequence[RolledCore]) -> Iterator[CoreRange]:
    at = 0
    while at < len(cores):
        first = cores[at]
        shapes, start = [shape for shape, _ in first.nodes], _numbers(first.nodes)
        alike: list[RolledCore] = []
        for core in cores[at:]:
            is_next = core.heading == first.heading and core.number == first.number + len(alike)
            if not is_next or [shape for shape, _ in core.nodes] != shapes:
                break
            alike.append(core)
            if not _fits(_fitted(alike, start), core):
                alike.pop()
                break
        found = _fitted(alike, start)
        assert all(_fits(found, core) for core in alike), "the range does not expand to the recorded cores"
        yield found
        at += len(alike)


def _fitted(cores: Sequence[RolledCore], start: tuple[int, ...]) -> CoreRange:
    """The first cores fix the steps: one that differs from the first in nothing but its block, or its sub-block."""
    first = cores[0]

    def step(blocks: int, sub_blocks: int) -> tuple[int, ...]:
        wanted = first.block_idx + blocks, first.sub_block_idx + sub_blocks
        other = next((core for core in cores[:3] if (core.block_idx, core.sub_block_idx) == wanted), first)
        return tuple(map(sub, _numbers(other.nodes), start))

    per_block, per_sub_block = step(1, 0), step(0, 1)
    constants = tuple(number - first.block_idx * each for number, each in zip(start, per_block))
    return CoreRange(first, len(cores), constants, per_block, per_sub_block)


def _fits(found: CoreRange, core: RolledCore) -> bool:
    terms = zip(found.constants, found.per_block, found.per_sub_block)
    return tuple(a + b * core.block_idx + c * core.sub_block_idx for a, b, c in terms) == _numbers(core.nodes)
