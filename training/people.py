"""Trains the champion's instinct on a folder of people's games (see games.py), and saves it.

It also saves a network for each fold, trained without every fourth person of each file. Figures
for people come from those, so that nobody is scored by a network that has seen them.
"""

import argparse
import math
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from janken.bots.champion import instinct
from janken.bots.champion.clues import Clues
from janken.bots.champion.game import Array, game_of
from janken.bots.champion.history import History
from janken.bots.champion.player import SENSED
from janken.bots.champion.steps import Steps
from janken.rules import CLASSIC
from training.games import FOLDER, FOLDS, Recording, fold_path, read_games

UNITS = 64
EPOCHS = 14
BATCH = 512
RATE = 0.006
DECAY = 0.2
DROPOUT = 0.25
OPENING = 25  # throws, roughly, that count several times, since most people play no more


class Examples(NamedTuple):
    inputs: Array
    steps: NDArray[np.intp]  # from the person's last shape to the next
    importance: Array


def examples_of(recording: Recording) -> Examples:
    game = game_of(CLASSIC)
    history, clues, steps = History(game), Clues(game), Steps(game)
    senses, inputs, taken = instinct.Senses(game.cycle), [], []
    for throw, (following, _) in pairwise(recording):
        for memory in (history, steps, senses):
            memory.add(*throw)
        inputs.append(senses.inputs(clues.guesses(history, steps.counts)[:, SENSED]))
        taken.append((following - senses.last) % 3)
    importance = 1 + 4 * np.exp(-np.arange(len(taken), dtype=np.float32) / OPENING)
    return Examples(np.array(inputs), np.array(taken), importance)


def train(games: list[Examples]) -> dict[str, Array]:
    """One hidden layer of rectifiers with dropout, by AdamW at a rate that falls to nothing."""
    inputs, steps, importance = map(np.concatenate, zip(*games, strict=True))
    rng, centre = np.random.default_rng(0), inputs.mean(axis=0)
    centre[instinct.ALWAYS] = 0
    inputs -= centre
    shapes = (UNITS, inputs.shape[1]), (3, UNITS)
    hidden, output = weights = [0.07 * rng.standard_normal(s, dtype=np.float32) for s in shapes]
    moments = [np.zeros((2, *shape), dtype=np.float32) for shape in shapes]
    orders = np.concatenate([rng.permutation(len(inputs)) for _ in range(EPOCHS)])
    batches = np.array_split(orders, max(1, len(orders) // BATCH))
    for done, batch in enumerate(batches):
        seen = inputs[batch]
        sums = seen @ hidden.T
        active = (sums > 0) & (rng.random(sums.shape, dtype=np.float32) > DROPOUT)
        units = sums * active
        errors = np.exp(units @ output.T)
        errors /= errors.sum(axis=1, keepdims=True)
        errors[np.arange(len(batch)), steps[batch]] -= 1
        errors *= importance[batch, None]
        gradients = (errors @ output * active).T @ seen, errors.T @ units
        rate = RATE * (1 - done / len(batches)) * math.sqrt(1 - 0.99 ** (done + 1))
        for weight, gradient, (mean, square) in zip(weights, gradients, moments, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            weight -= rate * (mean / (np.sqrt(square) + 1e-8) + DECAY * weight)
    hidden[:, instinct.ALWAYS] -= hidden @ centre
    return {"hidden": hidden, "output": output * (1 - DROPOUT)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("people", type=Path, help="a folder of .tsv files")
    parser.add_argument("--folder", type=Path, default=FOLDER, help="for the folds' networks")
    parser.add_argument("--weights", type=Path, default=instinct.WEIGHTS, help="for the whole one")
    options = parser.parse_args()
    if not (files := sorted(options.people.glob("*.tsv"))):
        parser.error(f"{options.people} holds no .tsv file")
    options.folder.mkdir(parents=True, exist_ok=True)
    games = [
        (number % FOLDS, examples_of(game))
        for file in files
        for number, game in enumerate(read_games(file))
    ]
    paths = {None: options.weights} | {f: fold_path(options.folder, f) for f in range(FOLDS)}
    for left_out, path in paths.items():
        weights = train([examples for fold, examples in games if fold != left_out])
        np.savez(path, **{name: array.astype(np.float16) for name, array in weights.items()})
        print(path, flush=True)


if __name__ == "__main__":
    main()
