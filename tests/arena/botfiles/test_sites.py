"""What Kaggle and freeCodeCamp allow their bots."""

from functools import partial

import pytest

from janken.arena import match
from tests.arena.hosting.seating import letters, solo
from tests.helpers import write


def test_what_an_agent_may_import_and_copy(folder):
    agent = """
        import copy, pickle
        from kaggle_environments import evaluate, make, utils
        from kaggle_environments.envs.rps.utils import get_score
        from kaggle_environments.utils import structify
        def agent(obs, conf):
            assert [get_score(3, 0), get_score(4, 0), get_score(0, 2)] == [1, -1, 1]
            assert pickle.loads(pickle.dumps(conf)).signs == structify({"a": {"b": 3}}).a.b
            return copy.deepcopy(obs).step
        """
    assert letters(write("agent.py", agent)) == "RPS"


def test_an_agent_that_needs_the_real_package_is_told(folder):
    write("agent.py", "import kaggle_environments as k\ndef agent(obs): k.make('rps')")
    assert "needs the package kaggle-environments" in solo("agent.py").failure.detail


def test_the_real_package_is_loaded_only_when_it_is_used(folder):
    (folder / "kaggle_environments").mkdir()
    write("kaggle_environments/__init__.py", "print('loaded')\ndef make(): return 2")
    write("kaggle_environments/helpers.py", "sign = 1")
    agent = """
        from kaggle_environments import helpers, make
        def agent(obs):
            print(obs.step)
            return make() if obs.step else helpers.sign
        """
    played = solo(write("agent.py", agent))
    assert (played.letters, played.printed.split()) == ("PSS", ["0", "1", "loaded", "2"])


@pytest.mark.parametrize("scratch", [False, True])
def test_a_library_comes_before_a_bot_of_its_name(folder, monkeypatch, scratch):
    monkeypatch.syspath_prepend(folder)  # as under `python -m janken`
    write("numpy.py", "from numpy import linalg\ndef agent(obs): return int(linalg.norm([1]))")
    write("bisect.py", "import heapq\noutput = heapq.nsmallest(1, 'SP')[0]")
    write("heapq.py", "output = 'R'")
    assert letters("numpy.py", scratch=scratch) == letters("bisect.py", scratch=scratch) == "PPP"


def test_a_freecodecamp_player_may_open_with_nothing(folder):
    assert letters(write("echo.py", "def player(prev_play): return prev_play and 'P'")) == "RPP"
    played = solo(write("mute.py", "def player(prev_play): return ''"), 20)
    assert (played.letters, played.failure.reason) == ("R" * 10, "illegal throw '' at mute.py:1")


def agent(observation, configuration, sign=1):
    return sign if observation.step < configuration.episodeSteps - 2 else 2


class Agent:
    def __call__(self, obs, conf):
        return agent(obs, conf)


@pytest.mark.parametrize(
    ("function", "format_"),
    [
        (agent, "kaggle"),
        (partial(agent, sign=1), "kaggle"),
        (Agent(), "kaggle"),
        (lambda o, c: 1 if o.step < 4 else 2, "kaggle"),
        (lambda o: 1 if o["reward"] < 4 else 2, "kaggle"),
        (lambda prev_play, left=[*"PPPPS"]: left.pop(0), "fcc"),
    ],
)
def test_a_function_plays(function, format_):
    result = match(function, "rock", throws=5)
    assert (result.wins, result.formats[0], result.forfeits) == ((4, 1), format_, ())


def test_a_function_that_makes_a_player_still_does():
    class Paper:
        def throw(self):
            return "paper"

        def observe(self, opponent, you):
            pass

    assert match(lambda r, g: Paper(), "rock", throws=5).wins == (5, 0)


@pytest.mark.parametrize(
    ("line", "reason", "points"),
    [
        ("import numpy; int(numpy.array([1, 2]))", "TypeError", True),
        ("import numpy; numpy.int", "AttributeError", True),
        ("1 + None", "TypeError", False),
        ("import numpy; 1 / 0", "ZeroDivisionError", False),
    ],
)
def test_an_error_that_age_may_explain_points_to_another_python(folder, line, reason, points):
    failure = solo(write("old.py", f"def agent(obs):\n    {line}")).failure
    assert (failure.reason, "--python" in failure.detail) == (f"{reason} at old.py:2", points)
