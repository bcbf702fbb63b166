"""Sums of multiples of integers, as most offsets are. One function computes a whole sum, not one for each operator."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from assembler.values.expr import Expr, Slots, constant

_LARGEST_FACTOR = 1 << 63  # a product with a larger one is checked against the limit of a constant's bits


def is_factor(expr: Expr) -> bool:
    return expr.constant and abs(expr.value) < _LARGEST_FACTOR


def weighted_sum(type_: Any, *summands: tuple[int, Expr]) -> Expr:
    """Returns the sum of integer expressions, each multiplied by its factor."""
    total, terms = 0, list[tuple[int, Expr]]()
    for factor, expr in summands:
        if expr.constant:
            total += factor * expr.value
        elif expr.terms and all(abs(inner) < _LARGEST_FACTOR for inner, _ in expr.terms[1]):
            total += factor * expr.terms[0]
            terms += [(factor * inner, term) for inner, term in expr.terms[1]]
        else:
            terms.append((factor, expr))
    if not terms:
        return constant(type_, total)
    result = Expr(type_, _evaluator(total, terms), *(term for _, term in terms))
    result.terms = total, terms
    return result


def _evaluator(total: int, terms: list[tuple[int, Expr]]) -> Callable[[Slots], int]:
    evaluators = [(factor, term.evaluate) for factor, term in terms]
    in_slots = [(factor, term.read_from) for factor, term in terms if term.read_from is not None]

    def term_by_term(slots: Slots) -> int:
        result = total
        for factor, evaluate in evaluators:
            result += factor * evaluate(slots)
        return result

    if len(terms) == 1 and not in_slots:
        ((scale, only),) = evaluators
        return only if (total, scale) == (0, 1) else lambda slots: total + scale * only(slots)
    if len(in_slots) < len(terms) or len(terms) > 3:
        return term_by_term
    (a, first), (b, second), (c, third) = [*in_slots, (0, 0), (0, 0)][:3]

    # A slot that holds no number yet raises a `TypeError` here, and its own expression then says why.
    def of_one(slots: Slots) -> int:
        try:
            return total + a * slots[first]
        except TypeError:
            return term_by_term(slots)

    def of_two(slots: Slots) -> int:
        try:
            return total + a * slots[first] + b * slots[second]
        except TypeError:
            return term_by_term(slots)

    def of_three(slots: Slots) -> int:
        try:
            return total + a * slots[first] + b * slots[second] + c * slots[third]
        except TypeError:
            return term_by_term(slots)

    return (of_one, of_two, of_three)[len(terms) - 1]
