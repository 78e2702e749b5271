import copy
import json
import os
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from janken import InputError, JankenError, Rules
from janken.arena import Game, named
from janken.bots import SUMMARIES
from janken.bots.champion.mixer import Mixer
from tests.helpers import OUTCOME, SHAPES, cycle_of, write

MOVES = random.Random(0).choices(SHAPES, weights=[3, 2, 1], k=40)
GLICO = {
    "scissors": {"beats": {"paper": 6}, "aliases": ["choki"]},
    "rock": {"beats": {"scissors": 3}},
    "paper": {"beats": {"rock": {"verb": "covers", "by": 6}}},
}


def played(game, moves=MOVES):
    for move in moves:
        game.play(move)
    return game


def stored(game):
    """Through a database that keeps JSON with its keys sorted."""
    return json.loads(json.dumps(game.to_dict(), sort_keys=True))


def test_a_throw_is_told_from_your_side():
    game = Game("rotate", rules=Rules.from_dict(GLICO))
    assert game.play("ROCK") == ("scissors", "rock", "win", 3)
    assert game.play("choki") == ("rock", "scissors", "lose", -3)
    assert game.play("rock").stake == -6
    assert (len(game.throws), game.net, game.outcomes) == (3, -6, {"win": 1, "draw": 0, "lose": 2})


@pytest.mark.parametrize("bot", SUMMARIES)
def test_the_bots_shape_does_not_depend_on_yours(bot):
    game = played(Game(bot, seed=1))
    throws = [copy.deepcopy(game).play(shape) for shape in SHAPES]
    assert len({throw.opponent for throw in throws}) == 1
    assert all(throw.outcome == OUTCOME[throw[:2]] for throw in throws)


@pytest.mark.parametrize("move", ["rok", "", None, 1])
def test_a_bad_move_changes_nothing(move):
    game = Game("random", seed=1)
    with pytest.raises(InputError):
        game.play(move)
    assert played(game).throws == played(Game("random", seed=1)).throws


@pytest.mark.parametrize("rules", ["classic", Rules.from_dict(GLICO)], ids=["classic", "glico"])
@pytest.mark.parametrize("bot", [*SUMMARIES, "rock", "shape:paper", named("Bo", "markov")])
def test_saved_after_every_throw_it_is_the_unbroken_game(bot, rules):
    moves = MOVES[:25]
    whole, game = played(Game(bot, rules=rules, seed=3), moves), Game(bot, rules=rules, seed=3)
    for move in moves:
        game = Game.from_dict(stored(game))
        game.play(move)
    assert (game.throws, game.net, game.habit()) == (whole.throws, whole.net, whole.habit())
    assert (game.bot, game.rules) == (whole.bot, whole.rules)


@pytest.mark.parametrize("bot", ["champion", "random"])
def test_a_save_foretells_nothing_of_a_game_that_was_given_no_seed(bot):
    saved, foretold = stored(Game(bot)), 0
    for _ in range(30):
        assert saved["seeded"] is False
        guess = Game.from_dict(saved).play("rock").opponent
        game = Game.from_dict(saved)
        foretold += game.play(game.rules.shapes_for(guess, "win")[0]).opponent == guess
        saved = stored(game)
    assert foretold < 27  # chance gives 10
    assert len(game.throws) == 30


def test_a_save_foretells_nothing_of_the_game_that_goes_on_in_memory():
    game = Game("random")
    twin = Game.from_dict(stored(game) | {"seeded": True})
    assert played(twin).throws != played(game).throws
    assert "seeded" not in Game("random", seed=0).to_dict()


class Moody:
    def __init__(self, rules, rng):
        self.rng, self.seen = rng, list(rules.shapes)

    def throw(self):
        return self.rng.choice(self.seen)

    def observe(self, opponent, you):
        self.seen.append(opponent)


@pytest.mark.parametrize("bot", [Moody, named("Mo", Moody)])
def test_a_game_against_the_authors_own_class_is_restored(bot):
    game = played(Game(bot, seed=1))
    again = Game.from_dict(stored(game), bot=Moody)
    assert (again.bot, played(again).throws) == (game.bot, played(game).throws)
    with pytest.raises(InputError, match="give its player as bot="):
        Game.from_dict(stored(game))
    with pytest.raises(InputError, match="was against 'markov'"):
        Game.from_dict(stored(Game("markov")), bot=Moody)


@pytest.mark.parametrize(
    ("end", "moves", "winner", "net"),
    [
        ({"first_to": 3}, "rock rock scissors", None, 6),
        # Against scissors, rock gains 3 and paper loses 6.
        ({"first_to": 3}, "paper paper rock rock rock", "you", -3),
        ({"first_to": 2}, "paper paper", "opponent", -12),
        ({"throws": 5}, "paper paper rock rock rock", "opponent", -3),
        ({"throws": 4}, "paper rock rock rock", "you", 3),
        ({"throws": 3}, "paper rock rock", None, 0),
    ],
)
def test_the_winner(end, moves, winner, net):
    game = played(Game("scissors", rules=Rules.from_dict(GLICO), **end), moves.split())
    assert (game.winner, game.net) == (winner, net)


def test_a_game_of_version_1_opens():
    saved = {"format": "janken-game", "version": 1, "bot": "beat-last", "rules": "classic"}
    game = Game.from_dict(saved | {"seed": 1, "first_to": 3, "opponent": "222", "you": "100"})
    # These are not the throws that beat-last makes. A later bot takes up a game all the same.
    assert [throw.outcome for throw in game.throws] == ["lose", "win", "win"]
    assert game.play("scissors") == ("paper", "scissors", "win", 1)
    assert game.over


@pytest.mark.parametrize(("rules", "most"), [("classic", 2200), ("cycle:101", 4200)])
def test_a_saved_game_is_small(rules, most):
    game = Game("random", rules=Rules.load(rules), seed=1)
    played(game, random.Random(1).choices(game.rules.shapes, k=1000))
    assert len(json.dumps(game.to_dict())) < most
    assert Game.from_dict(stored(game)).throws == game.throws


def test_games_share_nothing():
    def whole_game(seed):
        return played(Game("champion", seed=seed)).throws

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(whole_game, range(8))) == list(map(whole_game, range(8)))


def test_a_game_can_be_pickled():
    game = played(Game("markov", seed=1))
    assert played(pickle.loads(pickle.dumps(game))).throws == played(game).throws


JUNK = [None, True, 1.5, -1, "", "?", "\0", [], [[]], [["a", 1]], {}, {"a": 1}, 10**5000]


@pytest.mark.parametrize("key", Game("rock", throws=9, first_to=9).to_dict())
def test_a_damaged_game(key):
    saved = played(Game("markov", throws=9, first_to=9, seed=1), MOVES[:5]).to_dict()
    harmless = {"seeded": [True], "seed": [-1], "limit": [10**5000], "first_to": [10**5000]}.get(
        key, []
    )
    for junk in JUNK:
        if junk not in harmless:
            with pytest.raises(InputError):
                Game.from_dict(saved | {key: junk})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "newer janken"),
        ({"you": "0"}, "one side has more"),
        ({"you": "03"}, "'you' is missing or wrong"),
        ({"limit": 1}, "goes on after its end"),
        ({"you": "0" * 10_001, "opponent": "0" * 10_001}, "limit of 10,000 throws"),
        ({"rules": "cycle:1001"}, "limit of 301 shapes"),
        ({"rules": list(cycle_of([f"s{n}" for n in range(303)]).items())}, "limit of 301 shapes"),
        ({"rules": "rules.toml"}, "only built-in rules"),
        *(
            ({"bot": bot}, "only a built-in player's")
            for bot in ["bot.py", "kaggle:bot.py", "cmd:touch ran", ".", "openspiel:rockbot"]
        ),
    ],
)
def test_a_game_that_is_refused_runs_nothing(folder, change, message):
    write("bot.py", "open('ran', 'w')\ndef agent(): return 0")
    write("rules.toml", 'rock = ["scissors"]\npaper = ["rock"]\nscissors = ["paper"]')
    with pytest.raises(InputError, match=message):
        Game.from_dict(played(Game("rock"), MOVES[:2]).to_dict() | change)
    assert not Path("ran").exists()


def test_a_file_plays_until_it_forfeits(folder, caplog):
    bot = write(
        "bot.py", "def agent(observation):\n    print('hi')\n    return [2][observation.step]"
    )
    with Game(named("markov", bot)) as game:
        assert game.play("rock").outcome == "win"
        assert game.over and game.forfeit.reason == "IndexError at bot.py:3"
        assert game.winner == "you"
        with pytest.raises(JankenError, match="forfeited at throw 2"):
            game.play("rock")
    assert caplog.messages == ["[markov] hi"] * 2
    with pytest.raises(InputError, match="only a built-in player's"):
        Game.from_dict(game.to_dict())


def test_classes_keep_their_own_random_numbers_between_throws():
    class Dice:
        def __init__(self, rules, rng):
            pass

        def throw(self):
            return random.choice(SHAPES)

        def observe(self, opponent, you):
            pass

    alone, state = played(Game(Dice, seed=1)), random.getstate()
    one, other = Game(Dice, seed=1), Game(Dice, seed=2)
    for move in MOVES:
        one.play(move)
        other.play(move)
    assert alone.throws == one.throws != other.throws
    assert len({throw.opponent for throw in one.throws}) == 3
    assert random.getstate() == state


def test_a_game_with_an_end():
    game = played(Game("rock", throws=2), MOVES[:2])
    with pytest.raises(InputError, match="over"):
        game.play("rock")
    assert not played(Game("rock"), ["rock"] * 1001).over


def test_a_restored_game_adds_decimal_stakes_exactly():
    game = played(Game("b", rules=Rules.from_dict({"a": {"beats": {"b": 0.1}}, "b": []})), "aaa")
    assert Game.from_dict(stored(game)).net == game.net == 0.3


def test_the_champion_thinks_on_one_thread_and_puts_the_apps_back(monkeypatch):
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"]}

    game, seen, learn = Game("champion", rules="cycle:21"), [], Mixer.learn
    monkeypatch.setattr(Mixer, "learn", lambda *given: (seen.append(threads()), learn(*given)))
    with threadpool_limits(2):
        game.play("1")
        assert threads() == {2}
    assert seen and all(during == {1} for during in seen)


@pytest.mark.skipif(os.name == "nt", reason="Windows removes no folder that is in use")
def test_a_game_needs_no_working_folder(folder):
    folder.rmdir()
    assert Game("rock").play("paper").outcome == "win"
