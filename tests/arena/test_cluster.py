"""A real Dask scheduler and workers, as processes on loopback."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from janken import JankenError
from janken.arena import cluster, tournament
from tests.helpers import JANKEN, janken, janken_json, wait_until, write

distributed = pytest.importorskip("distributed", reason="needs the extra dask")

# Each match notes its Dask worker's name, and then waits while the file "hold" exists.
BOT = """
    import os, random, time
    with open({folder!r} + "/busy", "a") as file:
        print(os.environ.get("WORKER", ""), file=file)
    while os.path.exists({folder!r} + "/hold"):
        time.sleep(0.01)
    def agent():
        return random.randrange(3)
    """


def test_losing_a_worker_changes_nothing(folder):
    arguments = ["tournament", "bot.py", "random", "markov", "--throws=50", "--seed=1"]
    arguments += ["--repeat=4", "--timeout=60"]
    write("bot.py", BOT.format(folder=str(folder)))
    expected = janken_json(*arguments)
    (folder / "elsewhere").mkdir()
    Path("hold").touch()

    with ExitStack() as stack:

        def start(*command, **options):
            process = stack.enter_context(subprocess.Popen(command, **options))
            stack.callback(process.kill)
            return process

        local = stack.enter_context(
            distributed.LocalCluster(
                n_workers=0, host="127.0.0.1", scheduler_port=0, dashboard_address="127.0.0.1:0"
            )
        )
        dask = [sys.executable, "-m", "distributed.cli.dask_worker", local.scheduler_address]
        dask += ["--nthreads=2", "--no-nanny", "--no-dashboard", "--host=127.0.0.1"]
        dask += ["--dashboard-address=127.0.0.1:0"]
        workers = [start("env", f"WORKER={name}", *dask, cwd="elsewhere") for name in "ab"]
        wait_until(lambda: len(local.scheduler.workers) == 2)

        scheduler = f"--scheduler={local.scheduler_address}"
        run = start(*JANKEN, *arguments, scheduler, "--json", stdout=subprocess.PIPE)
        wait_until(lambda: Path("busy").read_text().split())
        Path("bot.py").unlink()  # from here on, only the source that travelled can be used
        workers["ab".index(Path("busy").read_text().split()[0])].kill()
        Path("hold").unlink()
        assert json.loads(run.communicate(timeout=100)[0]) == expected


def test_no_scheduler_there(monkeypatch, unused_address):
    monkeypatch.setattr(cluster, "_CONNECTING_TIME", 0.3)
    with pytest.raises(JankenError, match="cannot reach a Dask scheduler"):
        tournament(["rock", "paper"], scheduler=unused_address)


@pytest.mark.parametrize("address", ["", "127.0.0.1", "foo://127.0.0.1:1", "tcp://127.0.0.1:x"])
def test_a_malformed_address(address):
    assert "cannot reach" in janken("rate", "rock", "rock", "--scheduler", address, status=1).stderr


@pytest.fixture
def unused_address():
    """A port that this test holds, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{held.getsockname()[1]}"
