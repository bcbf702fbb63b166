"""What tests use to run traces that are written inline. Each runs with and without the fast path."""

from textwrap import dedent

from both_paths import on_both_paths

import ascsim
from ascsim.marks import judge


def assert_passes(verdict):
    missing = [f"line {line}: no `{code}`" for line, code in verdict.missing]
    assert verdict.passed, "\n".join([*missing, *map(str, verdict.unexpected)])


@on_both_paths
def passes(text, product=None):
    """The trace's errors and warnings are exactly its `#~` marks."""
    assert_passes(judge(None, dedent(text), product))


@on_both_paths
def run_silently(text, product=None, **inputs):
    """Runs a trace that must have no error or warning."""
    result = ascsim.run(text=dedent(text), product=product, inputs=inputs, strict=True)
    assert result.ok, "\n".join(map(str, result.findings))
    return result


@on_both_paths
def findings(text, product=None, **inputs):
    """All findings, of assembling or of running."""
    try:
        return ascsim.run(text=dedent(text), product=product, inputs=inputs).findings
    except ascsim.AssemblyError as error:
        return error.findings


def only_finding(text, product=None, **inputs):
    (finding,) = findings(text, product, **inputs)
    return finding
