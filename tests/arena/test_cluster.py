"""A real Dask scheduler and workers, as processes on loopback."""

import json
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from janken import JankenError
from janken.arena import cluster, tournament
from tests.helpers import JANKEN, ROOT, janken, janken_json, wait_until, write

pytest.importorskip("distributed", reason="needs the extra dask")

# Each match notes its Dask worker's name, and then waits while the file "hold" exists.
BOT = """
    import os, random, time
    with open({folder!r} + ".busy", "a") as file:
        print(os.environ.get("WORKER", ""), file=file)
    while os.path.exists({folder!r} + "/hold"):
        time.sleep(0.01)
    def agent():
        return random.randrange(3)
    """


ARGUMENTS = ["tournament", "bot.py", "random", "markov", "--throws=50", "--seed=1", "--repeat=2"]
ARGUMENTS += ["--timeout=60"]
DASHBOARD = ["--no-dashboard", "--host=127.0.0.1", "--dashboard-address=127.0.0.1:0"]


class Dask:
    """A scheduler, and whatever else is started beside it."""

    def __init__(self, stack):
        self._stack = stack
        command = [sys.executable, "-m", "distributed.cli.dask_scheduler", *DASHBOARD]
        self.scheduler = self.start(*command, "--port=0", "--scheduler-file=dask.json")
        file = Path("dask.json")
        wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def start(self, *command, **options):
        process = self._stack.enter_context(subprocess.Popen(command, text=True, **options))
        self._stack.callback(process.kill)
        return process

    def worker(self, *environment):
        command = [sys.executable, "-m", "distributed.cli.dask_worker", self.address, *DASHBOARD]
        return self.start(
            "env", *environment, *command, "--nthreads=2", "--no-nanny", cwd="elsewhere"
        )

    def run(self):
        arguments = [*ARGUMENTS, f"--scheduler={self.address}", "--json"]
        return self.start(*JANKEN, *arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


@pytest.fixture
def dask(folder):
    write("bot.py", BOT.format(folder=str(folder)))
    Path("elsewhere").mkdir()
    with ExitStack() as stack:
        yield Dask(stack)


def busy_workers():
    busy = Path(f"{Path.cwd()}.busy")  # beside the working folder, where a write is kept
    return busy.read_text().split() if busy.exists() else []


@pytest.mark.slow
def test_losing_a_worker_changes_nothing(dask):
    expected = janken_json(*ARGUMENTS)
    Path("hold").touch()
    workers = {name: dask.worker(f"WORKER={name}") for name in "ab"}
    run = dask.run()
    wait_until(busy_workers)
    Path("bot.py").unlink()  # from here on, only the source that travelled can be used
    workers[busy_workers()[0]].kill()
    Path("hold").unlink()
    assert json.loads(run.communicate(timeout=100)[0]) == expected


def last_words(run):
    """What a failed run said, but for its wait for a worker."""
    said = run.communicate(timeout=100)[1].splitlines()
    assert run.returncode == 1
    (line,) = (line for line in said if "waiting for a worker" not in line)
    return line


@pytest.mark.slow
def test_losing_the_scheduler_is_one_line(dask):
    Path("hold").touch()
    dask.worker("WORKER=a")
    run = dask.run()
    wait_until(busy_workers)
    dask.scheduler.kill()
    assert "connection to the Dask scheduler was lost" in last_words(run)
    Path("hold").unlink()


@pytest.mark.slow
@pytest.mark.parametrize("change", ["edited", "without its runner"])
def test_a_worker_with_another_janken_is_one_line(dask, change):
    other = Path("other/janken").absolute()
    shutil.copytree(ROOT / "src/janken", other)
    if change == "edited":
        (other / "bots/simple.py").write_text((other / "bots/simple.py").read_text() + "# new")
    else:
        (other / "arena/cluster.py").unlink()
    dask.worker(f"PYTHONPATH={other.parent}")
    assert "another version" in last_words(dask.run())


def test_the_champions_weights_are_a_part_of_the_version(folder, monkeypatch):
    ours = cluster._version()
    monkeypatch.setattr(cluster, "_version", cluster._version.__wrapped__)
    shutil.copytree(ROOT / "src/janken", "janken", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(cluster, "__file__", str(folder / "janken/arena/cluster.py"))
    assert cluster._version() == ours
    Path("janken/bots/champion/instinct.npz").write_bytes(b"")
    with pytest.raises(JankenError, match="another version of janken"):
        cluster.play_packed(ours, b"", b"")


@pytest.mark.slow
def test_a_worker_with_other_data_is_one_line(dask):
    write("bot.py", "def agent(): return int(open('sign.txt').read())")
    write("sign.txt", "1"), write("elsewhere/sign.txt", "2")
    dask.worker()
    assert "differ in 'sign.txt', which 'bot.py' reads" in last_words(dask.run())


@pytest.mark.slow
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
