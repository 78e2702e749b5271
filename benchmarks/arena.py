"""The arena's speed with trivial bots, against its peers. Run it with `make kaggle`."""

import subprocess
import sys
import tempfile
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random

import kaggle_environments
import pyspiel

from benchmarks.common import best_time, compile_janken, print_machine, print_table
from janken.arena import Game, match, rate, tournament

THROWS = 1000
SIMPLEST = ("rotatebot", "rockbot")
AGENT = "def agent(observation, configuration):\n    return observation.step % 3\n"


def in_turns(
    ours: Callable[[], object], theirs: Callable[[], object], turns: int, runs: int = 1
) -> tuple[float, float]:
    """Both times in the turn with the median ratio. A slow spell falls on a turn's two alike."""
    times = [(best_time(ours, runs), best_time(theirs, runs)) for _ in range(turns)]
    return sorted(times, key=lambda turn: turn[1] / turn[0])[(turns - 1) // 2]


def in_openspiel() -> None:
    game = pyspiel.load_game(f"repeated_game(stage_game=matrix_rps(),num_repetitions={THROWS})")
    state = game.new_initial_state()
    first, second = (pyspiel.make_roshambo_bot(*bot, THROWS) for bot in enumerate(SIMPLEST))
    for _ in range(THROWS):
        state.apply_actions([first.step(state), second.step(state)])


def in_kaggle(agent: str) -> None:
    kaggle_environments.make("rps", {"episodeSteps": THROWS + 1}).run([agent, agent])


def from_a_shell(agent: str) -> tuple[float, float]:
    """One match as a whole command, so that each side pays for its own start."""
    script = "import sys; from kaggle_environments import make; "
    script += f"make('rps', {{'episodeSteps': {THROWS + 1}}}).run(sys.argv[1:])"
    run = partial(subprocess.run, capture_output=True, check=True)
    ours = partial(
        run, [sys.executable, "-m", "janken", "match", agent, agent, "--throws", str(THROWS)]
    )
    theirs = partial(run, [sys.executable, "-c", script, agent, agent])
    return in_turns(ours, theirs, 3)


def against_peers(agent: str) -> Iterator[list[str]]:
    built_in = in_turns(partial(match, "rotate", "rock"), in_openspiel, 40, runs=5)
    run = partial(rate, agent, [agent], repeat=10, workers=1)
    in_a_run, kaggle = in_turns(run, partial(in_kaggle, agent), 5)
    contests = {
        "two built-in players, against OpenSpiel": built_in,
        "two Kaggle files, 10 matches on one worker, against Kaggle": (in_a_run / 10, kaggle),
        "the same, a single match": (best_time(partial(match, agent, agent), 5), kaggle),
        "the same, each side as a whole command": from_a_shell(agent),
    }
    for name, (ours, theirs) in contests.items():
        yield [name, f"{THROWS / ours:,.0f}", f"{THROWS / theirs:,.0f}", f"{theirs / ours:.1f}"]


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


def restoring() -> Iterator[list[str]]:
    moves = Random(1).choices(("rock", "paper", "scissors"), k=THROWS)

    def played(bot: str) -> Game:
        game = Game(bot, seed=1)
        for move in moves:
            game.play(move)
        return game

    for bot in ("markov", "champion"):
        saved = played(bot).to_dict()
        playing, restored = in_turns(partial(played, bot), partial(Game.from_dict, saved), 5)
        yield [bot, f"{playing * 1000:.1f}", f"{restored * 1000:.1f}", f"{restored / playing:.2f}"]


def memory() -> Iterator[list[str]]:
    tournament(["random", "rock"], workers=1)  # it loads what the others would
    for repeat, throws in ((2, 20_000), (2, 200_000), (2_000, 10), (20_000, 10)):
        tracemalloc.start()
        tournament(["random", "rock"], repeat=repeat, throws=throws, workers=1)
        yield [f"{repeat:,}", f"{throws:,}", f"{tracemalloc.get_traced_memory()[1] / 1e6:.2f}"]
        tracemalloc.stop()


if __name__ == "__main__":
    compile_janken()
    print_machine()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "agent.py")
        path.write_text(AGENT)
        print_table(["throws a second", "janken", "peer", "ratio"], against_peers(str(path)))
        header = ["players", "time for 10 times the throws", "speed of 2 workers to 1"]
        print_table(header, scaling(str(path)))
    print_table(
        [f"a game of {THROWS:,} throws", "playing, ms", "restoring, ms", "ratio"], restoring()
    )
    print_table(["matches", "throws in each", "peak memory, MB"], memory())
