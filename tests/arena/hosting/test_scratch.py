"""What a bot writes reaches neither the user's files, nor another seat, nor its next match."""

import errno
import os
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from janken import JankenError
from janken.arena import Game, match, rate, tournament
from janken.arena.hosting import mirror, scratch
from janken.arena.hosting.launching import Program
from tests.arena.files import agent, tree
from tests.arena.hosting.seating import letters, python2, solo, solo_in, some_seats
from tests.helpers import janken, janken_json, write

COUNTER = """
    import json
    def agent(obs):
        n = 0 if obs.step == 0 else json.load(open("n.json"))
        with open("n.json", "w") as file:
            json.dump(n + 1, file)
        return 1 if n == obs.step else 2
    """
KEEPS_ITS_SHAPE = "echo {} > s.txt; sleep 0.05; while read line; do cat s.txt; done"
IMPORTS = "import mmap, os, shutil, sqlite3, subprocess, sys, tempfile\nfrom pathlib import Path\n"


@pytest.fixture
def project(folder, monkeypatch):
    """The working folder, with `data` beside it."""
    files = ["project/m.txt", "project/deep/er/m.txt", "project/.hidden/m.txt", "data/m.txt"]
    tree(folder, dict.fromkeys([*files, "far/m.txt"], "1"))
    monkeypatch.chdir("project")
    if sys.platform != "win32":
        os.symlink("../far", "linked")
        os.symlink(folder / "far/m.txt", "linked.txt")
    return folder


@pytest.fixture(params=["Linux", "macOS", "Windows"])
def any_system(request, monkeypatch):
    """The others have no fork server, and so no trap, and Windows has hard links to files."""
    if request.param != "Linux":
        monkeypatch.delattr(os, "fork", raising=False)
    if request.param == "Windows":
        monkeypatch.setattr(mirror, "HARD_LINKS", True)
        monkeypatch.setattr(scratch, "HARD_LINKS", True)


def contents(top):
    paths = (path for path in Path(top).rglob("*") if "__pycache__" not in path.parts)
    return {
        p: p.is_file() and (p.read_bytes(), p.stat().st_mtime_ns, p.stat().st_mode) for p in paths
    }


def twice(bot, top):
    """Its throws in two matches in a row, which must leave all under `top` as it was."""
    before = contents(top)
    with some_seats() as seats:
        played = [solo_in(seats, bot) for _ in range(2)]
    assert [one.failure and (one.failure.reason, one.failure.detail) for one in played] == [
        None
    ] * 2
    assert contents(top) == before
    return [one.letters for one in played]


@pytest.mark.slow
def test_a_bot_that_counts_in_a_file_scores_the_same_on_any_workers(folder):
    done = janken(
        "rate", write("solo.py", COUNTER), "rock", "--seed=1", "--throws=200", "--workers=2"
    )
    assert "return: 200.0" in done.stdout
    assert done.stderr.count("thrown away") == 1
    assert "'n.json'" in done.stderr and "--no-scratch" in done.stderr
    assert os.listdir() == ["solo.py"]


def test_two_programs_keep_their_own_files(folder, any_system, caplog):
    paper, rock = (write(f"{s}.sh", KEEPS_ITS_SHAPE.format(s)) for s in ("paper", "rock"))
    assert match(f"cmd:sh {paper}", f"cmd:sh {rock}", throws=10).wins == (10, 0)
    assert sorted(os.listdir()) == [paper, rock]
    assert len(caplog.messages) == 1


@pytest.mark.parametrize(
    "path",
    [
        "'m.txt'",
        "'deep/er/m.txt'",
        "'.hidden/m.txt'",
        "'../data/m.txt'",
        "'linked/m.txt'",
        "'linked.txt'",
        "Path('m.txt').resolve()",
        "Path('../data').resolve() / 'm.txt'",
        "Path(__file__).resolve().parent / 'm.txt'",
        "Path(__file__).parent.parent / 'data/m.txt'",
        "os.path.join(os.getcwd(), 'm.txt')",
    ],
)
def test_no_path_leads_to_an_original(project, any_system, path):
    bot = f"""
        import os
        from pathlib import Path
        def player(prev_play):
            old = open({path}).read()
            open({path}, "w").write(str((int(old) + 1) % 3))
            return "RPS"[int(old)]
        """
    assert twice(write("bot.py", bot), project) == ["PSR", "PSR"]


@pytest.mark.parametrize(
    "change",
    [
        "open('m.txt', 'a').write('2')",
        "open('m.txt', 'r+').write('2')",
        "os.write(os.open('m.txt', os.O_WRONLY), b'2')",
        "os.truncate('m.txt', 0)",
        "mmap.mmap(os.open('m.txt', os.O_RDWR), 0)[:] = b'2'",
        "import numpy; numpy.array([2]).tofile('m.txt')",
        "Path('new').write_text('2'); os.replace('new', 'm.txt')",
        "os.rename('m.txt', 'old'); Path('old').write_text('2'); os.rename('old', 'm.txt')",
        "shutil.copy('bot.py', 'm.txt')",
        "shutil.rmtree('deep'); Path('m.txt').unlink(); Path('m.txt').mkdir(); os.rmdir('m.txt')",
        "os.makedirs('../data/new/er'); os.chmod('deep/er/m.txt', 0o400); os.remove('m.txt')",
        "Path('deep/er/m.txt').touch(); os.chdir('deep'); os.remove('../m.txt'); os.chdir('..')",
        "os.system('echo 2 > m.txt')",
        """subprocess.run([sys.executable, '-c', 'open("m.txt", "w")'])""",
    ],
)
def test_no_way_of_writing_reaches_an_original(project, any_system, change):
    holds_1 = "Path('m.txt').exists() and Path('m.txt').read_bytes() == b'1'"
    source = f"{IMPORTS}before = {holds_1}\n{change}\nafter = {holds_1}\n"
    assert (
        twice(write("bot.py", source + agent("int(before and not after)")), project) == ["PPP"] * 2
    )


def test_a_database_is_kept_apart(project, any_system):
    with closing(sqlite3.connect("seen.db")) as database:
        database.execute("create table seen (n)")
    bot = """
        import sqlite3
        database = sqlite3.connect("seen.db", isolation_level=None)
        def agent():
            return database.execute("insert into seen values (0)").lastrowid % 3
        """
    assert twice(write("bot.py", bot), project) == ["PSR", "PSR"]


@pytest.mark.parametrize(
    "path", ["m.txt", "../data/m.txt", '"$PWD/m.txt"', '"$(dirname "$0")/m.txt"', "linked/m.txt"]
)
def test_a_program_reaches_no_original(project, any_system, path):
    script = write(
        "bot.sh", f"while read _; do echo RPS | cut -c $(cat {path}); echo 2 > {path}; done"
    )
    assert twice(Program(("sh", os.path.abspath(script)), os.getcwd()), project) == ["RPP", "RPP"]


def test_a_script_that_is_run_as_a_command_counts_afresh(project, any_system):
    script = """
        import sys
        for _ in sys.stdin:
            n = int(open("m.txt").read())
            open("m.txt", "w").write(str((n + 1) % 3))
            print("RPS"[n])
        """
    program = Program((sys.executable, write("count.py", script)), os.getcwd())
    assert twice(program, project) == ["PSR", "PSR"]


def test_a_program_is_told_of_no_original(project, any_system):
    script = 'echo 2 > "$0"; echo 2 > ../data/m.txt; yes paper'
    program = Program(("sh", "-c", script, os.path.abspath("m.txt")), os.getcwd())
    assert twice(program, project) == ["PPP"] * 2


def test_a_helper_that_follows_links_writes_beside_itself(project, any_system):
    write("deep/keep.sh", 'cd "$(dirname "$(readlink -f "$0")")"; ls n || touch n; ls | wc -l')
    script = write("bot.sh", "[ $(sh deep/keep.sh) = 3 ] && yes paper")
    assert twice(Program(("sh", script), os.getcwd()), project) == ["PPP"] * 2


def test_a_module_that_a_bot_wrote_is_forgotten(folder, any_system, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    source = "open('made.py', 'w').write('SIGN = {}')\nimport made\n" + agent("made.SIGN")
    with some_seats() as seats:
        played = [solo_in(seats, write(f"bot{n}.py", source.format(n))) for n in (1, 2)]
    assert [one.letters for one in played] == ["PPP", "SSS"]


def test_a_disk_without_links_gets_copies(project, monkeypatch):
    def refuse(*paths):
        raise OSError(errno.EOPNOTSUPP, "not supported")

    monkeypatch.setattr(mirror, "_link", refuse)
    signs = "int(open('deep/er/m.txt').read()) + int(open('../data/m.txt').read())"
    assert twice(write("bot.py", "open('notes', 'w')\n" + agent(signs)), project) == ["SSS"] * 2


def test_python_2_reaches_no_original(project, any_system):
    write("old.py", "output = 'RPS'[int(open('m.txt').read())]\nopen('m.txt', 'w').write('2')")
    assert letters("old.py", python2=python2()) == "PSS"
    assert Path("m.txt").read_text() == "1"


@pytest.mark.slow
@pytest.mark.parametrize("bot", ["bot.py", "cmd:sh bot.sh"])
def test_a_file_of_100_mb_is_rewritten(folder, any_system, bot):
    with open("model", "wb") as model:
        model.truncate(10**8)
    source = "import os\nwhole = os.path.getsize('model') == 10**8\nopen('model', 'w').close()\n"
    write("bot.py", source + agent("int(whole)"))
    write("bot.sh", "[ -s model ] && : > model && yes paper")
    assert rate(bot, ["rock"], throws=5, repeat=3, workers=1).return_ == 5
    assert os.path.getsize("model") == 10**8


@pytest.mark.parametrize("writes", ["", "open('notes', 'w').close()"])
def test_a_large_model_is_read_and_never_copied(project, any_system, writes):
    with open("model", "wb") as model:
        model.truncate(10**9)
    same = f"os.stat('model').st_ino == {os.stat('model').st_ino}"
    source = f"import os\n{writes}\n" + agent(f"int(open('../data/m.txt').read()) * ({same})")
    assert letters(write("bot.py", source)) == "PPP"


def test_a_bot_that_writes_no_file_of_the_users_plays_where_it_is(project, any_system, caplog):
    write("brain.py", "SIGN = 1")
    source = f"{IMPORTS.replace(' sqlite3,', '')}import brain\n"
    source += "open(os.devnull, 'w'); tempfile.mkstemp(); os.makedirs('deep', exist_ok=True)\n"
    write("bot.py", source + agent(f"brain.SIGN * (os.getcwd() == {os.getcwd()!r})"))
    assert (match("bot.py", "rock", throws=3).wins, caplog.messages) == ((3, 0), [])


def test_a_late_first_write_changes_no_throw(folder, any_system):
    bot = """
        import random
        seen = []
        def agent(obs):
            print(obs.step)
            seen.append(obs.get("lastOpponentAction", 0))
            if obs.step == {}: open("notes", "w")
            return (sum(seen) + random.randrange(3)) % 3
        """
    games = []
    for step in (-1, 12):
        with Game(write("bot.py", bot.format(step)), seed=1, throws=20) as game:
            games.append([game.play(shape) for shape in "rpps" * 5])
    assert games[0] == games[1]
    assert solo("bot.py", 20).printed.split() == [*map(str, range(20))]


def test_a_write_on_the_way_out_is_thrown_away_too(folder, caplog):
    write("bot.py", "import atexit\natexit.register(open, 'saved', 'w')\n" + agent(1))
    assert match("bot.py", "rock", throws=3).wins == (3, 0)
    assert os.listdir() == ["bot.py"] and "'saved'" in caplog.text


def test_a_bot_finds_the_files_beside_it_and_those_in_the_working_folder(folder, any_system):
    source = agent("int(open('one.txt').read()) + int(open('data/two').read())")
    tree(".", {"bots/bot.py": source, "bots/one.txt": "1", "data/two": "1"})
    assert letters("bots/bot.py") == "SSS"


def test_a_failure_names_the_users_own_files(project):
    write("brain.py", "open('notes', 'w')\n1 / 0")
    assert (
        f'"{project}/project/brain.py"'
        in solo(write("a.py", "import brain\n" + agent(1))).failure.traceback
    )


def test_a_full_path_into_the_working_folder_forfeits(project, any_system):
    failure = solo(write("bot.py", f"open({os.path.abspath('m.txt')!r}, 'w')\n" + agent(1))).failure
    assert failure.reason == "wrote to 'm.txt' by its full path"
    assert "--no-scratch" in failure.detail
    assert Path("m.txt").read_text() == "1"


def test_a_full_path_elsewhere_is_the_authors_business(project, any_system):
    source = (
        f"import tempfile\ntempfile.mkstemp(dir=tempfile.mkdtemp(dir={str(project / 'far')!r}))\n"
    )
    assert letters(write("bot.py", source + agent(1))) == "PPP"
    assert len([*project.glob("far/*/*")]) == 1


@pytest.mark.parametrize("bot", ["open('{}', 'w')\n" + agent(1), "#!/bin/sh\n: > {}; yes paper"])
@pytest.mark.parametrize("written", ["new.txt", "old.txt", "/dev/null"])
def test_what_a_hand_in_writes_is_said_to_be_thrown_away(folder, caplog, bot, written):
    name = "run" if bot.startswith("#!") else "main.py"
    tree("class/ada", {name: bot.format(written), "old.txt": "1"})
    assert match("ada", "rock", hand_ins="class", throws=3).wins == (3, 0)
    assert (f"'ada' wrote '{written}'" in caplog.text) == written.endswith(".txt")


@pytest.mark.parametrize("path", ["weights.csv", "../data/weights.csv"])
@pytest.mark.parametrize("is_a_trace", [False, True])
@pytest.mark.parametrize("writes", ["", "open('notes', 'w')"])
def test_a_trace_never_replaces_a_file_that_a_bot_reads(project, path, is_a_trace, writes):
    match("rock", "paper", throws=3, trace=path) if is_a_trace else write(path, "1,2,3")
    bot = write("w.py", f"{writes}\nopen({path!r})\n" + agent(1))
    before = Path(path).read_text()
    with pytest.raises(JankenError, match="choose another name"):
        match(bot, "rock", trace=path)
    assert Path(path).read_text() == before


def test_a_folder_too_large_to_copy_is_refused_where_nothing_can_guard_it(project, monkeypatch):
    monkeypatch.setattr(scratch, "MOST_COPIED", 2)
    assert match("cmd:yes paper", "rock", throws=3).wins == (3, 0)
    monkeypatch.delattr(os, "fork")
    with pytest.raises(JankenError, match="use a smaller folder, or --no-scratch"):
        match("cmd:yes paper", "rock", throws=3)


@pytest.mark.slow
def test_a_linux_that_sets_no_trap_is_as_safe(project):
    """A process can have only one, so a bot that runs janken has none to set."""
    write("inner.py", COUNTER), write("inner.sh", KEEPS_ITS_SHAPE.format("rock"))
    inner = "match('inner.py', 'cmd:sh inner.sh', throws=5).wins == (5, 0)"
    source = f"import os\nfrom janken.arena import match\nwon = {inner}\n"
    write("outer.py", source + agent("int(won and not os.path.exists('n.json'))"))
    assert letters("outer.py", python=sys.executable) == "PPP"


@pytest.mark.slow
def test_without_scratch_a_bot_keeps_what_it_learns_one_match_at_a_time(folder):
    source = "import time\nn = int(open('n').read())\ntime.sleep(0.1)\n"
    source += "open('n', 'w').write(str(n + 1))\n"
    write("bot.py", source + agent(1)), write("n", "0")
    flags = ["--throws=3", "--repeat=4", "--workers=2", "--no-scratch"]
    assert janken_json("rate", "bot.py", "rock", *flags)["return"] == 3
    assert Path("n").read_text() == "4"


def test_no_mirror_is_left_behind(project, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", tree(project / "temporary", {"kept": ""}))
    result = tournament([write("solo.py", COUNTER), "solo.py"], throws=5, repeat=2, workers=2)
    assert (result.forfeits, os.listdir(tempfile.tempdir)) == ((), ["kept"])
