"""Installs janken for a Windows Python, and runs a part of the tests under Wine.

Run it with `make windows`. It needs Debian's wine and wine64, and micromamba. Arguments go to
pytest in place of the usual tests.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOME = ROOT / ".venv-windows"
PYTHON = HOME / "python/python.exe"
VERSION = "3.11"  # under 3.12, importing NumPy makes a call that Wine lacks
TEST_TOOLS = ["colorama", "hypothesis", "odfpy", "openpyxl", "pytest", "xlwt"]

TESTS = [
    *("tests/test_platforms.py", "tests/test_frozen.py", "tests/guide", "tests/rules"),
    *("tests/referee/test_referee.py", "tests/arena/test_game.py", "tests/arena/test_log.py"),
    *("tests/cli/test_score.py", "tests/cli/test_who_wins.py", "tests/cli/test_rules.py"),
    *("tests/balance", "tests/check/test_beginners.py"),
]
# These need a Unix shell, a Unix pipe, Node and a C compiler.
NEED_UNIX = ["programs", "non_blocking", "test_javascript", "test_c_"]
NEED_UNIX += ["can_be_pasted", "points_to_balance", "log_alone"]
# The library that reads workbooks needs bcryptprimitives.dll, which Wine 8 lacks.
NEED_WORKBOOKS = ["book", "huge_sheet", "picked_by_its_name", "merged_value", "with_no_value"]
NEED_WORKBOOKS += ["dummy_result"]
CHOICE = ["-k", f"not ({' or '.join(NEED_UNIX + NEED_WORKBOOKS)})"]

WINE = {
    "WINEPREFIX": str(HOME / "wine"),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml=",  # NumPy needs Microsoft's own C library
    "WINEPATH": f"Z:{PYTHON.parent};Z:{PYTHON.parent}/Scripts".replace("/", "\\"),
    "PYTHONDONTWRITEBYTECODE": "",
    "JANKEN_NO_SKIPS": "",
}


def run(*command: str | Path, **environment: str) -> None:
    """With pipes for its input and output, since Wine's Python cannot start on other handles."""
    with subprocess.Popen(
        command,
        cwd=ROOT,
        env=os.environ | WINE | environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        process.stdin.close()
        for line in process.stdout:
            print(line.decode(errors="replace").rstrip(), flush=True)
    if process.returncode:
        sys.exit(process.returncode)


def set_up() -> None:
    for program in ("wine", "micromamba"):
        if not shutil.which(program):
            sys.exit(f"this needs {program}")
    if not PYTHON.exists():
        create = ["micromamba", "create", "-y", "-q", "--platform", "win-64", "-c", "conda-forge"]
        run(*create, "-p", PYTHON.parent, f"python={VERSION}")
        run("winecfg", "-v", "win10")


def install(wheels: Path) -> None:
    """A wheel without the C extension, as a user with no compiler would get."""
    pip = [sys.executable, "-m", "pip", "-q"]
    run(sys.executable, "-m", "build", "-q", "--outdir", wheels, CC="false")
    run(*pip, "wheel", "--no-deps", "-w", wheels, "odfpy")  # which has no wheel of its own
    (built,) = wheels.glob("janken-*.whl")
    run(sys.executable, "-m", "wheel", "tags", "--remove", "--platform-tag=win_amd64", built)
    (wheel,) = wheels.glob("janken-*.whl")
    target = ["--platform", "win_amd64", "--python-version", VERSION, "--only-binary", ":all:"]
    run(*pip, "download", *target, "-f", wheels, "-d", wheels, f"{wheel}[web]", "pip", *TEST_TOOLS)
    run("wine", PYTHON, "-m", "ensurepip")
    windows_pip = ["wine", PYTHON, "-m", "pip", "-q", "install", "--no-index", "-f", f"Z:{wheels}"]
    run(*windows_pip, "--force-reinstall", "--no-deps", "janken")
    run(*windows_pip, "janken[web]", *TEST_TOOLS)


if __name__ == "__main__":
    set_up()
    with tempfile.TemporaryDirectory() as folder:
        install(Path(folder))
    tests = sys.argv[1:] or TESTS + CHOICE
    run("wine", PYTHON, "-m", "pytest", "-q", "-p", "no:cacheprovider", *tests)
