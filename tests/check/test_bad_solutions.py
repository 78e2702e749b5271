import os
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from janken import InputError
from janken.check import check, workspace
from tests.check.solutions import guide, put, solution
from tests.helpers import JANKEN, janken, janken_json, wait_until

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def temporary(folder, tmp_path_factory, monkeypatch):
    """The folder for scratch copies, which every test must leave empty."""
    path = tmp_path_factory.mktemp("scratch")
    monkeypatch.setenv("TMPDIR", str(path))
    monkeypatch.setattr(tempfile, "tempdir", None)
    yield path
    assert not list(path.iterdir())


def is_running(process):
    state = subprocess.run(["ps", "-o", "stat=", "-p", process], capture_output=True).stdout
    return state.strip()[:1] not in (b"", b"Z")


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        (
            "a.sh",
            "echo stuck >&2; sleep 100",
            "it hangs, or needs more than the timeout of 0.5 s\nstuck",
        ),
        ("a.sh", "echo before; echo why >&2; exit 3", "it crashes (exit status 3)\nwhy"),
        ("a.sh", "kill -SEGV $$", "it crashes (segmentation fault"),
        (
            "a.sh",
            "yes 1 | tr -d '\\n' | head -c 99999",
            "its output doesn't change with the probe",
        ),
        ("a.sh", "yes", "it floods its output"),
        ("a.sh", "read -r key < /dev/tty", "it waits for a key"),
        ("a.sh", "echo Day 2 is fun", "it prints no number; if it cannot find its guide"),
        ("a.sh", "printf '\\033]x;title\\a' >&2", "it prints no number\n\\x1b]x;title\\x07"),
        ("a.sh", "solve() { echo 15; }", "it prints nothing; print the answer or, if another"),
        ("a.sh", "read -r key; echo 12345", "its output doesn't change with the probe"),
        ("a.sh", "cat > /dev/null; echo $$", "it prints other numbers each time"),
        ("a.sh", "printf 'Which part? '; cat > /dev/null", "it asks a question"),
        ("a.c", "int main( {", "it does not compile\na.c:1"),
        ("a.docx", "", "janken doesn't know how to run this kind of file"),
    ],
)
def test_no_verdict(name, text, said):
    put("input.txt", guide())
    report = check(put(name, text), timeout=0.5 if "sleep" in text else 60)
    assert (report.verdict, report.faults) == ("unchecked", ())
    assert report.reason.startswith(said)


def test_the_reason_is_that_of_the_folder_from_which_it_runs():
    put("helpers.sh", "")
    report = check(put("day2/a.sh", "set -e; . ./helpers.sh; echo to do"))
    assert report.reason.startswith("it prints no number") and report.reason.endswith("\nto do")


@pytest.mark.parametrize("typed", ["gone.py", "python 'a", " "])
def test_no_such_solution(typed):
    assert check(typed).verdict == "unchecked"


def test_a_constant_after_taking_the_probe():
    faults = check(put("a.sh", "cat > /dev/null; echo 12345")).faults
    assert [(fault.part, fault.yours) for fault in faults] == [(1, 12345), (2, 12345)]


def test_a_hang_on_one_round():
    (fault,) = check(solution("sh", ("CZ) p=6", "CZ) sleep 100")), timeout=1.5).faults
    assert (fault.guide, fault.yours) == ("C Z\n", None)
    assert "hangs" in fault.description


def test_no_process_is_left(folder, monkeypatch):
    monkeypatch.setenv("RECORD", str(folder / "record"))
    starts = 'sleep 100 & echo $! >> "$RECORD"; setsid sleep 100 & echo $! >> "$RECORD"; '
    starts += 'env -i setsid sleep 100 > /dev/null 2>&1 & echo $! >> "$RECORD"; total=0'
    assert check(solution("sh", ("total=0", starts))).verdict == "right"
    wait_until(lambda: not any(map(is_running, Path("record").read_text().split())), 20)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_nothing_is_left_when_janken_is_killed(folder, temporary, how):
    put("input.txt", guide())
    name = put("a.sh", 'echo $$ > "$RECORD"; exec sleep 100')
    record = folder / "record"
    with subprocess.Popen(
        [*JANKEN, "check", name, "--timeout", "100"],
        env=os.environ | {"RECORD": str(record)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        wait_until(lambda: record.exists() and record.read_text())
        process.send_signal(how)
    wait_until(lambda: not is_running(record.read_text().strip()) and not os.listdir(temporary), 20)
    assert Path("input.txt").read_text() == guide()


def test_a_folder_too_large(monkeypatch):
    name = solution("sh")
    for skipped in (".git/big", "node_modules/big", "env/big"):
        os.truncate(put(skipped, ""), 10**10)
    put("env/pyvenv.cfg", "")
    assert check(name).verdict == "right"

    os.truncate(put("film", ""), 10**10)
    assert "500 MB; run janken from a smaller folder" in janken("check", name, status=1).stderr
    os.remove("film")
    monkeypatch.setattr(workspace, "MOST_FILES", 2)
    with pytest.raises(InputError, match="limit of 2 files"):
        check(name)


def test_the_command():
    right, wrong = solution("sh"), solution("sh", ("p=7", "p=-2"), name="[red]b.sh")
    assert janken("check", right).stdout.startswith("day2.sh: right in part 1")
    shown = janken("check", wrong, status=1).stdout
    assert 'On the guide "C X\\n" it gives -2, and the answer is 7.' in shown
    assert "yours 4 8 3 1 5 9 -2 2 6" in " ".join(shown.split())

    names = [right, wrong, put("c.sh", "exit 1")]
    rows = [row.split()[:2] for row in janken("check", *names, status=1).stdout.splitlines()[1:4]]
    assert rows == [[right, "right"], [wrong, "wrong"], ["c.sh", "unchecked"]]
    _, second, third = janken_json("check", *names, status=1)["solutions"]
    seen = {"id": "negative-remainder", "part": 1, "guide": "C X\n", "expected": 7, "yours": -2}
    assert seen.items() <= second["faults"][0].items()
    assert (second["parts"], third["reason"]) == ([1], "it crashes (exit status 1)")
