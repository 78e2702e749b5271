"""How faithfully janken runs a folder of rpscontest bots, with Python 2.7 as the referee.

    python -m benchmarks.real_bots FOLDER --python2 PATH [--sample 500]

It runs every bot, so read them first. Each gets the same random numbers, clock and opponent under
the referee, under janken's translation, and under `--python2`.
"""

import argparse
import hashlib
import json
import re
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path
from random import Random

from benchmarks.common import print_machine, print_table
from janken.arena.botfiles.reading import read_bot_file
from janken.arena.hosting.failures import Failure
from janken.arena.hosting.seat import Seats
from janken.arena.settings import Settings
from janken.errors import InputError
from janken.rules import CLASSIC

PATIENCE = 120  # seconds for a whole match under the referee

# As the site's own runner does it: one compilation, then one run a throw in the same globals.
REFEREE = """
import os, sys
path, opponent = sys.argv[1:]
sys.path.append(os.path.dirname(path))
answers, sys.stdout = sys.stdout, sys.stderr
code, names, thrown = compile(open(path, "U").read() + "\\n", path, "exec"), {}, ""
for last in [""] + list(opponent[:-1]):
    names["input"] = last
    exec code in names
    assert names["output"] in ("R", "P", "S")
    thrown += names["output"]
answers.write(thrown)
"""

# Each bot is made to import this first. It is valid in both Pythons.
SAME_NUMBERS = """
import datetime, os, random, time
seed, seeds = random.Random.seed, iter(range(1, 10 ** 6))
random.Random.seed = lambda self, a=None: seed(self, next(seeds) if a is None else a)
random.seed = random._inst.seed
random.seed()
random.SystemRandom = random.Random
time.time = lambda: 1300000000.25
class Frozen(datetime.datetime):
    now = classmethod(lambda kind: kind(2011, 6, 1))
    __hash__ = lambda self: 1
datetime.datetime = Frozen
"""


def opponent_of(throws: int) -> str:
    """It has habits for a bot to find, and noise."""
    rng, thrown = Random(0), "RP"
    while len(thrown) < throws:
        thrown += rng.choice([thrown[-2], thrown[-2], "R", *"RPS"])
    return thrown[:throws]


def with_same_numbers(bot: Path, folder: Path) -> Path:
    source = bot.read_bytes().removeprefix(b"\xef\xbb\xbf")
    futures = [*re.finditer(rb"^from\s+__future__\s.*\n|\A(.*\n)?#.*coding[:=].*\n", source, re.M)]
    start = futures[-1].end() if futures else 0
    copy = folder / "bot.py"
    copy.write_bytes(source[:start] + b"import same_numbers\n" + source[start:])
    return copy


def by_the_referee(bot: Path, opponent: str, python2: str, cache: dict[str, str]) -> str:
    """Its throws, or "" if it does not finish."""
    key = hashlib.sha256(bot.read_bytes() + (opponent + SAME_NUMBERS).encode()).hexdigest()
    if key not in cache:
        command = [python2, "-B", "-c", REFEREE, str(bot), opponent]
        try:
            done = subprocess.run(command, input=b"", capture_output=True, timeout=PATIENCE)
            cache[key] = done.stdout.decode()
        except subprocess.TimeoutExpired:
            cache[key] = ""
    return cache[key]


def by_janken(
    original: Path, bot: Path, format_: str, opponent: str, seats: Seats
) -> tuple[str, str]:
    """Its throws, and why it did not finish."""
    thrown = ""
    try:
        if (found := read_bot_file(str(original)).format) != format_:
            return "", f"taken for {found}"
        with seats.seat(read_bot_file(str(bot)), seed=1) as seat:
            for letter in opponent:
                shape = seat.throw()
                thrown += shape[0].upper()
                seat.observe(CLASSIC.shapes["RPS".index(letter)], shape)
    except InputError as error:
        return thrown, str(error)
    except Failure as failure:
        return thrown, f"{failure.reason} ({failure.detail})"
    return thrown, ""


def main(options: argparse.Namespace, folder: Path) -> None:
    bots = sorted(options.folder.glob("*.py"))
    bots = sorted(Random(options.seed).sample(bots, min(options.sample or len(bots), len(bots))))
    cache = (
        json.loads(options.cache.read_text()) if options.cache and options.cache.exists() else {}
    )
    (folder / "same_numbers.py").write_text(SAME_NUMBERS)
    opponent = opponent_of(options.throws)
    plain = Settings(CLASSIC, options.throws, seed=1, timeout=30)
    settings = {"translated": plain, "--python2": replace(plain, python2=options.python2)}
    ways = {name: Seats(settings[name]) for name in options.only or settings}
    counts = {name: [0, 0] for name in ways}
    playable = 0
    for original in bots:
        bot = with_same_numbers(original, folder)
        if not (right := by_the_referee(bot, opponent, options.python2, cache)):
            continue
        playable += 1
        for name, seats in ways.items():
            thrown, trouble = by_janken(original, bot, "rpscontest", opponent, seats)
            counts[name][0] += not trouble
            counts[name][1] += thrown == right
            if thrown != right:
                first = next(n for n in range(len(right)) if thrown[n : n + 1] != right[n]) + 1
                print(f"{original.name}, {name}, throw {first}: {trouble or 'differs'}", flush=True)
    for seats in ways.values():
        seats.close()
    if options.cache:
        options.cache.write_text(json.dumps(cache))
    print(f"\nPython 2.7 finishes {playable:,} of {len(bots):,} bots, at {options.throws} throws.")
    rows = ([name, *(f"{n:,} ({n / playable:.1%})" for n in ns)] for name, ns in counts.items())
    print_table(["run", "finish", "the same throws as Python 2.7"], rows if playable else [])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--python2", default="python2", help="the referee")
    parser.add_argument("--sample", type=int, help="how many bots to draw (all)")
    parser.add_argument("--seed", type=int, default=1, help="for the draw")
    parser.add_argument("--throws", type=int, default=200)
    parser.add_argument("--cache", type=Path, help="a file that keeps the referee's throws")
    parser.add_argument("--only", choices=["translated"], nargs=1, help="leave out --python2")
    print_machine()
    with tempfile.TemporaryDirectory() as name:
        main(parser.parse_args(), Path(name))
