"""Where the matches of a series are played: here, in a pool of processes, or on a Dask cluster."""

import multiprocessing

from janken.arena.runners.cluster import Cluster
from janken.arena.runners.here import Here
from janken.arena.runners.pool import Pool
from janken.arena.runners.work import Pairing, Runner, Work
from janken.arena.settings import check_count
from janken.machine import require_extra, usable_cores

__all__ = ["Pairing", "Runner", "Work", "runner_for"]


def runner_for(workers: int | None, scheduler: str | None) -> Runner:
    workers = usable_cores() if workers is None else workers
    check_count("workers", workers)
    if scheduler is not None:
        require_extra("dask", "distributed", "a cluster")
        return Cluster(scheduler)
    # A daemon, such as a worker of `multiprocessing.Pool`, may start no workers of its own.
    return Here() if workers == 1 or multiprocessing.current_process().daemon else Pool(workers)
