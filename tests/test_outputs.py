"""Every output flag of every command, against the same targets."""

import csv
import os
import shutil
import subprocess
import threading
from pathlib import Path

import pytest

from janken import InputError
from janken.arena import match, named, tournament
from janken.cli.parser import build
from tests.helpers import EXAMPLES, JANKEN, janken, write

pytest.importorskip("matplotlib", reason="needs the extra plot")

FEW = "--throws 3 --seed 1 --rules army.csv"
MANY = f"{FEW} --repeat 2 --workers 1"
# Each command ends in its output flag. Beside it stand a suffix, and how its output begins.
COMMANDS = {
    "balance army.csv --out": (".csv", b"\xef\xbb\xbfyou \\ opponent,Pikes"),
    "rules army.csv --plot": (".png", b"\x89PNG"),
    "check --class class --guide guide.txt --csv": (".csv", b"\xef\xbb\xbfname,part1"),
    f"match random random {FEW} --trace": (".csv", b"throw,first"),
    f"match random random {FEW} --plot": (".png", b"\x89PNG"),
    f"tournament random rotate {MANY} --csv": (".csv", b"\xef\xbb\xbfplace,name"),
    f"tournament random rotate {MANY} --plot": (".png", b"\x89PNG"),
    f"rate random rotate {MANY} --plot": (".png", b"\x89PNG"),
}
SOMEONES_WORK = [
    b"name,part1,part2,feedback,my own marks\nada,right,right,,10\n",
    b"place,name\n1,ada\n",
    b"import janken\n\ndef agent(): return 0\n",
    b'{"janken": "log", "version": 2}\n',
    b"\xef\xbb\xbfyou \\ opponent,rock,paper\nrock,0,-1\npaper,1,0\n",
    (EXAMPLES / "army.csv").read_bytes(),
    b"%PDF-1.4\n1 0 obj\n<< /Title (On janken) >>\nendobj\n",
    b"\x89PNG\r\n\x1a\n" + b"janken" * 20,
    b"\n",
]
each_command = pytest.mark.parametrize("command", COMMANDS)


@pytest.fixture(autouse=True)
def _inputs(folder):
    for name in ("army.csv", "guide.txt"):
        shutil.copy(EXAMPLES / name, name)
    os.mkdir("class")
    write("class/ada.txt", "I forgot.")


def run(command, target, *, is_refused=False):
    status = int(is_refused or command.startswith("check"))
    done = janken(*command.split(), target, status=status)
    assert ("error: " in done.stderr) == is_refused, done.stderr
    return done


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def assert_refused(command, target, said="delete it, or choose another name"):
    before = files()
    done = run(command, target, is_refused=True)
    assert f"{target}: " in done.stderr and said in done.stderr
    assert not done.stdout  # no work was done
    assert files() == before


def test_every_output_flag_is_tried():
    tried = {(command.split()[0], command.split()[-1]) for command in COMMANDS}
    usages = {name: parser.format_usage() for name, parser in build()[1].items()}
    flags = ("--out", "--csv", "--trace", "--plot")
    assert tried == {(name, f) for name in usages for f in flags if f"[{f} " in usages[name]}


@each_command
def test_someones_work_is_never_replaced(command):
    target = Path("work" + COMMANDS[command][0])
    for work in SOMEONES_WORK:
        target.write_bytes(work)
        assert_refused(command, target)


@each_command
def test_an_input_is_never_replaced_under_any_name(command):
    source = "guide.txt" if command.startswith("check") else "army.csv"
    for name, link in (("hard", os.link), ("soft", os.symlink)):
        link(source, target := name + COMMANDS[command][0])
        assert_refused(command, target, "would overwrite")


@each_command
def test_a_place_that_cannot_be_written_is_refused_before_the_work(command):
    suffix = COMMANDS[command][0]
    os.mkdir(f"folder{suffix}")
    assert_refused(command, f"folder{suffix}", "this is a folder")
    assert_refused(command, f"gone/new{suffix}", "no such folder")


@each_command
def test_an_empty_file_and_its_own_output_are_replaced_through_a_link(command):
    suffix, start = COMMANDS[command]
    real, link = Path(f"real{suffix}"), Path(f"link{suffix}")
    real.touch(0o600)
    link.symlink_to(real)
    before = set(files())
    for target in (link, real):
        run(command, target)
        assert real.read_bytes().startswith(start)
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o600
    assert set(files()) == before


@each_command
def test_a_pipe_is_written(command):
    os.mkfifo("pipe")
    got = []
    reader = threading.Thread(target=lambda: got.append(Path("pipe").read_bytes()), daemon=True)
    reader.start()
    run(command, "pipe")
    reader.join(60)
    assert got[0].startswith(COMMANDS[command][1])


@each_command
def test_a_failed_write_leaves_the_old_file_whole(command, monkeypatch):
    run(command, target := "out" + COMMANDS[command][0])
    before = files()

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert "no space left" in run(command, target, is_refused=True).stderr
    assert files() == before


@pytest.mark.slow
def test_a_limit_on_the_size_of_files_leaves_the_old_file_whole():
    janken("balance", "army.csv", "--out", "out.csv")
    before = files()
    limited = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh", *JANKEN, "balance", "army.csv"]
    done = subprocess.run([*limited, "--out", "out.csv"], capture_output=True, text=True)
    assert done.returncode == 1 and "out.csv: file too large" in done.stderr
    assert files() == before


@pytest.mark.slow
def test_standard_output_is_added_to_where_it_is_a_file():
    with open(write("notes.txt", "my notes\n"), "a") as notes:
        command = [*JANKEN, "match", "rock", "paper", "--throws", "1", "--trace", "/dev/stdout"]
        subprocess.run(command, stdout=notes, check=True)
    lines = Path("notes.txt").read_text().splitlines()
    assert lines[:3] == ["my notes", "throw,first,second,winner,net", "1,rock,paper,second,-1"]
    assert lines[3:]


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".svg", ".pdf", ".jpg"])
def test_a_plot_is_known_by_its_own_metadata(suffix):
    from matplotlib.figure import Figure

    for _ in range(2):
        run("rules classic --plot", f"plot{suffix}")
    figure = Figure()
    figure.suptitle("janken")
    figure.savefig(thesis := Path(f"thesis{suffix}"))
    assert_refused("rules classic --plot", thesis)
    theirs = thesis.read_bytes()
    middle = len(theirs) // 2
    thesis.write_bytes(theirs[:middle] + Path(f"plot{suffix}").read_bytes() + theirs[middle:])
    assert_refused("rules classic --plot", thesis)


def test_a_table_with_a_designers_additions_is_not_replaced():
    janken("balance", "army.csv", "--out", "out.csv")
    table = Path("out.csv").read_bytes()
    for edited in (table + b"ask Ann\n", table.replace(b",1\n", b",=B3\n"), table[3:]):
        Path("out.csv").write_bytes(edited)
        assert_refused("balance army.csv --out", "out.csv")
    Path("out.csv").write_bytes(table)
    assert_refused("balance out.csv --out", "out.csv", "the rule file")


@pytest.mark.parametrize(
    ("command", "target"),
    [
        ("check --class class --guide guide.csv --csv", "guide.csv"),
        ("tournament rock paper --class class --csv", "class/cy.csv"),
        ("tournament rock paper --class class --csv", "class/empty.csv"),
        ("check --class class --csv", "class/empty.csv"),
        ("match w.py rock --trace", "weights.csv"),
        ("match rock paper --trace", "run.jsonl"),
        ("tournament rock paper --log run.jsonl --csv", "run.jsonl"),
        ("balance army.csv --out", "w.py"),
        ("rules army.svg --plot", "army.svg"),
    ],
)
def test_a_slip_in_a_name_costs_nothing(command, target):
    shutil.copy("guide.txt", "guide.csv")
    shutil.copy("army.csv", "army.svg")
    write("class/cy.csv", "rock,paper\n")
    write("class/empty.csv", "")
    write("weights.csv", "1\n")
    write("w.py", "def agent(obs): return int(open('weights.csv').read())")
    tournament(["rock", "paper"], throws=1, repeat=1, workers=1, log="run.jsonl")
    assert_refused(command, target, "choose another name")


def test_the_library_refuses_the_same():
    with pytest.raises(InputError, match=r"guide\.txt: this file is no trace"):
        match("rock", "paper", trace="guide.txt")


def test_no_control_character_from_a_name_reaches_a_csv():
    name = "a\x1b[2J\r\n\tb\u202e"
    write(f"class/{name}.txt", "no program")
    run("check --class class --csv", "marks.csv")
    run("tournament rock paper --throws 1 --repeat 1 --workers 1 --class class --csv", "rows.csv")
    tournament([named("=1+1", "rock"), "paper"], throws=1, repeat=1, workers=1, csv="named.csv")
    for path, shown in (("marks.csv", "[2J"), ("rows.csv", "[2J"), ("named.csv", "'=1+1")):
        with open(path, encoding="utf-8-sig", newline="") as file:
            cells = [cell for row in csv.reader(file) for cell in row]
        assert any(shown in cell for cell in cells)
        assert all(cell.isprintable() for cell in cells)
