from pathlib import Path

from cli.reference import pages

DOCS = Path(__file__).parent.parent / "docs"


def test_the_instruction_reference_is_current():
    paths = [DOCS / "instructions.md", *(DOCS / "instructions").glob("*.md")]
    written = {path.relative_to(DOCS).as_posix(): path.read_text(encoding="utf-8") for path in paths}
    assert written == pages(), "run `python -m cli.reference docs`"
