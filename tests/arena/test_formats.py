import json
import shlex
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from janken import JankenError
from janken.arena import match, rate
from tests.helpers import EXAMPLES, write

BOTS = EXAMPLES / "bots"
PAPER = {
    "janken": """
        class Base:
            def observe(self, opponent, you): pass
        class Bot(Base):
            def __init__(self, rules, rng): pass
            def throw(self): return "✋"  # déjà vu
        output = "R"
        """,
    "rpscontest": "def player(last): return 'R'\nif input or True:\n    output = 'P'\n",
    "fcc": "def player(prev_play):\n    output = 'P'\n    return output\ndef other(): return 0\n",
    "kaggle": "player = dict()\ndef helper(): return 0\ndef last(observation): return 1\n",
}


@pytest.mark.parametrize(
    ("player", "format_", "wins"),
    [
        (BOTS / "kaggle_bot.py", "kaggle", 99),
        (BOTS / "rpscontest_bot.py", "rpscontest", 100),
        (BOTS / "fcc_bot.py", "fcc", 100),
        (f"cmd:{shlex.quote(str(BOTS / 'echo.sh'))}", "cmd", 0),
    ],
)
def test_the_examples_against_rock(player, format_, wins):
    result = match(player, "rock", throws=100)
    assert (result.formats[0], result.wins, result.forfeits) == (format_, (wins, 0), ())


def test_the_janken_example_plays_other_rules():
    result = match(BOTS / "sore_loser.py", "spock", rules="rpsls", throws=100)
    assert result.wins[1] <= 1
    assert not result.forfeits


@pytest.mark.parametrize("format_", PAPER)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_format_is_told_from_the_content(folder, format_, encoding):
    path = Path(write("my bot.py", PAPER[format_]))
    path.write_bytes(path.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    result = match("my bot.py", "rock", throws=5)
    assert (result.formats[0], result.wins) == (format_, (5, 0))


def test_a_stated_format_and_a_named_member(folder):
    write("two.py", PAPER["rpscontest"] + "def quincy(prev_play): return 'S'\n")
    assert match("fcc:two.py", "scissors", throws=5).wins == (5, 0)
    assert match("two.py:quincy", "paper", throws=5).wins == (5, 0)


def test_what_a_kaggle_agent_sees(folder):
    agent = """
        from kaggle_environments.envs.rps.utils import get_score
        import json
        def agent(obs, conf):
            assert obs["step"] == obs.step and hasattr(obs, "lastOpponentAction") == (obs.step > 0)
            assert [get_score(1, 0), get_score(0, 1), get_score(2, 2)] == [1, -1, 0]
            with open("seen", "a") as file:
                print(json.dumps(obs | conf), file=file)
        """
    result = match(write("agent.py", agent), "scissors", throws=3, scratch=False)
    assert result.wins == (3, 0)  # None is rock
    last = json.loads(Path("seen").read_text().splitlines()[-1])
    expected = {"step": 2, "reward": 2, "lastOpponentAction": 2, "remainingOverageTime": 60}
    expected |= {"signs": 3, "episodeSteps": 4, "actTimeout": 1, "tieRewardThreshold": 20}
    assert {key: last[key] for key in expected} == expected


def test_rpscontest_gets_python_2_and_keeps_its_output(folder):
    script = """
        if not input:
            assert range(2) + map(abs, [-2]) + filter(None, [0, 3]) == list(xrange(4))
            assert zip("a", "b")[0] == ("a", "b") and reduce(cmp, [1, 2]) == -1
            output = "P"
        """
    assert match(write("old.py", script), "rock", throws=5).wins == (5, 0)


def test_each_match_starts_afresh_with_the_bots_own_modules(folder):
    write("memory.py", "calls = []")
    bot = """
        from memory import calls
        def player(prev_play, seen=[]):
            seen.append(1)
            calls.append(1)
            return "P" if len(seen) == len(calls) == 1 else "R"
        """
    rating = rate(write("bot.py", bot), ["rock"], throws=5, repeat=3, workers=1)
    assert (rating.low, rating.high) == (1, 1)


def test_what_a_program_sees(folder):
    program = """
        import json, os, sys
        lines = []
        for line in sys.stdin:
            lines.append(line)
            print(" Spock\\r")
        rules = json.load(open(os.environ["JANKEN_RULES"]))
        json.dump([sys.argv[1:], lines, list(rules), dict(os.environ)], open("seen", "w"))
        """
    command = f"cmd:{shlex.quote(sys.executable)} {write('bot.py', program)} 'a b' $HOME"
    assert match(command, "rock", rules="rpsls", throws=3, scratch=False).wins == (3, 0)
    arguments, lines, shapes, environment = json.loads(Path("seen").read_text())
    assert (arguments, lines) == (["a b", "$HOME"], ["\n", "rock\n", "rock\n"])
    assert json.loads(environment["JANKEN_SHAPES"]) == shapes
    assert (shapes[-1], environment["JANKEN_THROWS"]) == ("spock", "3")
    assert environment["JANKEN_SEED"].isdigit()
    assert not Path(environment["JANKEN_RULES"]).exists()


def test_a_file_that_a_bot_leaves_open_is_written(folder):
    bot = "notes = open('notes', 'w')\ndef agent(observation): notes.write(str(observation.step))"
    match(write("bot.py", bot), "rock", throws=3, scratch=False)
    assert Path("notes").read_text() == "012"


@pytest.mark.slow
def test_a_program_that_never_reads():
    assert match("cmd:yes paper", "rock", throws=30_000).wins == (30_000, 0)


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("pyspiel"), reason="needs the extra openspiel")
def test_openspiel():
    first, second = (rate("paper", ["openspiel"], throws=50, repeat=1, seed=1) for _ in range(2))
    assert first == second
    assert (len(first.opponents), first.forfeits) == (43, ())
    assert first.opponents["openspiel:rockbot"] == 50
    with pytest.raises(JankenError, match="did you mean 'greenberg'"):
        match("openspiel:greenburg", "rock")


@pytest.mark.parametrize(
    ("player", "source", "message"),
    [
        ("gone.py", "", "gone.py: no such file"),
        ("markv", "", "did you mean 'markov'"),
        ("bot.py", "x = 1", "no known format"),
        ("bot.py", "", "no known format"),
        ("bot.py", "def agent():\n    print 'hi'", "line 2: this is Python 2"),
        ("bot.py", "def agent(:", "line 1: this does not compile"),
        ("bot.py:Bto", PAPER["janken"], "defines no 'Bto'"),
        ("bot.py", PAPER["janken"] + "class Too(Bot): ...\n        class Or(Bot): ...", "name one"),
        ("fcc:bot.py", PAPER["janken"], "needs a function called player"),
        ("cmd:./gone", "", "no such program"),
        ("cmd:./bot.py", "", "not executable"),
        ("cmd:'open", "", "quotation"),
        (dict, "", "a class with throw and observe"),
    ],
    ids=lambda value: str(value)[:15],
)
def test_a_bad_player_is_refused(folder, player, source, message):
    write("bot.py", source)
    with pytest.raises(ValueError, match=message):
        match(player, "rock")


def test_foreign_formats_play_only_the_classic_rules():
    with pytest.raises(JankenError, match="only the classic rules"):
        match(BOTS / "fcc_bot.py", "rock", rules="rpsls")


def test_a_shape_with_a_players_name(folder):
    rules = write("r.toml", 'paste = []\ncopy = ["paste"]')
    assert match("shape:copy", "paste", rules=rules, throws=5).wins == (5, 0)
