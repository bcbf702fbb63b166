import ast
import graphlib
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from asc_isa import registry
from asc_isa.params import Default
from interpreter.meanings import meaning_of

ROOT = Path(__file__).parent.parent
LAYERS = ["asc_isa", "assembler", "interpreter", "ascsim", "cli"]


def modules_of(package):
    return sorted((ROOT / package).rglob("*.py"))


def imports_of(path):
    """The dotted names that a module imports anywhere, also for types or inside a function."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("package", LAYERS[:-1])
def test_imports_run_one_way(package):
    above = set(LAYERS[LAYERS.index(package) + 1 :])
    for path in modules_of(package):
        assert not above & {name.split(".")[0] for name in imports_of(path)}, path


@pytest.mark.parametrize("package", ["assembler", "interpreter", "ascsim", "ascsim/recording"])
def test_no_sub_packages_import_each_other(package):
    """Not even by way of others. A module beside them counts as one."""
    prefix, needs = package.replace("/", ".") + ".", {}
    for path in modules_of(package):
        part = path.relative_to(ROOT / package).parts[0].removesuffix(".py")
        used = {name.removeprefix(prefix).split(".")[0] for name in imports_of(path) if name.startswith(prefix)}
        needs.setdefault(part, set()).update(used - {part})
    assert len(list(graphlib.TopologicalSorter(needs).static_order())) > 3  # a cycle raises, and is named


def test_no_folder_is_crowded():
    families = {*registry.FAMILIES}
    counts = Counter(path.parent for package in [*LAYERS, "tests"] for path in modules_of(package))
    assert not [folder for folder, count in counts.items() if count > 20 and folder.name not in families]


def test_a_vector_trace_imports_no_later_family(tmp_path):
    trace = tmp_path / "add.asm"
    trace.write_text(".product a2\n.ub half x[128] = 1\nasc_add_sync x, x, x, 128\n.expect x = 2\n")
    program = "import sys, ascsim; assert ascsim.run(sys.argv[1]).ok; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program, trace], text=True).split()
    families = {name.split(".")[2] for name in modules if name.startswith("asc_isa.families.")}
    assert "vector" in families
    assert not families & {"reg", "cube", "tile"}


def test_every_instruction_has_a_meaning():
    for instruction in registry.instructions():
        if not (instruction.rebinds or all(overload.refused for overload in instruction.overloads())):
            assert callable(meaning_of(instruction))


def test_no_two_overloads_take_the_same_operands():
    seen = set()
    for instruction in registry.instructions():
        for overload in instruction.overloads() if not instruction.refused else ():
            required = tuple(
                p.name if p.option else str(p.type) for p in overload.params if p.default is Default.REQUIRED
            )
            for product in overload.products:
                assert (overload.name, product, required) not in seen, overload
                seen.add((overload.name, product, required))
