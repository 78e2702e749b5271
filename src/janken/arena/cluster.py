"""Plays batches of matches on a Dask cluster. Dask runs a lost worker's batches again."""

from collections.abc import Generator
from typing import Any

from janken.arena.engine import Pairing, Played
from janken.arena.entrants import Entrant
from janken.arena.pool import play_here
from janken.arena.prints import logger
from janken.arena.settings import Settings
from janken.errors import JankenError
from janken.text import printable

_CONNECTING_TIME = 10


def play_on_cluster(
    batches: list[list[Pairing]], entrants: dict[str, Entrant], settings: Settings, address: str
) -> Generator[Played]:
    import distributed

    dask: Any = distributed  # its functions have no annotations
    try:
        dask.comm.get_address_host_port(address)  # a client would hang over a malformed one
        client = dask.Client(address, timeout=_CONNECTING_TIME, set_as_default=False)
    except (OSError, ValueError) as error:
        cause = f"cannot reach a Dask scheduler there: {printable(str(error))}"
        raise JankenError(cause, printable(address)) from None
    with client:
        if not client.nthreads():
            logger.warning("janken: waiting for a worker to join %s", printable(address))
        # A task of its own, so that the rules and the bots' source travel once to each worker.
        shared = client.submit(_Shared(entrants, settings), key=f"janken-run-{client.id}")
        tasks = [client.submit(_Batch(batch), shared, pure=False) for batch in batches]
        try:
            for task in dask.as_completed(tasks, loop=client.loop):
                yield from task.result()
        except JankenError:
            raise
        except Exception as error:  # a lost scheduler, or a worker without janken
            cause = f"the cluster failed: {type(error).__name__}: {printable(str(error))}"
            raise JankenError(cause, printable(address)) from None


# The data rides inside callables, because Dask searches plain arguments for tasks and keys.


class _Shared:
    def __init__(self, entrants: dict[str, Entrant], settings: Settings) -> None:
        self.entrants, self.settings = entrants, settings

    def __call__(self) -> "_Shared":
        return self


class _Batch:
    def __init__(self, pairings: list[Pairing]) -> None:
        self._pairings = pairings

    def __call__(self, shared: _Shared) -> list[Played]:
        return list(play_here(self._pairings, shared.entrants, shared.settings))
