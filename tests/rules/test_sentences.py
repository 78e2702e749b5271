import io

import pytest

from janken import Rules, RulesError
from tests.helpers import OUTCOME, write

REST = "\nPaper covers Rock\nScissors cut Paper\n"


@pytest.mark.parametrize(
    "text",
    [
        "Rock crushes Scissors" + REST,
        "- Rock crushes Scissors (Rock wins)." + REST,
        "1. **Rock** crushes _scissors_!" + REST,
        "Rock crushes Scissors, so Rock wins" + REST,
        "The rock smashes up the scissors" + REST,
        "A rock beats a scissors" + REST,
        "Scissors lose to Rock" + REST,
        "Scissors are crushed by Rock" + REST,
        "Scissors get smashed up by Rock" + REST,
        "Scissors beaten by Rock" + REST,
        "Scissors are weak against Rock" + REST,
        "Scissors fall into Rock (Rock wins)" + REST,
        '"Rock" makes short work of "Scissors"' + REST,
        "Scissors lose badly to Rock" + REST,
        "Scissors < Rock" + REST,
        "Scissors have been blunted by Rock" + REST,
        "Rock piloted by Scissors (Rock wins)" + REST,
        "Rock is strong against Scissors" + REST,
        "Rock is immune to Scissors" + REST,
        "Rock beats: Scissors" + REST,
        "Rock crushes Scissors" + REST + "~~Scissors beat Rock~~",
        "Scissors vs. Rock -> Rock wins" + REST,
        "Rock: crushes Scissors; loses to Paper" + REST,
        "Rock beats Scissors but is covered by Paper" + REST,
        "Rock>Scissors>Paper>Rock",
        "Rock crushes Scissors, Scissors cut Paper, and Paper covers Rock.",
        "Rock crushes Scissors. Scissors cut Paper. Paper covers Rock.",
        "Rock 🪨 crushes ✂️ Scissors" + REST,
        "ROCK BLUNTS SCISSORS BLADES" + REST,
        "Rock dulls Scissors' blades" + REST,
        "The rules of my game\nRock crushes Scissors" + REST,
        "Rock Paper Scissors\nRock crushes Scissors" + REST + "The same shapes tie.",
        "# Game\nRock, Paper, Scissors is a game for two.\n\n## Rules:\n\n* Rock crushes Scissors"
        "\n\n* Paper covers Rock\n\n* Scissors cut Paper\n\n## Built with\n- HTML\n- Plain old CSS",
    ],
)
def test_the_classic_game(text):
    rules = Rules.parse_text(text)
    assert len(rules.shapes) == 3
    assert {pair: rules.who_wins(*pair) for pair in OUTCOME} == OUTCOME
    assert rules.stake("scissors", "rock") == 1


def test_every_form_in_one_file(folder):
    text = """
        - Water puts out Fire (Water wins)
        - Fire burns Sponge and Paper.
        - Water loses to Sponge
        - Water is covered by Paper
        - Sponge draws with Paper
        - "Video game" > Paper
        - otherwise, a draw
        """
    rules = Rules.load(write("game.md", text))
    assert {shape: entry["beats"] for shape, entry in rules.to_dict().items()} == {
        "Water": {"Fire": "puts out"},
        "Fire": {"Sponge": "burns", "Paper": "burns"},
        "Sponge": {"Water": "beats"},
        "Paper": {"Water": "beats"},
        "Video game": {"Paper": "beats"},
    }
    assert rules.notices == ("Read as sentences: 'Water' beats 'Fire', and so on.",)


def test_declared_names_may_hold_anything():
    rules = Rules.parse_text(
        "shapes: E. Honda, Salt and Pepper, fire, Fire Dragon\n"
        "fire dragon and fire scare off e. honda\n"
        "Salt and Pepper get up the nose of Fire Dragon\n"
        "All other pairs tie"
    )
    assert rules.shapes == ("E. Honda", "Salt and Pepper", "fire", "Fire Dragon")
    assert rules.shapes_for("E. Honda", "win") == ("fire", "Fire Dragon")
    assert rules.verb("Salt and Pepper", "Fire Dragon") == "get up nose of"


@pytest.mark.parametrize("stake", ["by 3", "for 3 points", "(3)", "(+3 steps)", "(x3)", "(3,0)"])
def test_a_stake(stake):
    rules = Rules.parse_text(f"Rock crushes Scissors {stake}{REST}Scissors lose to Rock")
    assert (rules.stake("scissors", "rock"), rules.verb("rock", "scissors")) == (3, "crushes")


@pytest.mark.parametrize(
    "text",
    ["A beats B\nB beats C\nC beats A", "1 > 2\n2 beats 3\n1 is beaten by 3", "🪨 > ✂️ > 📄 > 🪨"],
)
def test_short_names(text):
    assert Rules.parse_text(text).payoffs == ((0, -1, 1), (1, 0, -1), (-1, 1, 0))


@pytest.mark.parametrize(
    ("sentence", "cause"),
    [
        ("Video game beats Paper", "two ways"),
        ("rock crushes video game", "two ways"),
        ("rock monster beats paper", "two ways"),
        ("Big Rock beats Paper", "in quotes"),
        ("Paper wraps Rock Monster", "change its meaning"),
        ("Well swallows Rock Scissors", "in quotes"),
        ("Well beats Rock, Scissors and Paper beat Well", "two ways"),
        ("Rock falls into Well", "two ways"),
        ("Rock forfeits to Well", "two ways"),
        ("Rock defers to Well", "two ways"),
        ("Rock shatters on Well", "two ways"),
        ("Rope ties Paper", "two ways"),
        ("Well does not beat Rock", "two ways"),
        ("Well is unaffected by Rock", "two ways"),
        ("Well piloted by Rock", "two ways"),
        ("Rock is trapped in Well", "two ways"),
        ("Rock gets stuck in Well", "two ways"),
        ("Rock is useless against Well", "two ways"),
        ("Rock is no good against Well", "two ways"),
        ("Rock is the same as Well", "two ways"),
        ("Rock struggles against Well", "two ways"),
        ("Rock takes damage from Well", "two ways"),
        ("Rock does nothing to Well", "two ways"),
        ("Well swallows Rock (draw)", "change its meaning"),
        ("Well swallows Rock (Well loses)", "change its meaning"),
        ("Well swallows Rock twice", "change its meaning"),
        ("Well swallows Rock by 2k", "change its meaning"),
        ("Well swallows Rock, 3 points", "write a stake as"),
        ("Well swallows Rock and Scissors by 3", "one shape or to all"),
        ("Well swallows everything", "name each"),
        ("Well swallows Rock/Scissors", "name each"),
        ("Nothing beats Rock", "name each"),
        ("Well swallows Rock?", "name each"),
        ("Well vs Rock", "two ways"),
        ("Well -> Rock", "not a rule"),
        ("Rock and Well tie", "not a rule"),
        ("nonsense", "not a rule"),
        ("Well swallows Rock (Rock wins)", "another winner"),
        ("Well swallows Rock (and Paper)", "change its meaning"),
        ("Well swallows Rock 2 times in 3", "change its meaning"),
        ("Well swallows Rock by 0", "above 0"),
        ("Rock beats Rock", "beats itself"),
        ("Rock beats Paper", "another result on line 2"),
        ("Rock draws with Paper", "another result on line 2"),
        ("shapes: Rock, Paper, Scissors, rock", "given twice"),
    ],
)
def test_a_fault_has_its_line(sentence, cause):
    with pytest.raises(RulesError, match=cause) as caught:
        Rules.parse_text(f"Rock crushes Scissors{REST}{sentence}\notherwise, a draw")
    assert [fault.line for fault in caught.value.faults] == [4]


@pytest.mark.parametrize("losers", [1001, 30_000])
def test_too_many_shapes(losers):
    with pytest.raises(RulesError, match="more than 1,001 shapes"):
        Rules.parse_text("".join(f"a beats b{number}\n" for number in range(losers)))


def test_numbers_and_pronouns_can_be_names():
    assert Rules.parse_text("1 beats both 2 and 3\n2 meets 3 (draw)").payoffs[0] == (0, -1, -1)
    assert Rules.parse_text('"Nothing" beats Rock\nRock < "Nothing"').shapes[0] == "Nothing"


def test_characters_that_were_lost_are_said():
    rules = Rules.load(io.BytesIO("ťava beats osol".encode("cp1250")))
    assert "check the names" in rules.notices[-1]


def test_a_first_shape_named_as_excels_separator():
    assert Rules.parse_text('sep=[\n"b"]\nb=[]').shapes == ("sep", "b")


def test_a_misspelled_name():
    with pytest.raises(RulesError, match="unknown shape 'Scisors'; did you mean 'Scissors'"):
        Rules.parse_text("shapes: Rock, Paper, Scissors\nRock crushes Scisors" + REST)
    with pytest.raises(RulesError, match="'Rock' and 'Scissors' have no result"):
        Rules.parse_text("Rock crushes Scisors" + REST)


def test_what_is_left_out_is_said():
    text = "Welcome to my game\n\nRock blunts Scissors blades" + REST
    assert Rules.parse_text(text).notices[1:] == (
        "Took 'Scissors blades' as 'Scissors'.",
        "Left out the text on line 1.",
    )


@pytest.mark.parametrize("name", ["r.txt", "r.md", "r.csv", "r.xlsx", "r"])
@pytest.mark.parametrize(
    "text",
    [
        '# a, b\n\n"a\\"" = ["b"]\nb = []',
        "['a\"']\nbeats = ['b']\n[b]",
        '\n{"a\\"": ["b"], "b": []}',
    ],
)
def test_toml_and_json_are_read_under_any_name(folder, name, text):
    assert Rules.load(write(name, text)).why('a"', "b") == 'a" beats b'
