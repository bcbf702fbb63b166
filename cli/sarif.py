"""`--sarif FILE`: findings as SARIF 2.1.0, which code reviews show beside the source."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import ascsim
from ascsim.files import replacing
from ascsim.rendering.findings import grouped
from ascsim.source_files import find_source
from cli.explanations import EXPLANATIONS

if TYPE_CHECKING:
    from assembler.support.findings import Finding
    from assembler.support.source import SourceLine

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_ROOT = "SRCROOT"


def write_sarif(path: Path, findings: Sequence[Finding], accepted: Sequence[Finding], failures: Sequence[str]) -> None:
    """`failures` say why the command fails, where no finding does."""
    results: list[dict[str, Any]] = [_result(group) | {"suppressions": []} for group in grouped(findings)]
    results += [_result(group) | {"suppressions": [{"kind": "external"}]} for group in grouped(accepted)]
    notifications = [{"level": "error", "message": _message(text)} for text in failures]
    run = {
        "tool": {"driver": {"name": "ascsim", "version": ascsim.__version__, "rules": _rules(results)}},
        "invocations": [{"executionSuccessful": not failures, "toolExecutionNotifications": notifications}],
        "originalUriBaseIds": {_ROOT: {"uri": Path.cwd().as_uri().removesuffix("/") + "/"}},
        "results": results,
    }
    with replacing(path) as stream:
        stream.write(json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=1).encode())


def _rules(results: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    used = {result["ruleId"] for result in results}
    return [
        {
            "id": code,
            "shortDescription": _message(summary),
            "fullDescription": _message(meaning),
            "help": _message(fix),
        }
        for code, (summary, meaning, fix) in EXPLANATIONS.items()
        if code in used
    ]


def _result(group: Sequence[Finding]) -> dict[str, Any]:
    """One for each code and source line: a review would show each repeat as a comment of its own."""
    finding = group[0]
    trace, text = finding.file, finding.to_json()["message"]
    related = [
        _location(trace, each.line, each.source) | {"id": number, "message": _message(each.message)}
        for number, each in enumerate(finding.related)
    ]
    result = {
        "ruleId": finding.code,
        "level": finding.severity,
        "message": _message(f"{text}\nhelp: {finding.help}" if finding.help else text),
        "locations": [_location(trace, finding.line, finding.source)],
        "relatedLocations": related,
        "occurrenceCount": len(group),
    }
    if finding.source and finding.source.callers:
        frames = (finding.source, *finding.source.callers)
        result["stacks"] = [{"frames": [{"location": _location(trace, 0, frame)} for frame in frames]}]
    return result


def _location(trace: str, line: int, source: SourceLine | None) -> dict[str, Any]:
    """Returns the place in the source, if there is one, and else that in the trace."""
    file, line = (find_source(source.file, trace) or source.file, source.line) if source else (trace, line)
    path, root = Path(os.path.abspath(file)), Path.cwd()
    if path.is_relative_to(root):
        artifact = {"uri": quote(os.fsencode(path.relative_to(root).as_posix())), "uriBaseId": _ROOT}
    else:
        artifact = {"uri": path.as_uri()}
    return {"physicalLocation": {"artifactLocation": artifact, **({"region": {"startLine": line}} if line > 0 else {})}}


def _message(text: str) -> dict[str, str]:
    """SARIF reads single braces as placeholders, and `[text](target)` as a link."""
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "] (")}
