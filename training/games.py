"""Recorded games of people, and replays of them.

A file is a table of tab-separated columns, with a row for each game. Its columns `person` and `bot`
hold each side's throws as `r`, `p` and `s`, with `-` where one is missing.
"""

import csv
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from janken.bots import Player
from janken.bots.champion.instinct import read_weights
from janken.rules import CLASSIC, Rules

FOLDS = 4
FOLDER = Path("build/champion")

Recording = list[tuple[int, int]]  # the person's shape and the bot's, by position in the rules


def read_games(path: Path) -> list[Recording]:
    """Throws that lack either shape are left out."""
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    games = (zip(row["person"], row["bot"], strict=True) for row in rows)
    return [
        [("rps".index(person), "rps".index(bot)) for person, bot in game if "-" not in person + bot]
        for game in games
    ]


def replay(make: Callable[[Rules, Random], Player], game: Recording, seed: int) -> list[float]:
    """What a player nets at each throw against the person's. It is then shown the recorded pair."""
    player, shapes, nets = make(CLASSIC, Random(seed)), CLASSIC.shapes, []
    for person, bot in game:
        nets.append(CLASSIC.stake(shapes[person], player.throw()))
        player.observe(shapes[person], shapes[bot])
    return nets


def fold_path(folder: Path, fold: int) -> Path:
    return folder / f"instinct-without-fold-{fold}.npz"


def replay_unseen(
    champion: Callable[..., Player], games: list[Recording], folder: Path, seed: int
) -> list[list[float]]:
    """Replay a file's games, each with the instinct that `people.py` trained without its person."""
    folds = [partial(champion, _weights=read_weights(fold_path(folder, n))) for n in range(FOLDS)]
    return [replay(folds[number % FOLDS], game, seed + number) for number, game in enumerate(games)]
