import itertools
import re

from click.testing import CliRunner

from asc_isa import registry
from cli.main import main
from cli.reference import pages


def unfolded(title):
    parts = re.split(r"\{(.*?)\}", title)
    return {"".join(chosen) for chosen in itertools.product(*(part.split(",") for part in parts))}


def test_every_name_has_an_entry():
    titles = [title for text in pages().values() for title in re.findall(r"^### `(.*)`$", text, re.MULTILINE)]
    listed = set().union(*map(unfolded, titles))
    assert listed <= set(registry.names())
    assert {name.removesuffix("_sync") for name in set(registry.names()) - listed} <= listed


def test_an_entry_folds_its_sync_form(tmp_path):
    assert CliRunner().invoke(main, ["isa", "--markdown", str(tmp_path / "new")]).exit_code == 0
    entry = (tmp_path / "new/instructions/move.md").read_text("utf-8").split("### `asc_copy_ub2ub`")[1].split("###")[0]
    assert entry.count("- `asc_copy_ub2ub(") == 2
    assert entry.count("also as `_sync`") == 1
    assert "n_burst 1 to 4095" in entry
    assert "**overlap**" in entry


def test_the_terminal_says_what_holds_for_a_whole_group():
    assert "T is the type of `dst`, and U that of `src`" in CliRunner().invoke(main, ["isa", "asc_half2float"]).stdout


def test_pages_that_cannot_be_written_are_refused(tmp_path):
    (tmp_path / "file").touch()
    result = CliRunner().invoke(main, ["isa", "--markdown", str(tmp_path / "file")])
    assert result.exit_code == 2 and "error[file]" in result.stdout
    assert CliRunner().invoke(main, ["isa", "asc_add", "--markdown", str(tmp_path)]).exit_code == 2
