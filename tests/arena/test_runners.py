import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

from threadpoolctl import threadpool_info, threadpool_limits

from janken.arena import match, tournament
from tests.arena.released.classes import Dice


def on_workers(workers):
    return tournament([Dice, "markov", "rock"], throws=20, repeat=2, seed=1, workers=workers)


def test_workers_start_while_another_thread_plays_a_class():
    playing, finished = threading.Event(), threading.Event()

    class Slow(Dice):
        def throw(self):
            playing.set()
            return "paper" if finished.wait(60) else "scissors"

    with ThreadPoolExecutor() as pool:
        slow = pool.submit(match, Slow, "rock", throws=1)
        assert playing.wait(60)
        result = on_workers(2)
        finished.set()
    assert slow.result().net == 1
    assert result == on_workers(1)


def test_inside_a_multiprocessing_pool():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        result = pool.apply(on_workers, [2])
    assert (result, result.matches) == (on_workers(1), on_workers(1).matches)


def test_a_worker_has_one_blas_thread():
    class Spy(Dice):
        def throw(self):
            return "paper" if {pool["num_threads"] for pool in threadpool_info()} == {1} else "rock"

    import_module("numpy")
    with threadpool_limits(2):
        result = tournament([Spy, "rock"], throws=1, repeat=2, workers=2)
        assert {pool["num_threads"] for pool in threadpool_info()} == {2}
    assert result.table["Spy"]["rock"] == 1
