"""Checks that Kaggle agents get the same throws here as with kaggle-environments as the referee.

Run it with `make kaggle`.
"""

import csv
import tempfile
from itertools import product
from pathlib import Path

import kaggle_environments

from janken.arena import match
from janken.rules import CLASSIC

THROWS = 200
AGENTS = [
    (Path(__file__).parent.parent / "examples/bots/kaggle_bot.py").read_text(),
    "def agent(): return None",
    "def first(): return 0\nlast = lambda obs: (obs['step'] ** 2 + obs.reward) % 3",
    "def agent(o, c): return (c.episodeSteps - o.step + c['tieRewardThreshold']) % 3",
    "def agent(obs, conf): return (obs.get('lastOpponentAction', 5) + len(obs)) % conf.signs",
    """
from kaggle_environments.envs.rps.utils import get_score
class Agent:
    last = 0
    def __call__(self, obs, conf):
        if obs.step:
            self.last = (self.last + int(get_score(self.last, obs.lastOpponentAction)) + 1) % 3
        return self.last
agent = Agent()
""",
]
ILLEGAL = ["3", "-1", "1.0", "True", "'1'", "[1]", "__import__('numpy').int64(1)", "1 / 0"]


def in_kaggle(first: Path, second: Path) -> list[list[dict[str, object]]]:
    game = kaggle_environments.make("rps", {"episodeSteps": THROWS + 1})
    return game.run([str(first), str(second)])[1:]


def main(folder: Path) -> None:
    first, second, trace = (folder / name for name in ("first.py", "second.py", "trace.csv"))
    for one, other in product(AGENTS, repeat=2):
        first.write_text(one)
        second.write_text(other)
        theirs = [[CLASSIC.shapes[s["action"]] for s in step] for step in in_kaggle(first, second)]
        match(first, second, throws=THROWS, trace=trace)
        ours = [row[1:3] for row in csv.reader(trace.read_text().splitlines()[1:])]
        assert len(ours) == THROWS and ours == theirs, (one, other)
    for throw in ILLEGAL:
        first.write_text(f"def agent(obs): return {throw} if obs.step == 7 else 0")
        (forfeit,) = match(first, second, throws=THROWS).forfeits
        assert forfeit.throw == len(in_kaggle(first, second)) == 8, throw
    print(f"{len(AGENTS) ** 2} matches agree throw for throw, and {len(ILLEGAL)} forfeits agree")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
