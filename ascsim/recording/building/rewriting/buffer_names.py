"""Tells the C++ API's allocations what the source calls them, so that the trace's buffers have those names."""

from __future__ import annotations

from ascsim.recording.building.rewriting.functions import device_functions, positions_inside
from ascsim.recording.building.tokens import Tokens


def name_buffers(tokens: Tokens) -> None:
    """A program may have methods of these names too, so the edits keep each operand's type and value."""
    on_device = positions_inside(tokens, device_functions(tokens))
    has_allocator = bool(tokens.where("LocalMemAllocator"))
    for at in tokens.where("InitBuffer", "Alloc"):
        dot = at - 2 if tokens[at - 1] == "template" else at - 1
        if at not in on_device or tokens[dot] not in (".", "->"):
            continue
        if tokens[at] == "InitBuffer" and tokens[at + 1] == "(":
            _name_after_first_operand(tokens, at + 1)
        elif has_allocator and tokens[at + 1] == "<":
            _name_after_variable(tokens, dot, at + 1)


def _name_after_first_operand(tokens: Tokens, bracket: int) -> None:
    """As in `pipe.InitBuffer(queues[i], 2, bytes)`."""
    operands = list(tokens.items(bracket + 1))
    if len(operands) > 1 and (name := _name_before(tokens, operands[0][1])):
        _announce(tokens, name, bracket, operands[0][1])


def _name_after_variable(tokens: Tokens, dot: int, angle: int) -> None:
    """As in `x = allocator.Alloc<half>(count)`."""
    equals = dot - 2
    while tokens[equals] in (".", "->"):
        equals -= 2
    bracket = (tokens.closing_angle(angle) or angle) + 1
    if tokens[equals] == "=" and tokens[bracket] == "(" and (name := _name_before(tokens, equals)):
        _announce(tokens, name, equals, tokens.closing[bracket] + 1)


def _name_before(tokens: Tokens, end: int) -> str | None:
    """Returns the name that an expression ends with, apart from its subscripts."""
    while tokens[end - 1] == "]":
        end = next((start for start in range(end - 2, -1, -1) if tokens.closing.get(start) == end - 1), 0)
    name = tokens[end - 1]
    return name if name.isidentifier() else None


def _announce(tokens: Tokens, name: str, before: int, after: int) -> None:
    tokens.out[before] += f'(::ascsim::name_next_buffer("{name}"), '
    tokens.out[after] = ")" + tokens.out[after]
