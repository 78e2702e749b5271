"""Plays batches of matches on a Dask cluster. Dask runs a lost worker's batches again."""

import hashlib
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from janken.arena.prints import notice
from janken.arena.runners.here import Here
from janken.arena.runners.work import Finished, Pairing, Work, batches
from janken.errors import JankenError
from janken.text import printable

_CONNECTING_TIME = 10
_FEWEST_BATCHES = 64
_MOST_BATCHES_OUT = 5000


class Cluster:
    def __init__(self, address: str) -> None:
        self._address = address

    def play(self, work: Work, pairings: Iterator[Pairing], count: int) -> Finished:
        import distributed

        dask: Any = distributed  # its functions have no annotations
        where = printable(self._address)
        try:
            dask.comm.get_address_host_port(self._address)  # a client would hang on a malformed one
            client = dask.Client(self._address, timeout=_CONNECTING_TIME, set_as_default=False)
        except (OSError, ValueError) as error:
            cause = f"cannot reach a Dask scheduler there: {printable(str(error))}"
            raise JankenError(cause, where) from None
        try:
            with client:
                yield from _play(dask, client, work, batches(pairings, count, _FEWEST_BATCHES))
        except JankenError as error:
            raise JankenError(str(error), where) from None
        except CancelledError:
            raise JankenError("the connection to the Dask scheduler was lost", where) from None
        except Exception as error:
            said = printable(str(error).strip().partition("\n")[0])
            raise JankenError(
                f"the cluster failed: {type(error).__name__}: {said}", where
            ) from None


def _play(dask: Any, client: Any, work: Work, waiting: Iterator[list[Pairing]]) -> Finished:
    if not client.nthreads():
        notice(f"waiting for a worker to join {printable(client.scheduler.address)}")
    # All travels as bytes, which a scheduler or a worker with another janken can still pass on.
    # The work is a task of its own, so that the rules and the bots travel once to each worker.
    packed = dask.protocol.pickle.dumps(work)
    shared = client.submit(bytes, packed, key=f"janken-run-{client.id}")
    task = _task(own_version())
    tasks = (client.submit(task, shared, pickle.dumps(batch), pure=False) for batch in waiting)
    out = dask.as_completed(list(islice(tasks, _MOST_BATCHES_OUT)), loop=client.loop)
    for finished in out:
        answer = finished.result()
        if isinstance(answer, str):
            raise JankenError(printable(answer))
        yield from pickle.loads(answer)
        out.update(list(islice(tasks, 1)))


def _task(version: str) -> Callable[[bytes, bytes], bytes | str]:
    """An inner function travels with its code, so it runs even where this module does not exist."""

    def janken_matches(work: bytes, batch: bytes) -> bytes | str:
        try:
            from janken.arena.runners import cluster
        except ImportError as error:
            return f"a worker has no janken, or another version of it ({error})"
        if cluster.own_version() != version:
            return "a worker has another version of janken, which could play differently"
        return cluster.play_packed(work, batch)

    return janken_matches


def play_packed(work: bytes, batch: bytes) -> bytes:
    return pickle.dumps(list(Here().play(pickle.loads(work), iter(pickle.loads(batch)))))


@cache
def own_version() -> str:
    """A hash of the code that decides matches. Two checkouts may well share a version number."""
    package, version = Path(__file__).parents[2], hashlib.sha256()
    for folder in ("arena", "bots", "rules"):
        for path in sorted((package / folder).rglob("*.py"), key=Path.as_posix):
            version.update(path.read_text(encoding="utf-8").encode())
    return version.hexdigest()
