import pytest

from janken.arena import match
from janken.arena.botfiles.reading import bot_files_in, read_bot_file
from tests.arena.hosting.seating import letters, solo, solo_in, some_seats
from tests.helpers import write

AGENT = "def agent(observation, configuration):\n    return 1\n"
CLASS = """
class Bot:
    def __init__(self, rules, rng, shape="rock", times=1): self.shapes = [shape] * times
    def throw(self): return self.shapes.pop() if self.shapes else "scissors"
    def observe(self, opponent, you): pass
"""
# Each throws paper.
FORMATS = {
    "def go():\n    global output\n    output = 'P'\ngo()": "rpscontest",
    "def go():\n    global output\n    output = 'PP'[len(input)]\ngo()": "rpscontest",
    "output = 'P'\nif __name__ == '__main__':\n    output = 'S'": "rpscontest",
    "def player(n): return 'P'\noutput = player(1)": "rpscontest",
    "def agent(obs): return 'P'\noutput = agent(input)": "rpscontest",
    "input = ''\nplayer = list('P')\noutput = player[0] + input * 0": "rpscontest",
    "class Hash:\n    def __call__(self, n): pass\noutput = 'PP'[len(input)]": "rpscontest",
    "def unused(): pass\noutput = chr(80)": "rpscontest",
    "if input == '':\n    input = 'R'\noutput = 'P'\ndef spare(x): pass": "rpscontest",
    "def player(prev_play): return 'P'\nif __name__ == '__main__':\n    output = player('')": "fcc",
    "output = ''\ndef player(prev_play):\n    global output\n    return 'P'": "fcc",
    "def player(last): return beat(0)\ndef beat(config): return 'P'": "fcc",
    "def make(): return lambda last: 'P'\nplayer = make()": "fcc",
    "def mine(prev_play): return 'P'\ndef helper(): pass": "fcc",
    AGENT + "def player(prev_play): return 'RPS'[agent(0, 0)]": "fcc",
    "def player(a, b): pass\n" + AGENT: "kaggle",
    "def player(x): return 'R'\n" + AGENT: "kaggle",
    "def player(prev_play): return 'P'\ndef act(obs): return 'RPS'.index(player(''))": "kaggle",
    "class player: pass\n" + AGENT: "kaggle",
    "class output: pass\n" + AGENT: "kaggle",
    "output = []\ndef act(o, c): return 1": "kaggle",
    "def player(n): return n\ndef act(o, c): return player(1)": "kaggle",
    "def output(): pass\n" + AGENT: "kaggle",
    "output = 'R'\n" + AGENT: "kaggle",
    "output = []\ndef agent(): return 1": "kaggle",
    "def player(observation, configuration): return 1": "kaggle",
    "def player(o): return 1 + 0 * o.step": "kaggle",
    "def make(): return lambda obs, conf: 1\nact = make()": "kaggle",
    "class A:\n    def step(self, obs, conf): return 1\nact = A().step": "kaggle",
    "from sibling import my_bot": "kaggle",
    "from sibling import *": "kaggle",
    "import functools\ndef f(o, c, n): return n\nbot = functools.partial(f, n=1)": "kaggle",
    "class A:\n    def __call__(self, obs, conf): return 1\nplayer = A()": "kaggle",
}


@pytest.mark.parametrize("source", FORMATS)
def test_the_format_is_told(folder, source):
    assert read_bot_file(write("bot.py", source)).format == FORMATS[source]


def test_each_of_those_plays(folder):
    write("sibling.py", "def my_bot(observation, configuration): return 1")
    with some_seats() as seats:
        thrown = {source: solo_in(seats, write("bot.py", source)).letters for source in FORMATS}
    assert thrown == dict.fromkeys(FORMATS, "PPP")


@pytest.mark.parametrize(
    ("source", "prefixes"),
    [
        ("def player(prev_play): return 'S'\n" + AGENT, {"kaggle": "P", "fcc": "S"}),
        ("output = 'S' if input == '' else 'R'\n" + AGENT, {"kaggle": "P", "rpscontest": "S"}),
        ("output = 'R'\ndef player(last): return 'S'", {"rpscontest": "R", "fcc": "S"}),
    ],
)
def test_a_file_that_fits_two_formats_needs_a_prefix(folder, source, prefixes):
    write("bot.py", source)
    with pytest.raises(ValueError, match=" or ".join(f"{name}:bot.py" for name in prefixes)):
        read_bot_file("bot.py")
    assert {name: letters(read_bot_file("bot.py", name), 1) for name in prefixes} == prefixes


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("from random import choice", "no known format"),
        ("class Model: pass", "no known format"),
        ("def score(a, b, c): pass", "no known format"),
        ("if __name__ == '__main__':\n    output = 'R'", "no known format"),
        (CLASS.replace("observe", "obsrve"), "'Bot' has no observe: is 'obsrve' a slip for it"),
        (CLASS.replace("observe", "update") + "def tool(n): pass", "'Bot' has no observe"),
        (CLASS.replace("throw", "trow"), "'Bot' has no throw: is 'trow' a slip for it"),
        ("def quincy(prev_play): pass\ndef kris(prev): pass", "bot.py:quincy or bot.py:kris"),
    ],
)
def test_what_cannot_play_is_refused(folder, source, message):
    with pytest.raises(ValueError, match=message):
        read_bot_file(write("bot.py", source))


def test_a_class_in_memory_is_told_of_its_misspelled_method():
    names = {}
    exec(CLASS.replace("observe", "Observe"), names)
    with pytest.raises(ValueError, match="'Bot' has no observe: is 'Observe' a slip for it"):
        match(names["Bot"], "rock")


def test_arguments(folder):
    write("bot.py", CLASS)
    assert letters("bot.py:Bot('paper', times=2)") == "PPS"
    write(
        "a:b.py", "def agent(obs, conf, sign=0): return sign\ndef player(prev, to='R'): return to"
    )
    assert (letters("a:b.py:agent(sign=2)", 1), letters("a:b.py:player(to='P')", 1)) == ("S", "P")
    write(
        "c.py", "class A:\n    def __init__(s, n): s.n = n\n    def __call__(s, o, c): return s.n"
    )
    assert letters("c.py:A(1)", 1) == "P"
    assert "unexpected keyword argument 'order'" in solo("bot.py:Bot(order=3)").failure.detail


@pytest.mark.parametrize(
    "call", ["(open('x', 'w'))", "(a=b)", "(a=1", "(a=1)(2)", "(*[1])", "(**{})", "(a=1, a=2)"]
)
def test_arguments_are_literals_alone(folder, call):
    with pytest.raises(ValueError, match="must be literals"):
        read_bot_file(write("bot.py", CLASS) + ":Bot" + call)
    assert not (folder / "x").exists()


def test_the_bot_files_in_a_folder(folder):
    for name in ("b.py", "a.ipynb", "C.PY", "s.tar.gz", "__init__.py", "._b.py", "notes.txt"):
        write(name, "")
    (folder / "inner.py").mkdir()
    bots, others = bot_files_in(".")
    assert bots == ["C.PY", "a.ipynb", "b.py", "s.tar.gz"]
    assert list(others) == ["__init__.py", "inner.py", "notes.txt"]
