import ast
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest

import janken
from janken import arena, balance, bots, codegen, rules
from tests.helpers import ROOT

MAY_IMPORT = {
    "rules": set(),
    "referee": {"rules"},
    "guide": {"referee", "rules"},
    "codegen": {"rules"},
    "balance": {"rules"},
    "bots": {"rules"},
    "arena": {"bots", "rules"},
    "check": {"guide", "referee", "rules"},
}


def imports_of(path):
    """Each (module, name) of janken that a file imports, late or for types alone too."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("janken"):
            yield from ((node.module, each.name) for each in node.names)
        elif isinstance(node, ast.Import):
            yield from ((e.name, "") for e in node.names if e.name.startswith("janken."))


def imports(package):
    for path in (ROOT / "src/janken" / package).rglob("*.py"):
        yield from imports_of(path)


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_imports_run_one_way(package):
    imported = {f"{module}.{name}".split(".")[1] for module, name in imports(package)}
    assert imported
    shared = {"errors", "text", "machine", "lazy", "hand_ins", "outputs", "__version__"}
    assert imported - {package, *shared} <= MAY_IMPORT[package]


def test_no_modules_import_each_other_in_a_circle():
    source = ROOT / "src"
    paths = {
        ".".join(path.relative_to(source).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (source / "janken").rglob("*.py")
    }
    needs = {
        name: {f"{m}.{n}" if f"{m}.{n}" in paths else m for m, n in imports_of(path)}
        for name, path in paths.items()
    }
    assert set(TopologicalSorter(needs).static_order()) >= set(paths)  # raises on a circle


def test_the_page_uses_public_names_alone():
    public = {
        "janken": janken,
        "janken.arena": arena,
        "janken.balance": balance,
        "janken.bots": bots,
        "janken.codegen": codegen,
    }
    used = [
        (module, name) for module, name in imports("web") if not module.startswith("janken.web")
    ]
    assert used
    for module, name in used:
        assert name in public[module].__all__


def test_importing_janken_needs_only_the_standard_library():
    code = "import janken; print(janken.who_wins('rock', 'paper'))"
    assert subprocess.check_output([sys.executable, "-S", "-c", code], cwd=ROOT / "src") == b"win\n"


@pytest.mark.parametrize("package", [janken, rules, arena, bots])
def test_names_that_load_late_are_there_like_any_other(package):
    assert set(package.__all__) <= set(dir(package))
    assert all(hasattr(package, name) for name in package.__all__)
    assert not hasattr(package, "no_such_name")
