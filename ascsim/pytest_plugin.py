"""Collects `.asm` traces as tests, if asked to. pytest loads this in every project, so it imports little until then."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    collect, product = "run .asm traces as tests, against their `#~ CODE` marks", "overrides the traces' `.product`"
    group = parser.getgroup("ascsim")
    group.addoption("--ascsim", action="store_true", help=collect)
    group.addoption("--ascsim-product", metavar="P", help=product)
    parser.addini("ascsim", collect, type="bool", default=False)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.File | None:
    if file_path.suffix.lower() == ".asm" and (parent.config.getoption("ascsim") or parent.config.getini("ascsim")):
        return TraceFile.from_parent(parent, path=file_path)
    return None


class TraceFile(pytest.File):
    def collect(self) -> list[pytest.Item]:
        return [TraceItem.from_parent(self, name="trace")]


class TraceItem(pytest.Item):
    def runtest(self) -> None:
        from ascsim.marks import judge
        from ascsim.rendering.findings import show_verdict
        from ascsim.rendering.sheet import plain_text

        verdict = judge(self.path, product=self.config.getoption("ascsim_product"))
        if not verdict.passed:
            pytest.fail(plain_text(lambda sheet: show_verdict(sheet, self.path, verdict)), pytrace=False)

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, f"trace {self.path.name}"
