"""The games that the generated modules are tried on, and the calls that hold them to `Rules`."""

import random
from itertools import combinations

from janken import Rules
from janken.rules import OUTCOMES
from tests.helpers import AWKWARD, EXAMPLES, cycle_of

# Shapes whose types take the name of an export, or of something that a module's inside might use.
CLASHING = ["shape", "shape!", "SHAPES", "WINS", "map", "set", "array", "protocol", "iterable"]

GAMES = {
    "five": Rules.load("rpsls"),
    "awkward": Rules.from_dict(cycle_of(AWKWARD, verb='""" \\ */ $x {0}')),
    "clashing": Rules.from_dict(cycle_of(CLASHING)),
    "glico": Rules.load(EXAMPLES / "janken.toml"),
    "level": Rules.from_dict({"a": {"draws": ["b"]}, "b": []}),
    "halves": Rules.from_dict({"a": {"beats": {"b": 0.5}}, "b": []}),
}

_WORDS = [
    *AWKWARD,
    *CLASHING,
    *("Straße", "ΟΔΥΣΣΕΥΣ", "I", "\u0131", "İz", "café", "ﬁre", "グー", "7", "why"),
    *("✊🏽", "✂\ufe0f", "🧙\u200d♂\ufe0f", "\U0001faf7", "1\ufe0f\u20e3", "🔥 fire"),
]


def random_game(seed):
    """Up to six shapes with odd names, aliases and verbs, uneven stakes, and some draws."""
    rng = random.Random(seed)
    size, words = rng.randint(2, 6), rng.sample(_WORDS, 12)
    table = {name: {"aliases": [words.pop()], "beats": {}} for name in words[:size]}
    for pair in combinations(table, 2):
        winner, loser = rng.sample(pair, 2)
        if rng.random() < 0.8:
            stake = rng.choice([1, 1, 3, 0.1, 1e-7, 2.5e9])
            table[winner]["beats"][loser] = {"verb": rng.choice(_WORDS), "by": stake}
    return Rules.from_dict({"$unlisted": "draw", **table})


def calls(rules, seed=0):
    """Each function's name, some arguments for it, and what `Rules` answers to them."""
    rng = random.Random(seed)
    moves = [text for shape in rules.shapes for text in (shape, *rules.aliases(shape))]
    asked = [(f, [a, b]) for f in ("who_wins", "why", "stake") for a in moves for b in moves]
    asked += [("shapes_for", [move, outcome]) for move in moves for outcome in OUTCOMES]
    asked += [("winners", [rng.choices(moves, k=size % 7)]) for size in range(40)]
    for move in moves:
        loose = [move, move.upper(), move.lower(), move.casefold(), f"\u3000{move}\ufe0e\n"]
        asked += [("parse", [text]) for text in (*loose, f"{move}🏿\ufe0f", f"{move}?", move[1:])]
    for function, arguments in asked:
        try:
            answer = getattr(rules, function)(*arguments)
        except ValueError:
            answer = "unknown"
        yield function, arguments, answer


# A function, arguments that it must refuse at run time, and the start of its message.
MISTAKES = [
    ("parse", ["rok"], "unknown shape .rok."),
    ("why", ["rock", "rok"], "unknown shape .rok."),
    ("stake", ["constructor", "rock"], "unknown shape .constructor."),
    ("shapes_for", ["rok", "win"], "unknown shape .rok."),
    ("shapes_for", ["rock", "tie"], "unknown outcome .tie."),
    ("winners", [["rock", "paper", "rok"]], r"move 3 \(position 2\): unknown shape .rok."),
]
