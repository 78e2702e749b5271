"""Installs the last commit in each way that users do, and tries it outside the checkout.

Run it with `make installs`.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.request import urlopen

ROOT = Path(__file__).resolve().parent.parent
SOURCE_TESTS = [
    *("tests/guide", "tests/test_frozen.py", "tests/cli/test_score.py"),
    *(
        "tests/test_docs.py::test_links_lead_somewhere",
        "tests/test_docs.py::test_commands[scoring.md]",
    ),
]
WORKBOOKS = [ROOT / f"tests/frozen/rules/book.{kind}" for kind in ("xlsx", "xls", "ods")]
TYPED = """from typing import Literal, assert_type
from janken import who_wins
assert_type(who_wins("rock", "paper"), Literal["win"])
"""


def try_page(janken: Path, folder: Path) -> None:
    """Every static file is served, and the API plays and draws."""
    command = [janken, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            for file in (folder / "clone/src/janken/web/static").iterdir():
                assert urlopen(address + file.name).read() == file.read_bytes()
            assert b'"champion"' in urlopen(f"{address}api/game", b"{}").read()
            assert b"<svg" in urlopen(f"{address}api/export/svg", b"{}").read()
        finally:
            server.terminate()
    print("wheel: serves the page")


def main(folder: Path) -> None:
    def run(*command: str | Path, **environment: str) -> str:
        options = {"cwd": folder, "env": os.environ | environment, "text": True}
        return subprocess.check_output(command, **options)

    run("git", "clone", "-q", ROOT, "clone")
    run(sys.executable, "-m", "build", "-q", "--outdir", "dist", "clone")
    (wheel,), (sdist,) = folder.glob("dist/*.whl"), folder.glob("dist/*.tar.gz")
    (folder / "typed.py").write_text(TYPED)
    ways = {
        "wheel": (wheel, {}, "C extension"),
        "source": (sdist, {}, "C extension"),
        "git": (f"git+{ROOT.as_uri()}", {}, "C extension"),
        "no-compiler": (sdist, {"CC": "false"}, "pure Python"),
    }
    for name, (target, environment, counter) in ways.items():
        run(sys.executable, "-m", "venv", name)
        python, janken = folder / name / "bin/python", folder / name / "bin/janken"
        run(python, "-m", "pip", "install", "-q", "--no-cache-dir", target, **environment)
        assert counter in run(janken, "--version")
        assert run(janken, "score", ROOT / "examples/guide.txt") == "part 1: 34\npart 2: 31\n"
        assert "forfeit" not in run(janken, "match", "champion", ROOT / "examples/bots/fcc_bot.py")
        for workbook in WORKBOOKS:
            assert json.loads(run(janken, "rules", workbook, "--json"))["beats"]
        run(sys.executable, "-m", "mypy", "--python-executable", python, "typed.py")
        print(f"{name}: scores, plays, reads workbooks and is typed ({counter})")
    run(folder / "wheel/bin/python", "-m", "pip", "install", "-q", f"{wheel}[web]")
    try_page(folder / "wheel/bin/janken", folder)
    try_source_tests(sdist, folder)


def try_source_tests(sdist: Path, folder: Path) -> None:
    """The source distribution holds all that its tests need: helpers, examples and docs."""
    shutil.unpack_archive(sdist, folder / "unpacked")
    (source,) = (folder / "unpacked").iterdir()
    python = folder / "source/bin/python"
    subprocess.check_call([python, "-m", "pip", "install", "-q", "pytest", "hypothesis"])
    subprocess.check_call([python, "-m", "pytest", "-q", *SOURCE_TESTS], cwd=source)
    print("source: its own tests pass")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
