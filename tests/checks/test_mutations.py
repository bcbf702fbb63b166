"""Deletes each handshake of the example pipelines in turn: every deletion must be reported."""

import re
from pathlib import Path

import pytest

import ascsim

TRACES = Path(__file__).parents[2] / "traces"
# The calls that make one handshake have the same operands; of a flag between cores, only the id is shared.
SYNC = re.compile(
    r"\s*(?:(?P<event>asc_sync_notify|asc_sync_wait|set_flag|wait_flag)|(?P<lock>asc_(?:un)?lock)"
    r"|(?P<flag>asc_sync_\w+_(?:arrive|wait)) +PIPE_\w+,|asc_sync_pipe|pipe_barrier|asc_mem_bar|asc_sync\b)([^#]*)"
)


def handshakes(lines):
    """The numbers of the lines of each: a barrier, or a signal with the nearest wait that matches it."""
    found, unpaired = [], {}
    for number, line in enumerate(lines):
        if match := SYNC.match(line):
            key = match.lastindex and (bool(match["event"]), bool(match["lock"]), match[4].strip())
            if not (match["event"] or match["lock"] or match["flag"]):
                found.append((number,))
            elif key in unpaired:
                found.append((unpaired.pop(key), number))
            else:
                unpaired[key] = number
    return found + [(number,) for number in unpaired.values()]


CASES = [
    pytest.param(trace, deleted, id=f"{trace.name}:{'+'.join(str(n + 1) for n in deleted)}")
    for trace in sorted(TRACES.glob("*.asm"))
    for deleted in handshakes(trace.read_text(encoding="utf-8").splitlines())
]


@pytest.mark.parametrize("trace", sorted(TRACES.glob("*.asm")), ids=lambda trace: trace.name)
def test_the_original_is_silent(trace):
    assert ascsim.run(trace, strict=True).ok


@pytest.mark.parametrize(("trace", "deleted"), CASES)
def test_a_deleted_handshake_is_reported(trace, deleted):
    lines = trace.read_text(encoding="utf-8").splitlines()
    text = "\n".join("" if number in deleted else line for number, line in enumerate(lines))
    assert {"race", "deadlock", "unmatched-event"} & {finding.code for finding in ascsim.run(trace, text=text).findings}
