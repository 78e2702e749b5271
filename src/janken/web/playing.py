"""Games. Each request brings its saved game, and each answer takes it back."""

import asyncio
import hashlib
import json
import secrets
from fractions import Fraction
from itertools import accumulate
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool

from janken import InputError
from janken.arena import Game, Throw
from janken.bots import SUMMARIES
from janken.web.limits import MOST_SHAPES, MOST_THROWS, Fields, T, field, optional, rules_in
from janken.web.workers import Workers

GAMES_KEPT = 64
# A game whose throws are saved in more characters than this is worth a process to replay it.
_LONG_GAME = 200


def _put(latest: dict[bytes, T], key: bytes, thing: T) -> None:
    """Add a thing, and drop the oldest once there are too many."""
    latest[key] = thing
    if len(latest) > GAMES_KEPT:
        del latest[next(iter(latest))]


class Games:
    """Keeps the latest games alive, each under its saved form, to spare their replay.

    Requests that bring the same game take turns, and a throw that is sent again gets the answer
    that it got before. So a page that reloads during a long replay does not start another.
    """

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._alive: dict[bytes, Game] = {}
        self._answers: dict[bytes, Fields] = {}
        self._turns: WeakValueDictionary[bytes, asyncio.Lock] = WeakValueDictionary()

    async def start(self, fields: Fields) -> Fields:
        game = await run_in_threadpool(_new_game, fields)
        return self._keep(game, await run_in_threadpool(_whole, game))

    async def resume(self, fields: Fields) -> Fields:
        saved = field(fields, "game", dict)
        key = _key(saved)
        async with self._turn(key):
            game = await self._take(key, saved)
            return self._keep(game, await run_in_threadpool(_whole, game))

    async def throw(self, fields: Fields) -> Fields:
        move, saved = field(fields, "move", str), field(fields, "game", dict)
        key, request = _key(saved), _key([saved, move])
        async with self._turn(key):
            if answer := self._answers.get(request):
                return answer
            game = await self._take(key, saved)
            try:
                answer = await run_in_threadpool(_throw, game, move)
            except InputError:  # which changed nothing
                _put(self._alive, key, game)
                raise
            _put(self._answers, request, answer)
            return self._keep(game, answer)

    def _turn(self, key: bytes) -> asyncio.Lock:
        return self._turns.setdefault(key, asyncio.Lock())

    async def _take(self, key: bytes, saved: Fields) -> Game:
        if game := self._alive.pop(key, None):
            return game
        if len(str(saved.get("you"))) > _LONG_GAME:
            return await self._workers.replay(_replayed, saved)
        return await run_in_threadpool(_replayed, saved)

    def _keep(self, game: Game, answer: Fields) -> Fields:
        _put(self._alive, _key(answer["game"]), game)
        return answer


def _key(data: object) -> bytes:
    return hashlib.sha256(json.dumps(data).encode()).digest()


def _new_game(fields: Fields) -> Game:
    bot = field({"bot": "champion"} | fields, "bot", str)
    if bot not in SUMMARIES:
        raise InputError(f"the bot must be a built-in player: {', '.join(SUMMARIES)}")
    # Always with a seed, so that a request which is sent again gets the same answer.
    seed = optional(fields, "seed", int)
    return Game(bot, rules=rules_in(fields), seed=secrets.randbits(32) if seed is None else seed)


def _replayed(saved: Fields) -> Game:
    game = Game.from_dict(saved, most_throws=MOST_THROWS, most_shapes=MOST_SHAPES)
    game.habit()  # whose first call goes through all the throws too
    return game


def _throw(game: Game, move: str) -> Fields:
    if len(game.throws) >= MOST_THROWS:
        raise InputError(f"a game ends at {MOST_THROWS:,} throws, so start a new one")
    throw = game.play(move)
    return {"throw": _described(game, throw, game.net)} | _standing(game)


def _whole(game: Game) -> Fields:
    rules, throws = game.rules, game.throws
    # As `Game.net` adds them: each stake as it was written, so three of 0.1 make 0.3.
    sums = accumulate(Fraction(str(throw.stake)) for throw in throws)
    leads = (int(lead) if lead.denominator == 1 else float(lead) for lead in sums)
    return {
        "bot": game.bot,
        "shapes": [{"name": name, "aliases": rules.aliases(name)} for name in rules.shapes],
        "throws": [_described(game, *each) for each in zip(throws, leads, strict=True)],
    } | _standing(game)


def _standing(game: Game) -> Fields:
    score, habit = dict([*game.outcomes.items(), ("lead", game.net)]), game.habit()
    return {"score": score, "habit": habit and str(habit), "game": game.to_dict()}


def _described(game: Game, throw: Throw, lead: float) -> Fields:
    return {
        "opponent": throw.opponent,
        "you": throw.you,
        "outcome": throw.outcome,
        "stake": throw.stake,
        "why": game.rules.why(throw.opponent, throw.you),
        "lead": lead,
    }
