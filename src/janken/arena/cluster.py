"""Plays batches of matches on a Dask cluster. Dask runs a lost worker's batches again."""

import hashlib
import logging
import pickle
import sys
from collections.abc import Iterator
from concurrent.futures import CancelledError
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any
from uuid import uuid4

from janken.arena.outputs import notice
from janken.arena.runners import Finished, Pairing, Work, batches, play_here
from janken.errors import JankenError
from janken.hand_ins import files_under
from janken.text import printable

_CONNECTING_TIME = 10
_FEWEST_BATCHES = 64
_MOST_BATCHES_OUT = 5000
_LEFT_BY_TOOLS = (".pyc", ".orig", ".swp", "~")

# Dask waits for ever on a task that cannot be unpickled. So a task is this text and some bytes,
# which any Python can take in, whichever janken it has.
_TASK = f"__import__('importlib').import_module('{__name__}').play_packed(version, work, batch)"


def play_on_a_cluster(address: str, work: Work, pairings: list[Pairing]) -> Finished:
    """The runner that hands matches to the Dask scheduler at an address."""
    import distributed

    dask: Any = distributed  # its functions have no annotations
    where = printable(address)
    try:
        dask.comm.get_address_host_port(address)  # a client would hang on a malformed one
        client = dask.Client(address, timeout=_CONNECTING_TIME, set_as_default=False)
    except (OSError, ValueError) as error:
        cause = f"cannot reach a Dask scheduler there: {printable(str(error))}"
        raise JankenError(cause, where) from None
    # The client logs a traceback when it loses the scheduler, which is then raised anyway.
    logger = logging.getLogger("distributed.client")
    logger.addFilter(is_no_error := lambda record: record.levelno < logging.ERROR)
    try:
        with client:
            yield from _play(dask, client, work, batches(pairings, _FEWEST_BATCHES))
    except JankenError as error:
        raise JankenError(str(error), where) from None
    except ImportError as error:
        cause = f"a worker has no janken, or another version of it ({printable(str(error))})"
        raise JankenError(cause, where) from None
    except CancelledError:
        raise JankenError("the connection to the Dask scheduler was lost", where) from None
    except Exception as error:
        said = f"{type(error).__name__}: {str(error).strip()}".partition("\n")[0]
        raise JankenError(f"the cluster failed: {printable(said)}", where) from None
    finally:
        logger.removeFilter(is_no_error)


def _play(dask: Any, client: Any, work: Work, waiting: Iterator[list[Pairing]]) -> Finished:
    if not client.nthreads():
        notice(f"waiting for a worker to join {printable(client.scheduler.address)}")
    # A task of its own, so that the rules and the bots travel once to each worker.
    shared = client.submit(bytes, dask.protocol.pickle.dumps(work), key=f"janken-run-{client.id}")
    names = ({"version": _version(), "work": shared, "batch": pickle.dumps(b)} for b in waiting)
    tasks = (client.submit(eval, _TASK, given, key=f"janken-{uuid4()}") for given in names)
    out = dask.as_completed(list(islice(tasks, _MOST_BATCHES_OUT)), loop=client.loop)
    for finished in out:
        yield from pickle.loads(finished.result())
        out.update(list(islice(tasks, 1)))


def play_packed(version: tuple[str, str], work: bytes, batch: bytes) -> bytes:
    """What a worker runs."""
    for name, theirs, ours in zip(("Python", "janken"), version, _version(), strict=True):
        if theirs != ours:
            raise JankenError(f"a worker has another version of {name}, and could play differently")
    try:
        unpacked = pickle.loads(work)
    except (ImportError, AttributeError) as error:
        raise JankenError(f"a worker cannot load a player: {printable(str(error))}") from None
    return pickle.dumps(list(play_here(unpacked, pickle.loads(batch))))


@cache
def _version() -> tuple[str, str]:
    """Python's, and a hash of all that decides matches: two checkouts may share a number."""
    package, version = Path(__file__).parents[1], hashlib.sha256()
    for folder in ("arena", "bots", "rules"):
        for name, path in files_under(package / folder):
            if not name.endswith(_LEFT_BY_TOOLS):
                data = path.read_bytes()
                data = data.replace(b"\r\n", b"\n") if path.suffix == ".py" else data
                version.update(f"{folder}/{name} {len(data)} ".encode() + data)
    return sys.implementation.cache_tag, version.hexdigest()
