import ast
import subprocess
import sys

import pytest

from tests.helpers import ROOT

MAY_IMPORT = {
    "rules": set(),
    "referee": {"rules"},
    "guide": {"referee", "rules"},
    "codegen": {"rules"},
    "bots": {"rules"},
    "arena": {"bots", "rules"},
}


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_imports_run_one_way(package):
    imported = {
        node.module.partition(".")[2].partition(".")[0]
        for path in (ROOT / "src/janken" / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom) and not node.level and node.module.startswith("janken")
    }
    assert imported - {package, "errors", "text", "machine"} == MAY_IMPORT[package]


def test_importing_janken_needs_only_the_standard_library():
    code = "import janken; print(janken.who_wins('rock', 'paper'))"
    assert subprocess.check_output([sys.executable, "-S", "-c", code], cwd=ROOT / "src") == b"win\n"
