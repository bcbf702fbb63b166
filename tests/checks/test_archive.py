"""Accesses that a long run has moved to the archive still race, and are still blamed."""

import random

import pytest
from harness import findings

from interpreter.memory import shadow


def sweep(rng):
    count, step = rng.choice([8, 16, 64]), rng.choice([8, 16, 64, -16])
    place = f"{rng.choice('gh')} + {rng.randrange(400, 1200, 8)} + {step} * i"
    load, store = f"asc_copy_gm2ub a, {place}, {4 * count}", f"asc_copy_ub2gm {place}, b, {4 * count}"
    body = [*rng.choice([[load], [store], [load, "asc_sync", store]]), "asc_sync_pipe PIPE_MTE3"]
    return [f".for i in 0..{rng.randint(3, 20)}", *body, ".end", *["asc_sync"] * (rng.random() < 0.7)]


def program(rng):
    lines = [".product a2", ".gm int32_t g[4096] = 0, h[4096] = 0"]
    for _ in range(rng.randint(1, 2)):
        lines.append(".launch")
        for core in range(rng.randint(1, 2)):
            lines += [f".core vector {core}", f".ub int32_t a[64], b[64] = {len(lines)}"]
            lines += [line for _ in range(4) for line in sweep(rng)]
    return "\n".join([*lines, ".host", ".expect g = 0", ".expect h = 0"])


def outcome(text):
    return [finding.to_json() for finding in findings(text)]


@pytest.mark.parametrize("seed", range(36))
def test_the_archive_changes_no_finding(seed, monkeypatch):
    rng = random.Random(seed)
    text = program(rng)
    expected = outcome(text)
    assert expected
    for name, sizes in {"_MOST_CELLS": (0, 3, 20), "_LONGEST_LOG": (2, 9), "_SHORT_LOG": (0, 4)}.items():
        monkeypatch.setattr(shadow, name, rng.choice(sizes))
    assert outcome(text) == expected
