"""Notebooks and archives."""

from pathlib import Path
from textwrap import dedent

import pytest

from janken import hand_ins
from janken.arena import match, tournament
from janken.arena.botfiles.reading import read_bot_file
from tests.arena.files import FREECODECAMP, agent, archive, notebook, tree
from tests.arena.hosting.seating import letters, solo
from tests.helpers import janken, janken_json, write

AGENT = "def agent(observation):\n    return 1"


def test_a_notebook_plays_what_it_last_wrote_and_runs_nothing_else(folder):
    notebook(
        "!pip install kaggle-environments\nopen('ran', 'w')",
        "%%writefile submission.py\ndef agent(): return 0",
        "%%writefile /kaggle/working/signs.py\nPAPER = 1",
        "\n%%writefile submission.py\n\nfrom signs import PAPER",
        "%%writefile -a submission.py\ndef agent(obs):\n    return PAPER // (2 - obs.step) or 1",
    )
    played = solo("book.ipynb")
    assert (played.letters, played.failure.reason) == ("PP", "ZeroDivisionError at submission.py:4")
    assert "return PAPER // (2 - obs.step)" in played.failure.traceback
    assert [path.name for path in folder.iterdir()] == ["book.ipynb"]


def test_a_notebook_of_several_bots_needs_one_named(folder):
    notebook(f"%%writefile paper.py\n{AGENT}", "%%writefile 'my rock.py'\ndef agent(): return 0")
    with pytest.raises(ValueError, match=r"as in book\.ipynb:paper\.py; .* and my rock\.py"):
        read_bot_file("book.ipynb")
    assert (letters("book.ipynb:paper.py"), letters("book.ipynb:my rock.py:agent")) == (
        "PPP",
        "RRR",
    )
    notebook("%%writefile helper.py\nN = 1", f"%%writefile mine.py\nimport helper\n{AGENT}")
    assert letters("book.ipynb") == "PPP"


def test_a_cell_that_was_saved_as_a_file_keeps_its_lines(folder):
    write("cell.py", f"%%writefile submission.py\n{AGENT} // (1 - observation.step)")
    assert solo("cell.py").failure.reason == "ZeroDivisionError at cell.py:3"


@pytest.mark.parametrize("name", ["submission.tar.gz", "a.tar", "a.zip"])
@pytest.mark.parametrize("inside", ["", "./", "agent/"])
def test_an_archive_plays_afresh_with_its_files(folder, name, inside):
    main = """
import os
from lib.signs import read
assert not os.path.exists("state") and open("state", "w")
def agent(obs): return int(open("/kaggle_simulations/agent/sign.txt").read()) * read()
"""
    signs = "def read(): return int(open('/kaggle_simulations/agent/sign.txt').read())"
    files = {"main.py": main, "other.py": "", "lib/signs.py": signs, "sign.txt": "1", "._x": "\0"}
    archive({inside + path: text for path, text in files.items()}, name)
    assert letters(name) == letters(name) == "PPP"
    assert [path.name for path in folder.iterdir()] == [name]


def test_a_changed_model_is_a_changed_player(folder):
    options = {"throws": 1, "repeat": 1, "workers": 1, "log": "log"}
    tournament([archive({"main.py": AGENT, "model": "a"}), "rock"], **options)
    with pytest.raises(ValueError, match="has changed"):
        tournament([archive({"main.py": AGENT, "model": "b"}), "rock"], **options)


@pytest.mark.parametrize(
    ("files", "name", "message"),
    [
        ({"../out.py": ""}, "a.tar.gz", "outside its folder"),
        ({"a/../../out.py": ""}, "a.zip", "outside its folder"),
        ({"..\\out.py": ""}, "a.zip", "outside its folder"),
        ({"/out.py": ""}, "a.tar.gz", "outside its folder"),
        ({"C:out.py": ""}, "a.tar.gz", "outside its folder"),
        ({"link": Path(".."), "link/out.py": ""}, "a.tar.gz", "is a link"),
        ({"a" * 300: ""}, "a.tar.gz", "too long a name"),
        ({"a": "", "a/b": ""}, "a.tar.gz", "both a file and a folder"),
        ({"a": "0" * 600, "b": "0" * 600}, "a.zip", "unpack to at most"),
        ({"a": "0" * 100_000}, "a.tar.gz", "unpack to at most"),
        (dict.fromkeys("abcdef", ""), "a.tar.gz", "at most 5 files"),
    ],
)
def test_a_bad_archive_is_refused(folder, monkeypatch, files, name, message):
    monkeypatch.setattr(hand_ins, "LARGEST_UNPACKED", 1000)
    monkeypatch.setattr(hand_ins, "MOST_FILES", 5)
    with pytest.raises(ValueError, match=f"^{name}: .*{message}"):
        read_bot_file(archive({"main.py": AGENT} | files, name))


@pytest.mark.parametrize("name", ["a.tar.gz", "a.zip", "book.ipynb"])
def test_a_cut_download_is_refused(folder, name):
    archive({"main.py": AGENT}, name) if name[0] == "a" else notebook(AGENT)
    Path(name).write_bytes(Path(name).read_bytes()[:-30])
    with pytest.raises(ValueError, match="damaged"):
        read_bot_file(name)


def test_nothing_to_play(folder):
    with pytest.raises(ValueError, match=r"%%writefile submission\.py"):
        read_bot_file(notebook(AGENT))
    with pytest.raises(ValueError, match=r"main\.py"):
        read_bot_file(archive({"model.txt": ""}))
    with pytest.raises(ValueError, match="not a notebook"):
        read_bot_file(write("list.ipynb", "[]"))


CLASS = """
class Bot:
    def __init__(self, rules, rng): pass
    def throw(self): return "paper"
    def observe(self, opponent, you): pass
"""
MOCK = """
from bot import agent
class Referee:
    def __init__(self, agent): self.lastOpponentAction = 0
mock = Referee(agent)
"""
HELPER = "def beat(shape): return (shape + 1) % 3"


@pytest.mark.parametrize(
    ("files", "entry"),
    [
        ({"sparring.py": AGENT, "out/submission.py": AGENT, "out/other.py": AGENT}, 1),
        ({"sparring.py": AGENT, "out/main.py": AGENT}, 1),
        ({"submission.py": AGENT, "old/main.py": AGENT}, 0),
        ({"submission.py": AGENT, "main.py": "from submission import agent"}, 1),
        ({"agent.py": f"import lib.main\n{AGENT}", "lib/main.py": HELPER}, 0),
        ({"mine.py": "import tools\ndef act(o): return 1", "tools.py": AGENT}, 0),
        ({"bot.py": CLASS, "main.py": "from bot import Bot\nprint(Bot)"}, 0),
        ({"bot.py": CLASS, "main.py": "import bot\nprint(bot.Bot)"}, 0),
        ({"bot.py": AGENT, "test_bot.py": "import bot\ndef test_it(): pass"}, 0),
        ({"bot.py": AGENT, "run.py": "from bot import agent\nwon = len([agent])"}, 0),
        ({"bot.py": AGENT, "fight.py": "import bot\ndef fight(a, b): pass\nfight(bot, bot)"}, 0),
        ({"bot.py": AGENT, "mock.py": MOCK}, 0),
        ({"bot.py": AGENT, "vendor/tool/main.py": HELPER}, 0),
        ({"bot.py": AGENT, "env/pyvenv.cfg": "", "env/main.py": AGENT, ".old/main.py": AGENT}, 0),
        ({"bot.py": AGENT, "unused.py": HELPER}, 0),
        ({"notes.py": "x = 1", "src/bot.py": AGENT}, 1),
        (FREECODECAMP, 0),
    ],
)
def test_which_file_is_the_bot(folder, files, entry):
    assert read_bot_file(archive(files)).entry == list(files)[entry]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a/submission.py": AGENT, "b/submission.py": AGENT, "c.py": AGENT}, "name one"),
        ({"bot.py": "import tools\ndef agent(:", "tools.py": HELPER}, "bot.py, line 2"),
        ({"main.py": "import tools\nx = 1", "tools.py": HELPER}, "name one"),
        (FREECODECAMP | {"RPS.py": "def player(:"}, "RPS.py, line 1"),
    ],
)
def test_a_helper_never_plays_for_a_bot_that_cannot(folder, files, message):
    with pytest.raises(ValueError, match=message):
        read_bot_file(archive(files))


@pytest.mark.parametrize("command", ["match", "tournament", "rate", "bots", "play"])
def test_the_output_names_the_file_that_plays(folder, command):
    names = {"sparring.py": 0, "out/submission.py": 1, "out/other.py": 2}
    book = notebook(*(f"%%writefile {name}\n{agent(action)}" for name, action in names.items()))
    arguments = [command, book, "--throws=3", *([] if command in ("bots", "play") else ["rock"])]
    arguments += ["--repeat=1"] if command in ("tournament", "rate") else []
    assert "out/submission.py" in janken(*arguments).stdout
    if command != "play":
        assert "out/submission.py" in str(janken_json(*arguments))


@pytest.mark.parametrize("scratch", [False, True])
@pytest.mark.parametrize("reader", ["main.py", "loader.py"])
def test_an_unpacked_submission_plays_as_its_archive(folder, reader, scratch):
    loader = """
        import glob
        signs = [int(open(p).read()) for p in glob.glob("/kaggle_simulations/agent/experts/*")]
        """
    files = {"main.py": "from loader import signs\n", "experts/paper.txt": "1"}
    files[reader] = dedent(loader)
    files["main.py"] += agent("signs[0] if signs else 2")
    for player in (archive(files), tree("unpacked", files) + "/main.py"):
        assert match(player, "rock", throws=5, scratch=scratch).wins == (5, 0)


def test_kaggles_folder_in_a_comment_moves_no_bot(folder):
    write("sign.txt", "1")
    source = '# open("/kaggle_simulations/agent/sign.txt")\n' + agent(
        "int(open('sign.txt').read())"
    )
    assert letters(tree("bot", {"main.py": source}) + "/main.py") == "PPP"


@pytest.mark.parametrize(
    ("files", "bots"),
    [
        (FREECODECAMP, ["RPS.py"]),
        ({"bot.py": AGENT, "evaluate.py": "from bot import agent\nwon = len([agent])"}, ["bot.py"]),
        (
            {
                "all.py": "def first(obs): return 0\ndef last(obs): return 1",
                "other.py": "from all import first",
            },
            ["all.py", "other.py"],
        ),
    ],
)
def test_a_file_that_only_imports_a_bot_is_no_second_entrant(folder, files, bots):
    result = tournament([tree("project", files), "rock"], throws=2, repeat=1, workers=1)
    assert sorted(Path(name).name for name in result.table) == [*bots, "rock"]
    assert {Path(one.path).name for one in result.left_out} == files.keys() - bots
    assert not Path("played").exists()
