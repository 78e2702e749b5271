"""The arena's speed with trivial bots, against its peers. Run it with `make kaggle`."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import kaggle_environments
import pyspiel

from benchmarks.common import best_time, print_machine, print_table
from janken.arena import match, tournament

THROWS = 1000
AGENT = "def agent(observation, configuration):\n    return observation.step % 3\n"


def in_openspiel() -> None:
    game = pyspiel.load_game(f"repeated_game(stage_game=matrix_rps(),num_repetitions={THROWS})")
    state = game.new_initial_state()
    for throw in range(THROWS):
        state.apply_actions([throw % 3, 0])


def in_kaggle(agent: str) -> None:
    kaggle_environments.make("rps", {"episodeSteps": THROWS + 1}).run([agent, agent])


def against_peers(agent: str) -> Iterator[list[str]]:
    contests = {
        "two built-in players; OpenSpiel": (partial(match, "rotate", "rock"), in_openspiel, 50),
        "two Kaggle files; Kaggle": (partial(match, agent, agent), partial(in_kaggle, agent), 5),
    }
    for name, (ours, theirs, runs) in contests.items():
        speed, peer = (THROWS / best_time(work, runs) for work in (ours, theirs))
        yield [name, f"{speed:,.0f}", f"{peer:,.0f}", f"{speed / peer:.1f}"]


def scaling(agent: str) -> Iterator[list[str]]:
    for name, player, throws in (("built-in", "markov", 50_000), ("Kaggle", agent, 10_000)):
        short, long = (
            best_time(partial(match, player, player, throws=n), 3) for n in (throws, 10 * throws)
        )
        one, two = (
            best_time(partial(tournament, [player] * 4, throws=throws // 5, workers=n), 3)
            for n in (1, 2)
        )
        yield [name, f"{long / short:.1f}", f"{one / two:.2f}"]


if __name__ == "__main__":
    print_machine()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "agent.py")
        path.write_text(AGENT)
        print_table(["throws a second", "janken", "peer", "ratio"], against_peers(str(path)))
        header = ["players", "time for 10 times the throws", "speed of 2 workers to 1"]
        print_table(header, scaling(str(path)))
