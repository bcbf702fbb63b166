"""What tests use to run traces that are written inline."""

from textwrap import dedent

import ascsim
from ascsim.marks import judge


def assert_passes(verdict):
    missing = [f"line {line}: no `{code}`" for line, code in verdict.missing]
    assert verdict.passed, "\n".join([*missing, *map(str, verdict.unexpected)])


def passes(text, product=None):
    """The trace's errors and warnings are exactly its `#~` marks."""
    assert_passes(judge(None, dedent(text), product))


def run_silently(text, product=None, **inputs):
    """Runs a trace that must have no error or warning."""
    result = ascsim.run(text=dedent(text), product=product, inputs=inputs, strict=True)
    assert result.ok, "\n".join(map(str, result.findings))
    return result


def findings(text, product=None, **inputs):
    """All findings, of assembling or of running."""
    try:
        return ascsim.run(text=dedent(text), product=product, inputs=inputs).findings
    except ascsim.AssemblyError as error:
        return error.findings


def only_finding(text, product=None, **inputs):
    (finding,) = findings(text, product, **inputs)
    return finding
