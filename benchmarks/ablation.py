"""What each part of the champion earns: the change in its results with that part taken out.

It replays the matches that `training.tune` recorded, so there is little noise, and no held-out
opponent plays. Suspicion matters only against one who reacts, so for that the mirror plays live.
"""

import argparse
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.champion import Rows, nets, with_interval
from benchmarks.common import print_machine, print_table
from benchmarks.mirror import Mirror
from janken.arena import rate
from janken.bots import Champion
from janken.bots.champion import corrections, decision, instinct, judges, player, rivals, steps
from janken.bots.champion.tuning import Tuning
from training.games import FOLDER, Recording, read_games, replay, replay_unseen
from training.tune import SEED, recording_path

FIELDS = {"roshambo": "The 22", "ten": "The ten", "even": "Of the even half"}
FIRST = 20  # throws of each person


def silenced(part: type, method: str) -> AbstractContextManager[object]:
    """The part goes on as before, but says that all shapes are alike."""
    speak = getattr(part, method)
    return patch.object(part, method, lambda *given: np.full_like(speak(*given), 1 / 3))


def fixed(name: str, *, trusting: bool) -> AbstractContextManager[object]:
    """A mixer that never learns, and keeps either its first weights or none."""
    prior = getattr(player, name)(Tuning())
    none = [0] * len(prior.weights)
    prior = prior._replace(spreads=none, weights=prior.weights if trusting else none)
    return patch.object(player, name, lambda _: prior)


WITHOUT = {
    "nothing": nullcontext(),
    "steps": patch.object(steps.Steps, "add", lambda *_: None),
    "student": fixed("student_prior", trusting=False),
    "instinct": silenced(instinct.Instinct, "guess"),
    "rivals": silenced(rivals.Rivals, "guesses"),
    "corrections": silenced(corrections.Corrections, "guesses"),
    "the patient judge": silenced(judges.PatientJudge, "guess"),
    "the hasty judge": silenced(judges.HastyJudge, "guess"),
    "the last mixer's learning": fixed("final_prior", trusting=True),
}


def recordings(folder: Path, field: str, every: int) -> list[Recording]:
    with np.load(recording_path(folder, field)) as recorded:
        return np.stack([recorded["theirs"].T, recorded["ours"].T], axis=-1)[::every].tolist()


def results_without(options: argparse.Namespace, part: str) -> list[list[float]]:
    """The net of each match in each of `FIELDS`, then each person's per 100 throws."""
    fields = [recordings(options.folder, field, options.every) for field in FIELDS]
    files = [read_games(file) for file in sorted(options.people.glob("*.tsv"))]
    with WITHOUT[part]:
        bots = [[sum(replay(Champion, game, SEED)) for game in games] for games in fields]
        openings = ([game[:FIRST] for game in games] for games in files)
        people = [replay_unseen(Champion, games, options.folder, SEED) for games in openings]
    return [*bots, [100 * np.mean(game) for games in people for game in games]]


def replayed(options: argparse.Namespace) -> Rows:
    with Pool(options.workers) as pool:
        results = pool.imap(partial(results_without, options), WITHOUT)
        wholes = next(results)
        for part, fields in zip(list(WITHOUT)[1:], results, strict=True):
            changes = map(np.subtract, fields, wholes)
            yield [part, *(with_interval(change.tolist()) for change in changes)]


def against_the_mirror() -> Rows:
    with patch.multiple(decision, FIRST_SUSPICION=0, NEW_SUSPICION=0):
        rating = rate("champion", [Mirror], repeat=10, seed=SEED, workers=1, timeout=60)
    yield ["suspicion", with_interval(*nets(rating).values())]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("people", type=Path, help="the folder that training.people was given")
    parser.add_argument("--folder", type=Path, default=FOLDER, help="that training.tune wrote to")
    parser.add_argument("--every", type=int, default=2, help="replay one in so many bots' matches")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    print_machine()
    print_table(["Taken out", *FIELDS.values(), f"People, first {FIRST}"], replayed(options))
    print_table(["Taken out", "Net against its mirror"], against_the_mirror())
