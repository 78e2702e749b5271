"""Games. Each request brings its saved game, and each answer takes it back."""

import hashlib
import json
import threading
from collections import OrderedDict
from itertools import accumulate

from janken import InputError
from janken.arena import Game, Throw
from janken.bots import SUMMARIES
from janken.web.limits import MOST_SHAPES, MOST_THROWS, Fields, field, rules_in

GAMES_KEPT = 64


class Games:
    """Keeps the latest games alive, each under its saved form, to spare their replay.

    A request takes its game out, so no two ever share one: the second would replay it.
    """

    def __init__(self) -> None:
        self._alive: OrderedDict[bytes, Game] = OrderedDict()
        self._lock = threading.Lock()

    def start(self, fields: Fields) -> Fields:
        bot = field({"bot": "champion"} | fields, "bot", str)
        if bot not in SUMMARIES:
            raise InputError(f"the bot must be a built-in player: {', '.join(SUMMARIES)}")
        seed = None if fields.get("seed") is None else field(fields, "seed", int)
        return self._whole(Game(bot, rules=rules_in(fields), seed=seed))

    def resume(self, fields: Fields) -> Fields:
        return self._whole(self._take(fields))

    def throw(self, fields: Fields) -> Fields:
        move = field(fields, "move", str)
        game = self._take(fields)
        try:
            if len(game.throws) >= MOST_THROWS:
                raise InputError(f"a game ends at {MOST_THROWS:,} throws, so start a new one")
            throw = game.play(move)
        except InputError:  # which changed nothing
            self._put_back(game)
            raise
        return {"throw": _described(game, throw, game.net)} | self._standing(game)

    def _whole(self, game: Game) -> Fields:
        rules, throws = game.rules, game.throws
        leads = accumulate(throw.stake for throw in throws)
        return {
            "bot": game.bot,
            "shapes": [{"name": name, "aliases": rules.aliases(name)} for name in rules.shapes],
            "throws": [_described(game, *each) for each in zip(throws, leads, strict=True)],
        } | self._standing(game)

    def _standing(self, game: Game) -> Fields:
        """The last use of the game in a request, since it goes back to be kept."""
        score, habit = dict([*game.outcomes.items(), ("lead", game.net)]), game.habit()
        return {"score": score, "habit": habit and str(habit), "game": self._put_back(game)}

    def _take(self, fields: Fields) -> Game:
        saved = field(fields, "game", dict)
        with self._lock:
            game = self._alive.pop(_key(saved), None)
        return game or Game.from_dict(saved, most_throws=MOST_THROWS, most_shapes=MOST_SHAPES)

    def _put_back(self, game: Game) -> Fields:
        saved = game.to_dict()
        with self._lock:
            self._alive[_key(saved)] = game
            if len(self._alive) > GAMES_KEPT:
                self._alive.popitem(last=False)
        return saved


def _key(saved: Fields) -> bytes:
    return hashlib.sha256(json.dumps(saved).encode()).digest()


def _described(game: Game, throw: Throw, lead: float) -> Fields:
    return {
        "opponent": throw.opponent,
        "you": throw.you,
        "outcome": throw.outcome,
        "stake": throw.stake,
        "why": game.rules.why(throw.opponent, throw.you),
        "lead": lead,
    }
