import os
import random
import signal
import subprocess
import sys

import pytest

from janken.arena import match, rate, tournament
from tests.helpers import JANKEN, janken, janken_json, wait_until, write


def bot_that(line, name="bot.py"):
    """It throws paper ten times. At throw 11 it runs `line`, which is line 4 of its file."""
    source = f"""
        import ctypes, os, random, subprocess, sys, time
        def agent(observation):
            if observation.step == 10:
                {line}
            return 1
        """
    return write(name, source)


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return bool(state.strip()) and "Z" not in state


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("1 / 0", "ZeroDivisionError at bot.py:4"),
        ("random.choice([])", "IndexError at bot.py:4"),
        ("input()", "EOFError at bot.py:4"),
        ("sys.exit()", "SystemExit at bot.py:4"),
        ("os._exit(3)", "exited with status 3 at bot.py:4"),
        ("ctypes.string_at(0)", f"crashed ({signal.strsignal(signal.SIGSEGV)}) at bot.py:4"),
        ("while True: pass", "timeout after 0.5 s at bot.py:4"),
        ("time.sleep(99)", "timeout after 0.5 s at bot.py:4"),
        ("while True: print('spam')", "timeout after 0.5 s at bot.py:4"),
        ("return 3", "illegal throw 3 at bot.py:2"),
        ("return 1.0", "illegal throw 1.0 at bot.py:2"),
        ("return True", "illegal throw True at bot.py:2"),
        ("return __import__('numpy').int64(1)", "illegal throw np.int64(1) at bot.py:2"),
    ],
)
def test_it_forfeits_the_remaining_throws(folder, line, reason):
    timeout = 0.5 if reason.startswith("timeout") else 60
    result = janken_json("match", bot_that(line), "rock", "--throws", 100, "--timeout", timeout)
    assert (result["wins"], result["draws"]) == ([10, 90], 0)
    (forfeit,) = result["forfeits"]
    assert (forfeit["player"], forfeit["throw"], forfeit["reason"]) == ("bot.py", 11, reason)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("exit 4", "exited with status 4"),
        ("sleep 99", "timeout after 0.5 s"),
        ("echo lizard", "illegal throw 'lizard'"),
        ("cat /dev/zero", "illegal throw '\\x00"),
    ],
)
def test_a_program_forfeits(script, reason):
    result = match("rock", f"cmd:sh -c 'echo paper; {script}'", throws=9, timeout=0.5)
    assert (result.wins, result.forfeits[0].throw) == ((8, 1), 2)
    assert result.forfeits[0].reason.startswith(reason)


def test_failing_to_load(folder):
    result = match(write("bot.py", "import gone\noutput = 'R'"), "rock", throws=9)
    assert (result.wins, result.forfeits[0].reason) == ((0, 9), "ModuleNotFoundError at bot.py:1")


def test_loading_may_take_longer_than_a_throw(folder):
    bot = write("slow.py", "import time\ntime.sleep(0.7)\ndef agent(): return 1")
    assert match(bot, "rock", throws=3, timeout=0.5).wins == (3, 0)


def test_both_at_once_is_a_draw(folder):
    result = match(bot_that("1 / 0"), bot_that("return 9", "other.py"), throws=50)
    assert (result.wins, result.draws, len(result.forfeits)) == ((0, 0), 50, 2)


@pytest.mark.parametrize(
    ("act", "reason"),
    [
        (lambda: 1 / 0, "ZeroDivisionError at test_bad_bots.py:"),
        (sys.exit, "SystemExit at test_bad_bots.py:"),
        (lambda: "lizard", "illegal throw 'lizard' at test_bad_bots.py:"),
        (signal.pause, "timeout after 0.2 s at test_bad_bots.py:"),
    ],
)
def test_a_class_forfeits(act, reason):
    class Bad:
        def __init__(self, rules, rng):
            random.seed(0)

        def throw(self):
            return act()

        def observe(self, opponent, you):
            pass

    state = random.getstate()
    result = match(Bad, "rock", throws=9, timeout=0.2)
    assert result.wins == (0, 9)
    assert result.forfeits[0].reason.startswith(reason)
    assert random.getstate() == state


def test_the_run_goes_on_and_says_so(folder):
    bot_that("1 / 0")
    result = tournament(["bot.py", "rock", "scissors"], throws=20, repeat=2)
    assert [(s.player, s.mean, s.forfeits) for s in result.standings] == [
        ("rock", 10, 0),
        ("scissors", 0, 0),
        ("bot.py", -10, 4),
    ]
    rating = rate("paper", ["bot.py", "scissors"], throws=20, repeat=2)
    assert (rating.return_, rating.return_without_forfeits) == (-5, -20)
    done = janken("rate", "paper", "bot.py", "scissors", "--throws", 20)
    assert "bot.py forfeited, which inflates the rating" in done.stderr
    assert "ZeroDivisionError at bot.py:4 (division by zero)" in done.stdout


def test_a_rude_bot_affects_nobody(folder):
    write("dice.py", "import random\ndef agent(): return random.randrange(3)")
    arguments = ("match", "bot.py", "dice.py", "--seed", 1, "--json")
    bot_that("pass")
    polite = janken(*arguments)
    bot_that(r"print('\x1b[2J'); os.write(1, b'x\n' * 500_000); random.seed(1); os.chdir('/')")
    rude = janken(*arguments)
    assert rude.stdout == polite.stdout
    assert rude.stderr.startswith("[bot.py] \\x1b[2J\n[bot.py] x\n")
    assert rude.stderr.endswith("not shown\n")
    assert len(rude.stderr) < 200_000


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_is_left_behind(folder, tmp_path_factory, ending, workers):
    pids, temporary = tmp_path_factory.mktemp("out") / "pids", tmp_path_factory.mktemp("temporary")
    bot_that(
        "child = subprocess.Popen(['sleep', '99']); "
        f"print(os.getppid(), os.getpid(), child.pid, file=open('{pids}', 'a')); time.sleep(99)"
    )
    flags = ["--repeat=2", f"--workers={workers}", f"--timeout={99 if ending else 0.5}"]
    with subprocess.Popen(
        [*JANKEN, "tournament", "bot.py", "rock", *flags],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(temporary)},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        wait_until(lambda: pids.exists() and len(pids.read_text().split()) >= 3 * workers)
        if ending:  # Ctrl-C reaches the whole group, and `kill` only the first process
            (os.killpg if ending == signal.SIGINT else os.kill)(run.pid, ending)
        assert b"Traceback" not in run.stderr.read()
        assert run.wait() == {None: 0, signal.SIGINT: 130}.get(ending, -(ending or 0))
    wait_until(lambda: not any(map(is_running, pids.read_text().split())), patience=10)
    wait_until(lambda: not os.listdir(temporary), patience=10)
