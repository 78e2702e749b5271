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
    for path in [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
}


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", PAGES[page][1])


@pytest.fixture(autouse=True)
def _examples(folder):
    shutil.copytree(EXAMPLES, "examples")


def run_example(example):
    """A command may fail only where the example shows its error, or says `# exits 1`."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command, _, expected = example.partition("\n")
    done = subprocess.run(
        command,
        shell=True,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        env=os.environ | {"PATH": path},
    )
    assert doctest.OutputChecker().check_output(expected, done.stdout, doctest.ELLIPSIS), (
        done.stdout
    )
    if stated := re.search(r"# exits (\d+)$", command):
        assert done.returncode == int(stated[1]), f"{command}\n{done.stdout}"
    elif not re.search(r"(?m)^janken.*: error: ", expected):
        assert done.returncode == 0, f"{command}\n{done.stdout}"
        assert "janken: error: " not in done.stdout, command  # the start of a pipeline


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")])
def test_commands(page):
    for example in re.split(r"(?m)^\$ ", "".join(blocks(page, "console")))[1:]:
        run_example(example)


@pytest.mark.parametrize("command", ["janken match rok paper", "janken match rok paper | cat"])
def test_a_failure_cannot_hide_under_the_dots(command):
    with pytest.raises(AssertionError):
        run_example(f"{command}\n...\n")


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
