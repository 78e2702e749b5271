import json

import pytest

from janken import Rules, RulesError
from tests.helpers import EXAMPLES, cycle_of, write

DUEL = Rules.load(EXAMPLES / "duel.toml")
TEXTS = {
    "toml": (EXAMPLES / "duel.toml").read_text(encoding="utf-8"),
    "json": json.dumps({"$schema": "x"} | DUEL.to_dict(), indent=1, ensure_ascii=False),
}


def test_the_example():
    assert DUEL.why("🏹", "blade") == "sword cuts bow"
    assert DUEL.who_wins("shield", "spear") == DUEL.who_wins("spear", "shield") == "draw"


@pytest.mark.parametrize("suffix", ["toml", "TOML", "json", "JSON"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_saved_another_way(tmp_path, suffix, encoding, line_end):
    path = tmp_path / f"duel.{suffix}"
    path.write_bytes(TEXTS[suffix.lower()].replace("\n", line_end).encode(encoding))
    assert Rules.load(path) == DUEL


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"a": [], "b": []}, "'a' and 'b' have no result"),
        ({"a": ["b"], "b": ["a"]}, "'a' and 'b' beat each other"),
        ({"a": ["b"], "b": {"draws": ["a"]}}, "'a' and 'b' are listed under both"),
        ({"a": ["a", "b"], "b": []}, "'a' beats itself"),
        ({"rock": ["papr"], "paper": []}, "unknown shape 'papr'; did you mean 'paper'"),
        ({"a": {"beat": ["b"]}, "b": []}, "unknown key 'beat'"),
        ({"a": ["b"], "b": [], "A": []}, "'a' is given twice"),
        ({"a": {"aliases": ["B"], "beats": ["b"]}, "b": []}, "'B' is shared by 'b' and 'a'"),
        ({"a": []}, "at least 2 shapes"),
        ({"$next": 1, "a": ["b"], "b": []}, "newer janken"),
        ({"a\nb": ["c"], "c": []}, "line break or another control"),
        ({"a": {"beats": {"b": "\x1b[1m"}}, "b": []}, r"'\\x1b\[1m', holds a line break"),
        ({"a": {"aliases": ["\t1"], "beats": ["b"]}, "b": []}, "control character"),
        ({"a": "b", "b": []}, "must be a table, or a list"),
        ({"a": [1], "1": []}, "must be text in quotes"),
        ({str(n): [] for n in range(1002)}, "more than 1,001"),
        (["a", "b"], "must be a table"),
    ],
)
def test_a_fault(table, message):
    with pytest.raises(RulesError, match=message):
        Rules.from_dict(table)


def test_all_faults_come_at_once():
    with pytest.raises(RulesError) as caught:
        Rules.from_dict({str(n): [] for n in range(10)})
    lines = str(caught.value).splitlines()
    assert (lines[0], len(lines), lines[-1].strip()) == ("45 faults:", 22, "and 25 more")


def test_one_missing_pair_among_thousands_is_named():
    table = cycle_of([f"s{n}" for n in range(101)])
    del table["s70"]["beats"]["s33"]
    with pytest.raises(RulesError, match=r"^'s33' and 's70' have no result"):
        Rules.from_dict(table)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("r.toml", 'a = ["b"]\n\nb = [oops]\n', "r.toml, line 3: .*TOML"),
        ("r.json", '{"a": ["b"],\n "b": [,]}', "r.json, line 2: .*JSON"),
        ("r.json", '{"a": ["b"], "b": [], "a": ["b"]}', "'a' is given twice"),
        ("r.toml", '[a]\nbeats = ["b"]\n[b]\n[a]\n', "line 4: .*twice"),
        ("r.json", "[" * 100_000, "nested too deeply"),
        ("r.toml", "a = " + "[" * 100_000, "nested too deeply"),
        ("r.toml", "a." * 100_000 + "a = 1", "nested too deeply"),
        ("r.toml", "", "at least 2 shapes"),
        ("r.toml", "\0\1", "binary"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file(folder, name, text, message):
    with pytest.raises(RulesError, match=message):
        Rules.load(write(name, text))


def test_no_file_to_read(folder):
    with open("huge.json", "wb") as file:
        file.truncate(64 * 1024 * 1024 + 1)
    for name, message in [("huge.json", "64 MB"), (".", "folder"), ("rpsl", "mean 'rpsls'")]:
        with pytest.raises(RulesError, match=message):
            Rules.load(name)
