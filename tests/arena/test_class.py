"""A class's hand-ins, their resubmissions, and the replay of a forfeit."""

import csv
import json
import re
import shlex
import shutil
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from janken import JankenError
from janken.arena import check_bots, match, tournament
from tests.arena.files import FREECODECAMP, agent, archive, notebook, tree
from tests.helpers import janken, janken_json, write

ONCE = {"throws": 4, "repeat": 1, "seed": 1, "workers": 1}
PAPER_PROGRAM = "#!/bin/sh\nwhile read -r last; do cat sign.txt; done\n"
# It fails at a throw that depends on its seed.
FLAKY = "import random\n" + agent("1 // (observation.step == 0 or random.randrange(9))")
NATIVE = """
    class Bot:
        def __init__(self, rules, rng): pass
        def throw(self): return "scissors"
        def observe(self, opponent, you): pass
    """


def rows_of(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def played(log):
    lines = map(json.loads, Path(log).read_text().splitlines())
    return [line for line in lines if "players" in line]


@pytest.mark.slow
def test_a_class_of_twelve(folder):
    files = {f"fcc/{name}": text for name, text in FREECODECAMP.items()}
    files |= {"kaggle.py": agent(0), "native.py": NATIVE, "old.py": "output = 'PR'[1 / 2]"}
    files |= {"shell/bot.sh": PAPER_PROGRAM, "shell/sign.txt": "paper\n"}
    files |= {"crash.py": agent("1 // (2 - observation.step)"), "typo.py": "def agent(:"}
    files |= {"timeout.py": "import time\n" + agent("time.sleep(99)")}
    tree("class", files)
    Path("class/empty").mkdir()
    archive({"bot/main.py": agent(2)}, "class/zipped.zip")
    notebook(f"%%writefile submission.py\n{agent(1)}", name="class/=Zoé.ipynb")
    arguments = ["tournament", "--class=class", "--throws=4", "--repeat=1", "--timeout=1"]
    arguments += ["--log=class/log.jsonl", "--csv=class/marks.csv", "--workers=2"]
    janken(*arguments)
    first = played("class/log.jsonl")
    assert len(first) == 8 * 7 / 2

    write("class/late.py", agent(0))
    write("class/kaggle.py", agent(1))
    before = Path("class/log.jsonl").read_bytes()
    assert "--redo" in janken(*arguments, status=1).stderr
    assert Path("class/log.jsonl").read_bytes() == before
    shown = janken(*arguments, "--redo").stdout
    assert Path("class/log.jsonl.1").read_bytes() == before
    kept = [line for line in first if "kaggle" not in line["players"]]
    now = played("class/log.jsonl")
    assert now[: len(kept)] == kept
    assert len(now) == 9 * 8 / 2
    assert all({"kaggle", "late"} & set(line["players"]) for line in now[len(kept) :])

    rows = {row["name"]: row for row in rows_of("class/marks.csv")}
    assert len(rows) == 12
    # Paper: it beats late and crash, draws with four other papers, and loses to two scissors.
    assert list(rows["kaggle"].items()) == [
        *{"place": "5", "name": "kaggle", "mean": "-0.125", "low": "-4.0", "high": "4.0"}.items(),
        *{"won": "2", "drawn": "4", "lost": "2", "forfeits": "0", "problem": ""}.items(),
    ]
    assert "'=Zoé" in rows
    assert rows["crash"]["forfeits"] == "8" and "ZeroDivisionError" in rows["crash"]["problem"]
    reasons = {"empty": "it is empty", "timeout": "timeout after 1 s", "typo": "line 1"}
    for name, reason in reasons.items():
        assert rows[name]["place"] == "" and reason in rows[name]["problem"]
        assert re.search(f"(?m)^ *- +{name} .*could not play", shown)
        assert re.search(f"Left out class.{name}.*{reason}", shown)
    assert re.search(r"fcc +RPS\.py", shown)


def test_a_hand_in_sees_no_classmate(folder, monkeypatch):
    user = "import statistics\ndef player(prev_play): return statistics.mode('PPR')"
    spy = "import importlib.util, os\nassert os.listdir() == ['spy.py']\n"
    spy += "assert not importlib.util.find_spec('ada')\n" + agent(1)
    tree(".", {"statistics.py": user, "ada.py": user, "spy.py": spy})
    monkeypatch.setattr("sys.path", [*sys.path, str(folder)])
    result = tournament(["rock"], hand_ins=".", **ONCE)
    assert result.table["rock"] == {"ada": -4, "spy": -4, "statistics": -4}


@pytest.mark.slow
def test_janken_itself_imports_no_hand_in(folder):
    tree(".", dict.fromkeys(["statistics.py", "random.py"], agent(0)))
    arguments = ["tournament", "--class=.", "--throws=1", "--repeat=1"]
    assert janken_json(*arguments, env={})["table"]["random"] == {"statistics": 0}


def test_each_has_a_folder_of_its_own(folder):
    bot = "open('state.txt', 'x')\n" + agent(1)
    result = tournament(hand_ins=tree("class", {"a.py": bot, "b/bot.py": bot}), **ONCE)
    assert (result.forfeits, result.left_out) == ((), ())
    assert not list(folder.rglob("state.txt"))


def test_a_subfolder_plays_as_its_archive_would(folder):
    files = {"main.py": "import random, lib.dice\n" + agent("random.randrange(lib.dice.SIDES)")}
    files["lib/dice.py"] = "SIDES = int(open('/kaggle_simulations/agent/sides').read())"
    files["sides"] = "3"
    tree("class/ada", files)
    options = ONCE | {"hand_ins": "class", "throws": 100}
    unpacked = tournament(["markov"], log="log", **options)
    shutil.rmtree("class/ada")
    archive(files, "class/ada.tar.gz")
    assert unpacked == tournament(["markov"], **options)
    assert unpacked == tournament(["markov"], log="log", **options)
    assert not unpacked.forfeits


def test_what_pupils_hand_in(folder):
    lines = "#!/usr/bin/env python3\nimport sys\n"
    lines += "def main():\n    for _ in sys.stdin: print('P')\nmain()"
    files = {"lines.py": lines, "marked.py": f"#!/usr/bin/env python3\n{agent(1)}"}
    files |= {"renamed.txt": agent(1), "essay.txt": "My bot is good.", "UPPER.PY": agent(1)}
    files |= {"two/a.py": agent(0), "two/b.py": agent(1), "launched/run.sh": PAPER_PROGRAM}
    files |= {"launched/sign.txt": "P\n", "launched/other.sh": "#!/bin/sh", ".DS_Store": ""}
    files |= {"bo_LATE_102_2042_main.py": "import tools\n" + agent(1), "bo_102_2043_tools.py": ""}
    files |= {"book/data.txt": ""}
    tree("class", files)
    notepad = "#!/bin/sh\r\nwhile read -r last; do echo P; done\r\n"
    Path("class/windows").write_bytes(notepad.encode("utf-8-sig"))
    Path("class/cut.zip").write_bytes(b"PK\x03\x04")
    notebook(f"%%writefile bot.py\n{agent(1)}", name="class/book/work.ipynb")
    notebook(agent(1), name="class/cells.ipynb")
    checkups = {one.player: one for one in check_bots(hand_ins="class", throws=2)}
    assert {name: (one.format, one.file) for name, one in checkups.items() if one.survives} == {
        "bo_102": ("kaggle", "main.py"),
        "book": ("kaggle", "bot.py"),
        "launched": ("cmd", "run.sh"),
        "lines": ("cmd", "lines.py"),
        "marked": ("kaggle", "marked.py"),
        "renamed": ("kaggle", "renamed.txt"),
        "UPPER": ("kaggle", "UPPER.PY"),
        "windows": ("cmd", "windows"),
    }
    problems = {"cells": "%%writefile", "cut": "damaged", "essay": "only 'essay.txt'"}
    problems["two"] = "a.py and b.py could each be the bot"
    assert len(checkups) == 12
    assert all(problem in checkups[name].problem for name, problem in problems.items())


@pytest.mark.parametrize("command", ["tournament", "rate", "bots"])
def test_whatever_a_folder_leaves_out_is_named(folder, command):
    tree("bots", {"a.py": agent(0), "ada/bot.py": agent(1), "bo.js": "", "typo.py": "def f(:"})
    arguments = [command, "rock", "bots", "--throws=1"]
    arguments += [] if command == "bots" else ["--repeat=1", "--log=bots/log"]
    shown, left_out = janken(*arguments).stdout, janken_json(*arguments)["left_out"]
    names = ["ada", "bo.js"] if command == "bots" else ["typo.py", "ada", "bo.js"]
    assert [Path(one["path"]) for one in left_out] == [Path("bots", name) for name in names]
    assert all(f"{one['path']}: {one['reason']}" in shown for one in left_out)


def test_no_output_overwrites_a_hand_in(folder):
    tree(
        "class",
        {"ada.py": agent(0), "bo/main.py": agent(1), "bo/moves.csv": "1", "cy.py": agent(2)},
    )
    with pytest.raises(JankenError, match="choose another name"):
        tournament(hand_ins="class", csv="class/ada.py", **ONCE)
    with pytest.raises(JankenError, match="a player's file"):
        tournament(hand_ins="class", csv="class/bo/moves.csv", **ONCE)
    with pytest.raises(JankenError, match="a player's file"):
        match("ada", "bo", hand_ins="class", trace="class/ada.py")


def test_redo_plays_only_the_changed_matches_and_numbers_its_backups(folder):
    counted = []
    players = [write("a.py", agent(0)), "random", "markov"]
    options = ONCE | {"log": "log", "redo": True, "progress": lambda done, _: counted.append(done)}
    for action in (0, 0, 1, 2):
        write("a.py", agent(action))
        assert tournament(players, **options) == tournament(players, **ONCE)
    assert counted == [1, 2, 3, 2, 3, 2, 3]
    assert sorted(path.name for path in folder.iterdir()) == ["a.py", "log", "log.1", "log.2"]
    write("a.py", agent(0))
    with pytest.raises(JankenError, match="--throws 4"):
        tournament(players, **options | {"throws": 5})
    assert not Path("log.3").exists()


def test_redo_needs_a_log():
    assert "--log" in janken("tournament", "rock", "paper", "--redo", status=2).stderr
    with pytest.raises(JankenError, match="needs a log"):
        tournament(["rock", "paper"], redo=True)


@pytest.mark.parametrize(("logs", "version"), [("arena/released", 1), ("frozen/logs", 2)])
def test_redo_keeps_an_older_logs_version(folder, logs, version):
    shutil.copytree(Path(__file__).parents[1] / logs, folder, dirs_exist_ok=True)
    write("dice.py", agent(1))
    players, options = ["dice.py", "fcc_bot.py", "random"], {"throws": 40, "repeat": 2, "seed": 7}
    fresh = tournament(players, workers=1, **options)
    others = [line for line in played("files.jsonl") if "dice.py" not in line["players"]]
    for redo in (True, False):
        assert tournament(players, log="files.jsonl", redo=redo, workers=1, **options) == fresh
    assert played("files.jsonl")[:-4] == others
    assert json.loads(Path("files.jsonl").read_text().splitlines()[0])["version"] == version


def test_a_repetition_is_counted_as_the_log_counts(folder):
    tournament(["random", "markov"], log="log", **ONCE | {"throws": 200, "repeat": 3})
    for line in played("log"):
        again = match(*line["players"], throws=200, seed=1, repetition=line["repetition"])
        assert list(again.wins) == line["wins"]
    with pytest.raises(JankenError, match="repetition must be"):
        match("rock", "paper", repetition=-1)


@pytest.mark.parametrize(
    "run",
    [
        "tournament --class 'the class' random",
        "tournament --class dashed random",
        "tournament flaky.py flaky.py --scratch --timeout 30",
        "rate markov flaky.py",
        "rate markov random --baseline flaky.py",
    ],
)
def test_a_forfeit_gives_the_command_that_replays_it(folder, run):
    tree(".", dict.fromkeys(["flaky.py", "the class/ada's $(bot).py", "dashed/-bo.py"], FLAKY))
    done = janken(*shlex.split(run), "--throws=6", "--repeat=8", "--seed=3", "--workers=1")
    pattern = r"(at throw \d+: .*)\n.*To replay it: janken (.*)"
    found = re.findall(pattern, done.stdout + done.stderr)
    assert found
    for failure, command in found:
        _, *arguments = shlex.split(command)
        assert failure in janken("match", "--trace=trace.csv", *arguments).stdout


def test_a_name_that_is_not_in_the_class(folder):
    tree("class", {"ada.py": agent(0), "bo.py": "def agent(:"})
    said = janken("match", "--class=class", "adda", "bo", status=1).stderr
    assert "no hand-in 'adda'; did you mean 'ada'" in said and "bo.py, line 1" in said


@pytest.mark.parametrize(
    "second", ["ann_LATE_11_600_submission-1.py", "ann_11_600_submission.py", "ann_11_600_b.zip"]
)
def test_a_resubmission_beside_the_first_try_is_not_passed_over(folder, second):
    tree("class", {"ann_11_500_submission.py": agent(0), "bo.py": agent(0), "cy.py": agent(0)})
    with ZipFile("b.zip", "w") as packed:
        packed.writestr("submission.py", agent(1))
    data = Path("b.zip").read_bytes() if second.endswith(".zip") else agent(1).encode()
    Path("class", second).write_bytes(data)
    (left_out,) = tournament(hand_ins="class", throws=3, repeat=1, workers=1).left_out
    assert "keep only one" in left_out.reason


def test_a_year_is_no_id_of_a_file(folder):
    tree("class", {"hw_2_2026_ann.py": agent(0), "hw_2_2026_ben.py": agent(1)})
    result = tournament(hand_ins="class", throws=3, repeat=1, workers=1)
    assert result.table["hw_2_2026_ben"]["hw_2_2026_ann"] == 3


@pytest.mark.parametrize(
    "path",
    [
        'Path("/kaggle_simulations") / "agent" / "n"',
        "os.path.join('/kaggle_simulations', 'agent/n')",
    ],
)
def test_kaggles_folder_may_be_written_in_pieces(folder, path):
    source = "import os\nfrom pathlib import Path\n" + agent(f"int(open({path}).read())")
    tree("bot", {"main.py": source, "n": "1"})
    assert match("bot/main.py", "rock", throws=3).wins == (3, 0)
