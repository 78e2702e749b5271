from tests.helpers import janken, janken_json, terminal, write


def words(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_bots():
    names = [line.split()[0] for line in janken("bots").stdout.splitlines()]
    assert {"champion", "random", "nash", "rotate", "copy", "beat-last", "markov"} < set(names)


def test_match(folder):
    bot = write("bot.py", "def player(prev_play): return 'P'")
    lines = words(janken("match", bot, "rotate", "--throws", 10, "--seed", 3).stdout)
    assert lines[1:3] == ["bot.py fcc 4 57.1%", "rotate built-in 3 42.9%"]
    assert lines[-1] == "bot.py wins by 1: 10 throws, 3 draws; seed 3."


def test_tournament():
    result = janken_json("tournament", "rock", "paper", "--seed", 1)
    assert result["table"] == {"paper": {"rock": 1000}, "rock": {"paper": -1000}}
    best = {"player": "paper", "mean": 1000, "low": 1000, "high": 1000, "forfeits": 0}
    assert result["standings"][0].items() >= best.items()
    lines = words(janken("tournament", "rock", "paper", "rock", "--throws", 10).stdout)
    assert "2 rock -5.0 -5.0 to -5.0 0 cannot be told apart from place 3" in lines
    assert "1 paper - 10.0 10.0" in lines


def test_rate():
    result = janken_json("rate", "rock", "paper", "scissors", "--throws", 5, "--seed", 1)
    expected = {"seed": 1, "return": 0, "low": 0, "high": 0, "exploitability": 5, "aggregate": -5}
    expected |= {"forfeits": [], "opponents": {"paper": -5, "scissors": 5}}
    assert result.items() >= expected.items()


def test_a_long_run_shows_progress(folder):
    bot = write("slow.py", "import time\ntime.sleep(0.3)\ndef agent(): return 0")
    with terminal("rate", bot, "rock", "--throws=1", "--repeat=6", "--workers=1") as screen:
        assert "/6" in screen.expect("return: 0.0")
