"""Makes every common source of randomness in a guest follow from its seat's seed."""

import ctypes
import random
import secrets
import sys
from typing import Any

_entropy = random.Random()
_seed_from = random.Random.seed


def _seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
    _seed_from(generator, _entropy.getrandbits(128) if a is None else a, version)


def take_over_entropy() -> None:
    """Make seeding with no argument draw from `seed_everything`'s seed. Call it before imports."""
    setattr(random.Random, "seed", _seed)  # noqa: B010
    vars(random)["seed"] = vars(random)["_inst"].seed
    vars(secrets)["randbits"] = _entropy.getrandbits  # where NumPy's generators get their entropy


def seed_everything(seed: int) -> None:
    # Each gets a stream of its own, and none gets that of the bot's `rng`.
    _entropy.seed(f"entropy {seed}")
    random.seed()
    # Drawn whether needed or not, so that it makes no difference when NumPy is imported.
    numpy_seed, c_seed = _entropy.getrandbits(32), _entropy.getrandbits(31)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(numpy_seed)
    libc = ctypes.CDLL(None)
    libc.srandom(c_seed)
    libc.srand(c_seed)
