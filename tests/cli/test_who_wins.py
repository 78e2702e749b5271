from tests.helpers import EXAMPLES, janken, janken_json, write


def test_two_moves_give_your_stake():
    assert janken_json("who-wins", "paa", "✊", "--rules", EXAMPLES / "janken.toml") == {
        "outcome": "lose",
        "opponent": "パー",
        "you": "グー",
        "why": "パー wraps グー",
        "stake": -6,
    }


def test_several_moves():
    shown = janken("who-wins", "rock", "paper", "📄").stdout
    assert shown == "winners (counting from 0): 1, 2: paper covers rock\n"
    assert janken_json("who-wins", "lizard", "✂\ufe0f", "--rules", "rpsls", "paper") == {
        "winners": [1],
        "shapes": ["lizard", "scissors", "paper"],
        "why": "scissors decapitates lizard; scissors cuts paper",
    }


def test_winners_with_different_shapes(folder):
    rules = write("r.toml", '"$unlisted" = "draw"\na = ["c"]\nb = ["c"]\nc = []\nd = []')
    shown = janken("who-wins", *"dcba", "--rules", rules).stdout
    assert shown == "winners (counting from 0): 2, 3: b beats c; a beats c\n"


def test_a_draw_among_several():
    assert janken("who-wins", "r", "🪨", "rock").stdout == "draw: all throw rock\n"
    assert janken_json("who-wins", "rock", "paper", "scissors")["winners"] == []


def test_an_unknown_move_among_several_is_named_with_its_position():
    done = janken("who-wins", "rock", "paper", "rok", "rock", status=1)
    assert "move 3 (position 2): unknown shape 'rok'" in done.stderr
    assert not done.stdout
