"""Appends the lines and loops that the line cache knows, without parsing them. Most of a long trace comes this way."""

from __future__ import annotations

from collections.abc import Iterator

from assembler.lowering.builder import Builder
from assembler.lowering.line_cache import LONGEST_LITERAL


def reuse_lines(builder: Builder, lines: Iterator[str], number: int) -> tuple[int, str | None]:
    """Appends the cached lines that follow line `number`. Returns the number and the text of the first other one."""
    output, cache = builder.output, builder.line_cache
    add_statement, add_line, add_offset = output.statements.append, output.lines.append, output.extra_offsets.append
    plain, by_literal, before = cache.plain.get, cache.by_literal.get, len(output.statements)
    unknown = None
    for number, text in enumerate(lines, number + 1):  # noqa: B020
        statement = plain(text)
        if statement is not None:
            add_offset(0)
        else:  # `buffer + 256` is by far the most usual literal, and needs no search
            head, plus, tail = text.rpartition("+ ")
            digits, comma, rest = tail.partition(",")
            cached = by_literal((head + plus, comma + rest))
            is_known = cached and not cached.recheck and digits.isdecimal() and "1" <= digits < ":"
            if cached is None or not is_known or len(digits) > LONGEST_LITERAL:
                if reuse_line(builder, number, text):
                    before += 1  # it has counted itself
                    continue
                unknown = text
                break
            statement = cached.statement
            add_offset((int(digits) - cached.literal) * cached.scale)
        add_statement(statement)
        add_line(number)
    builder.program.line_count += len(output.statements) - before
    return number, unknown


def reuse_line(builder: Builder, number: int, text: str) -> bool:
    """Appends a line if it is cached, and returns whether it was."""
    cache = builder.line_cache
    found = cache.find(text)
    if found is None:
        return False
    cached, extra_offset = found
    builder.output.append(cached.statement, number, extra_offset)
    builder.program.line_count += 1
    if cached.recheck and builder.attempt(cached.recheck, number) and not builder.program.report.mentions(number):
        cache.settle(text)
    return True


def reuse_loop(builder: Builder, piece: list[str], at: int, number: int) -> int:
    """If a known loop starts with `piece[at]`, which is line `number`, appends it. Returns how many lines it has."""
    seen = builder.line_cache.find_loop(piece, at)
    if seen is None:
        return 0
    program = builder.program
    builder.output.append(seen.loop.repeated(number - seen.number), number)
    program.line_count += seen.line_count
    program.pass_count += seen.pass_count
    for distance, origin in seen.origins:
        program.source.set_origin(number + distance, origin)
    return len(seen.lines)
