"""Appends the lines and loops that the line cache knows, without parsing them. Most of a long trace comes this way."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from assembler.lowering.builder import Builder
from assembler.lowering.line_cache import LONGEST_LITERAL, CachedBlock
from assembler.lowering.templates import find_template
from assembler.program import Loop, Statement
from assembler.support.source import Origin

Directives = Mapping[str, Origin | None]  # known lines that are no statement. A `.loc` has its origin
_NO_OFFSET = bytes(8)


def reuse_lines(builder: Builder, lines: Iterator[str], number: int, others: Directives) -> tuple[int, str | None]:
    """Appends the cached lines that follow line `number`. Returns the number and the text of the first other one."""
    output, cache = builder.output, builder.line_cache
    statements, add_line, offsets = output.statements, output.lines.append, output.extra_offsets
    plain, by_literal, before = cache.plain.get, cache.by_literal.get, len(output.statements)
    unknown = None
    for number, text in enumerate(lines, number + 1):  # noqa: B020
        statement = plain(text)
        if statement is not None:
            offsets.frombytes(_NO_OFFSET)  # twice as fast as `append(0)`
        elif text in others:
            if (origin := others[text]) is None:
                unknown = text
                break
            builder.program.source.set_origin(number, origin)
            continue
        else:  # `buffer + 256` is by far the most usual literal, and needs no search
            head, plus, tail = text.rpartition("+ ")
            digits, comma, rest = tail.partition(",")
            cached = by_literal((head + plus, comma + rest))
            is_known = cached and not cached.recheck and digits.isdecimal() and "1" <= digits < ":"
            if cached is None or not is_known or len(digits) > LONGEST_LITERAL:
                if appended := reuse_line(builder, number, text):
                    before += appended  # they have counted themselves
                    continue
                unknown = text
                break
            statement = cached.statement
            offsets.append((int(digits) - cached.literal) * cached.scale)
        statements.append(statement)
        add_line(number)
    builder.program.line_count += len(output.statements) - before
    return number, unknown


def reuse_line(builder: Builder, number: int, text: str) -> int:
    """Appends the statements of a line if it is cached. Returns how many there are."""
    cache = builder.line_cache
    if cache.frequent_shapes and text not in cache.plain and (appended := _reuse_template(builder, number, text)):
        return appended
    found = cache.find(text)
    if found is None:
        return 0
    cached, extra_offset = found
    builder.output.append(cached.statement, number, extra_offset)
    builder.program.line_count += 1
    if cached.recheck and builder.attempt(cached.recheck, number) and not builder.program.report.mentions(number):
        cache.settle(text)
    return 1


def _reuse_template(builder: Builder, number: int, text: str) -> int:
    cache = builder.line_cache
    known = cache.with_literals.get(text)
    if known is None:
        found = find_template(builder, text, number) if text not in cache.rechecked else None
        if found is None:
            return 0
        _, template, literals = found
        known = template.statements, literals
        if not template.uses_tiles:
            cache.with_literals.keep(text, known)
    statements, literals = known
    for statement in statements:
        builder.output.append(statement, number, literals)
    builder.program.line_count += len(statements)
    return len(statements)


class BlockStart:
    """How far a builder had come at the first line of a `.for` or a `.vf`."""

    def __init__(self, builder: Builder, line: int) -> None:
        self.builder = builder
        self.line = line
        program = builder.program
        self._statements, self._declared = len(builder.output.statements), builder.declared
        self._findings, self._line_count, self._pass_count = len(program.report), program.line_count, program.pass_count

    @property
    def has_declared(self) -> bool:
        return self.builder.declared != self._declared

    def statements(self) -> list[Statement]:
        return self.builder.output.statements[self._statements :]

    def cache(self, texts: tuple[str, ...], origins: Mapping[str, Origin]) -> CachedBlock | None:
        """Keeps what has been assembled since, unless that has brought a finding."""
        program, output, first = self.builder.program, self.builder.output, self._statements
        if len(program.report) != self._findings:
            return None
        block = CachedBlock(
            texts,
            self.line,
            list(zip(self.statements(), output.lines[first:], output.extra_offsets[first:])),
            program.line_count - self._line_count,
            program.pass_count - self._pass_count,
            [(at, origins[text]) for at, text in enumerate(texts) if text in origins],
        )
        self.builder.line_cache.add_block(block)
        return block


def reuse_block(builder: Builder, piece: list[str], at: int, number: int) -> int:
    """If a known block starts with `piece[at]`, which is line `number`, appends it. Returns how many lines it has."""
    seen = builder.line_cache.find_block(piece, at)
    if seen is None:
        for length in builder.line_cache.block_lengths(piece[at]) if builder.line_cache.frequent_shapes else ():
            if reuse_loop_template(builder, "\n".join(piece[at : at + length]), number, sets_origins=True):
                return length
        return 0
    program, lines_down = builder.program, number - seen.number
    for statement, line, extra_offset in seen.statements:
        moved = statement.repeated(lines_down) if type(statement) is Loop else statement
        builder.output.append(moved, line + lines_down, extra_offset)
    program.line_count += seen.line_count
    program.pass_count += seen.pass_count
    for distance, origin in seen.origins:
        program.source.set_origin(number + distance, origin)
    return len(seen.lines)


def reuse_loop_template(builder: Builder, text: str, number: int, sets_origins: bool = False) -> bool:
    """Appends a loop that differs from earlier ones only in its numbers, and returns whether this is one."""
    found = find_template(builder, text, number)
    if found is None:
        return False
    shape, template, literals = found
    (loop,) = template.statements
    assert isinstance(loop, Loop)
    builder.output.append(loop.repeated(number - template.line), number, literals)
    builder.program.line_count += 1
    for distance, origin in shape.origins if sets_origins else ():
        builder.program.source.set_origin(number + distance, origin)
    return True
