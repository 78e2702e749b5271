"""Runs the `console` and `pycon` examples in the README and docs. In output, `...` is any text."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import EXAMPLES, ROOT

PAGES = {
    path.name: (path.parent, path.read_text(encoding="utf-8"))
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", PAGES[page][1])


@pytest.fixture(autouse=True)
def _examples(folder):
    shutil.copytree(EXAMPLES, "examples")


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")])
def test_commands(page):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for example in re.split(r"(?m)^\$ ", "".join(blocks(page, "console")))[1:]:
        command, _, expected = example.partition("\n")
        shown = subprocess.run(
            command,
            shell=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env=os.environ | {"PATH": path},
        ).stdout
        assert doctest.OutputChecker().check_output(expected, shown, doctest.ELLIPSIS), shown


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "pycon")])
def test_python(page):
    text = "\n".join(blocks(page, "pycon"))
    test = doctest.DocTestParser().get_doctest(text, {"__name__": "__main__"}, page, page, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert attempted
    assert not failed


def test_links_lead_somewhere():
    for folder, text in PAGES.values():
        for target in re.findall(r"\]\((?!http)([^)#]+)", text):
            assert (folder / target).exists(), target
