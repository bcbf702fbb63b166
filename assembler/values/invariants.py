"""Tells when a loop would do the same again: by the values of those parts of its expressions that no pass changes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from operator import itemgetter
from typing import Any

from assembler.values.expr import Expr, Slots
from assembler.values.linear import weighted_sum


def invariants_getter(exprs: Iterable[Expr], first_local: int, changed: set[int]) -> Callable[[Slots], tuple[Any, ...]]:
    """Returns a function of the slots before a loop, whose result decides the expressions' values in all its passes.

    The loop's own slots start at `first_local`, and it sets the `changed` ones. The function may raise a `Fault`.
    """
    held: set[int] = set()

    def parts(expr: Expr) -> Iterator[Expr]:
        if min(expr.uses, default=first_local) >= first_local:
            return
        if expr.read_from is not None:
            held.add(expr.read_from)
        elif expr.placement:
            yield from parts(expr.placement.address)
        elif is_invariant(expr):
            yield expr
        elif expr.terms:
            yield from parts(weighted_sum(expr.type, *(term for term in expr.terms[1] if is_invariant(term[1]))))
            yield from (part for _, term in expr.terms[1] if not is_invariant(term) for part in parts(term))
        else:
            yield from (part for operand in expr.operands for part in parts(operand))

    def is_invariant(expr: Expr) -> bool:
        return max(expr.uses, default=0) < first_local and not (expr.uses & changed or expr.reads_float)

    evaluators = [part.evaluate for expr in exprs for part in parts(expr)]
    evaluators += [itemgetter(slot) for slot in sorted(held)]

    def values(slots: Slots) -> tuple[Any, ...]:
        found = [evaluate(slots) for evaluate in evaluators]
        return tuple([each.hex() if type(each) is float else each for each in found])  # -0.0 is not 0.0

    return values if evaluators else lambda slots: ()
