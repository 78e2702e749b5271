import pytest

from tests.helpers import janken, terminal, write


@pytest.mark.parametrize("ending", ["quit\n", "\x03", "\x04"])
def test_in_a_terminal(ending):
    with terminal("play", "rock") as screen:
        for typed, reply in [("p", "You win"), ("rok", "did you mean 'rock'"), ("✌🏽", "You lose")]:
            screen.expect("Your throw: ")
            screen.type(f"{typed}\n")
            screen.expect(reply)
        screen.expect("Your throw: ")
        screen.type(ending)
        screen.expect("Final score after 2 throws: you 1, rock 1, 0 draws.")
        assert screen.process.wait() == 0


def test_the_bot_chooses_before_the_move_is_read(folder):
    bot = write("bot.py", "def agent():\n    open('chosen', 'w').close()")
    with terminal("play", bot, "--no-scratch") as screen:
        screen.expect("Your throw: ")
        assert (folder / "chosen").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_piped_moves_under_other_rules(encoding):
    moves = "L\r\n\r\nSpock\r\n🖖\r\nquit\r\nrock".encode(encoding)
    shown = janken("play", "rock", "--rules", "rpsls", input=moves).stdout
    assert "spock vaporizes rock" in shown
    assert shown.endswith("you 2, rock 1, 0 draws.\n")


def test_a_letter_that_fits_two_shapes(folder):
    rules = write("r.toml", 'queen = ["quill"]\nquill = []')
    done = janken("play", "quill", "--rules", rules, input=b"q\nqueen\n")
    assert "could be queen or quill" in done.stderr
    assert "after 1 throw:" in done.stdout


def test_the_champion_is_the_default_and_a_habit_is_shown():
    shown = janken("play", input=b"r\np\ns\n" * 10).stdout
    assert shown.startswith("You play champion")
    assert "habit: you throw what beats your own last shape (29 times out of 29" in shown


def test_a_bot_that_fails(folder):
    bot = write("bot.py", "def agent(observation):\n    return [0][observation.step]")
    shown = janken("play", bot, input=b"p\np\n").stdout
    assert "forfeited at throw 2: IndexError at bot.py:2" in shown
    assert "after 1 throw:" in shown


@pytest.mark.parametrize(
    ("moves", "ending"),
    [
        (
            b"p\nr\ns\np\np\n",
            "You are first to 2.\nFinal score after 4 throws: you 2, rock 1, 1 draw.",
        ),
        (b"s\ns\np\n", "rock is first to 2.\nFinal score after 2 throws: you 0, rock 2, 0 draws."),
        (b"p\n", "draws.\n\nFinal score after 1 throw: you 1, rock 0, 0 draws."),
    ],
)
def test_first_to(moves, ending):
    assert janken("play", "rock", "--first-to=2", input=moves).stdout.endswith(f"{ending}\n")


def test_stakes_are_shown(folder):
    rules = write("r.toml", "b = []\n[a]\nbeats = { b = 2.5 }")
    shown = janken("play", "a", "--rules", rules, input=b"b\nb\n").stdout
    assert "You lose 2.5: a beats b" in shown
    assert shown.endswith("your net stakes -5.\n")
