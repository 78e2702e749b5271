"""The JSON API, through a real server."""

import csv
import json
import tomllib
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode
from xml.etree import ElementTree

import pytest

from janken import Rules
from janken.arena import Game
from tests.helpers import OUTCOME, PART_1, PART_2, ROUNDS, cycle_of, janken, terminal
from tests.web.server import serving

MARKUP = "<img src=x onerror=alert(1)>"
GLICO = {"shapes": ["rock", "paper", "scissors"], "cells": [[0, -6, 3], [6, 0, -6], [-3, 6, 0]]}


def play(server, game, moves):
    answers = []
    for move in moves:
        answers.append(server.ask("throw", {"game": game, "move": move}))
        game = answers[-1]["game"]
    return answers


def shares(analysis):
    return {shape["name"]: shape["share"] for shape in analysis["shapes"]}


def test_every_listed_player_plays_every_listed_rule_set(server):
    choices = server.ask("choices")
    assert {"champion", "markov"} <= choices["players"].keys()
    for bot in choices["players"]:
        for rules in choices["rules"]:
            started = server.ask("game", {"bot": bot, "rules": rules.replace(":N", ":7")})
            move = started["shapes"][0]["name"]
            assert play(server, started["game"], [move])[0]["throw"]["you"] == move


def test_throws_are_refereed_and_summed(server):
    game = server.ask("game", {"bot": "rotate"})["game"]
    answers = play(server, game, ["📄", "Paper", "paper", "p"])
    for answer, opponent in zip(answers, ["rock", "paper", "scissors", "rock"], strict=True):
        assert answer["throw"]["opponent"] == opponent
        assert answer["throw"]["outcome"] == OUTCOME[opponent, "paper"]
    assert answers[-1]["throw"]["why"] == "paper covers rock"
    assert answers[-1]["score"] == {"win": 2, "draw": 1, "lose": 1, "lead": 1}
    resumed = server.ask("resume", {"game": answers[-1]["game"]})
    assert [throw["lead"] for throw in resumed["throws"]] == [1, 1, 0, 1]


def test_a_habit_shows_once_the_throws_show_it(server):
    answers = play(server, server.ask("game", {"seed": 1})["game"], ["rock"] * 20)
    assert answers[1]["habit"] is None
    assert "throw rock" in answers[-1]["habit"]


def test_the_bot_has_chosen_and_a_repeated_request_counts_once(server):
    game = play(server, server.ask("game", {"seed": 2})["game"], "rpsrrp")[-1]["game"]
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda move: play(server, game, move)[0], "rrrpsr"))
    assert len({answer["throw"]["opponent"] for answer in answers}) == 1
    assert answers[0] == answers[1] == answers[2] == answers[5]


def test_another_server_goes_on_with_the_same_game(server, folder):
    moves = "rpsrrpssprrsppsr"
    unbroken = play(server, server.ask("game", {"seed": 3})["game"], moves)
    with serving(folder) as other:
        assert play(other, unbroken[7]["game"], moves[8:]) == unbroken[8:]


def test_a_long_game_goes_on_as_if_it_had_never_left(server):
    game = Game("champion", seed=5)
    for move in "rpsrr" * 50:
        game.play(move)
    saved = game.to_dict()
    with ThreadPoolExecutor(2) as pool:
        one, again = pool.map(lambda _: play(server, saved, "s")[0], range(2))
    game.play("s")
    assert one == again
    assert (one["game"], one["habit"]) == (game.to_dict(), str(game.habit()))
    assert "damaged" in server.refusal("resume", {"game": saved | {"you": "?" * 250}})


def test_a_bad_move_changes_nothing(server):
    game = server.ask("game", {"seed": 4})["game"]
    assert "unknown shape 'rok'" in server.refusal("throw", {"game": game, "move": "rok"})
    assert server.ask("resume", {"game": game})["throws"] == []


@pytest.mark.parametrize("bot", ["bot.py", "kaggle:bot.py", "cmd:touch ran", "openspiel:rockbot"])
def test_no_request_names_a_program(server, home, bot):
    assert "built-in" in server.refusal("game", {"bot": bot})
    saved = server.ask("game", {"bot": "markov"})["game"]
    forged = json.loads(json.dumps(saved).replace('"markov"', json.dumps(bot)))
    assert "built-in" in server.refusal("resume", {"game": forged})
    assert not (home / "ran").exists()


def test_no_request_names_a_file(server):
    for route in ("game", "rules", "export/toml"):
        assert "built-in" in server.refusal(route, {"rules": "duel.toml"})
    assert "built-in" in server.refusal("rules", GLICO | {"like": "duel.toml"})
    assert server.refusal("rules", {"text": "duel.toml"})
    assert server.refusal("rules/file?name=duel.toml", b"")
    saved = server.ask("game", {})["game"]
    assert server.refusal("resume", {"game": saved | {"rules": "duel.toml"}})
    assert server.send("/../routes.py")[0] == 404


@pytest.mark.parametrize(
    ("host", "status"), [("localhost:1", 200), ("127.0.0.1", 200), ("example.com", 400)]
)
def test_a_foreign_host_is_refused(server, host, status):
    for path in ("/", "/api/choices"):
        assert server.send(path, headers={"Host": host})[0] == status


def test_another_sites_page_is_refused(server):
    own = f"http://127.0.0.1:{server.port}"
    assert server.send("/api/game", {}, {"Origin": own})[0] == 200
    routes = ["game", "resume", "throw", "rules", "rules/file", "balance", "export/csv", "guide"]
    for origin in ("https://example.com", "http://127.0.0.1:1", f"{own}.example.com", "null"):
        for route in routes:
            assert server.send(f"/api/{route}", {}, {"Origin": origin})[0] == 403


@pytest.mark.parametrize("route", ["game", "resume", "throw", "rules", "balance", "export/csv"])
def test_malformed_requests_get_a_sentence(server, route):
    keys = ["bot", "seed", "game", "move", "rules", "text", "shapes", "cells", "table"]
    bodies = [b"", b"[]", b"\xff", b"[" * 100_000, b'{"rules": "\\ud800"}']
    bodies += [dict.fromkeys(keys, value) for value in (1.5, True, [], [[None]], {"a": 1}, "?")]
    for body in bodies:
        assert server.refusal(route, body)


def test_limits(server):
    large = cycle_of([f"shape {number}" for number in range(203)])
    for route, body in [
        ("game", {"rules": "cycle:1001"}),
        ("game", {"rules": large}),
        ("rules/file?name=large.json", large),
        ("rules", {"text": json.dumps(large)}),
        ("balance", {"rules": "cycle:203"}),
        ("rules", {"shapes": list(large), "cells": []}),
        ("resume", {"game": server.ask("game", {})["game"] | {"rules": "cycle:203"}}),
    ]:
        assert "201 shapes" in server.refusal(route, body)
    status, text = server.send("/api/guide", b"", {"Content-Length": str(10**10)})
    assert (status, "8 MB" in text) == (413, True)
    status, text = server.send("/api/guide", iter([b"A Y\n" * 2**21, b"A Y\n"]))
    assert (status, "8 MB" in text) == (413, True)


def test_an_unfinished_upload_blocks_nobody(server):
    with server.connect() as slow:
        slow.request("POST", "/api/guide", b"A Y\n", {"Content-Length": "8"})
        assert play(server, server.ask("game", {})["game"], "r")[0]["throw"]["you"] == "rock"
        slow.send(b"B X\n")
        assert json.load(slow.getresponse())["part1"] == 8 + 1


def test_rules_in_every_form(server):
    table = ";rock;paper;scissors\nrock;0;-6;3\npaper;6;0;-6\nscissors;-3;6;0\n"
    for route, body in [
        ("rules", GLICO),
        ("rules", {"text": table}),
        ("rules/file?name=glico.csv", table.encode("utf-16")),
    ]:
        analysis = server.ask(route, body)
        assert shares(analysis) == pytest.approx({"rock": 0.4, "paper": 0.2, "scissors": 0.4})
        assert analysis["cells"] == GLICO["cells"]


def test_an_edit_keeps_verbs_and_aliases_where_they_apply(server):
    cells = [[0, 2, 3], [-2, 0, 0], [-3, 0, 0]]
    grid = {"shapes": ["rock", "r", "scissors"], "cells": cells, "like": "classic"}
    rock = dict(server.ask("rules", grid)["rules"])["rock"]
    assert rock["beats"]["scissors"] == {"verb": "crushes", "by": 3}
    assert "👊" in rock["aliases"]
    assert "r" not in rock["aliases"]


def test_numeric_names_keep_their_order(server):
    rules = server.ask("rules", GLICO | {"shapes": ["b", "2", "1"]})["rules"]
    assert [name for name, _ in rules] == ["b", "2", "1"]
    started = server.ask("game", {"rules": rules})
    assert [shape["name"] for shape in started["shapes"]] == ["b", "2", "1"]


def test_a_renamed_shape_keeps_its_designers_words_and_drops_built_in_ones(server):
    grid = GLICO | {"shapes": ["paper", "rock", "new"], "was": ["rock", "paper", None]}
    like = {"rock": {"aliases": ["stone", "flint"]}, "paper": {"beats": {"rock": "wraps"}}}
    rules = dict(server.ask("rules", grid | {"like": like, "without": ["flint"]})["rules"])
    assert rules["rock"]["beats"] == {"paper": {"verb": "wraps", "by": 6}}
    assert (rules["paper"]["aliases"], rules["new"]["aliases"]) == (["stone"], [])
    rules = dict(server.ask("rules", grid | {"like": "classic"})["rules"])
    assert (rules["rock"]["beats"], rules["paper"]["aliases"]) == ({"paper": 6}, [])
    assert "'was'" in server.refusal("rules", grid | {"like": like, "was": ["rock"]})


def test_a_table_keeps_its_units_and_cells_stay_stakes(server):
    text = "Attacker →,a,b\na,1,2\nb,0.5,1\n"
    choices = server.ask("rules", {"text": text}, 400)["choices"]
    assert [choice["reading"] for choice in choices] == [{"rows": "attack"}, {"rows": "defend"}]
    query = urlencode({"name": "a.csv", "reading": '{"rows": "defend"}'})
    answer = server.ask(f"rules/file?{query}", text.encode())
    assert (answer["table"], answer["units"]) == ([["1", "2"], ["0.5", "1"]], "multipliers")
    assert answer["cells"] == [[0, -1.5], [1.5, 0]]
    grid = {"shapes": ["a", "b"], "table": answer["table"], "reading": answer["reading"]}
    assert server.ask("rules", grid)["cells"] == answer["cells"]
    for reading in ({"most_shapes": 999}, {"rows": 1}, {"read": []}, "rows"):
        assert server.refusal("rules", {"text": text, "reading": reading})
        assert server.refusal("balance", grid | {"reading": reading})


def test_a_win_may_be_a_word_among_stakes_but_a_multiplier_is_never_negative(server):
    grid = {"shapes": ["a", "b", "c"], "table": [[None, "Win", -2], [None] * 3, [None] * 3]}
    answer = server.ask("rules", grid | {"reading": {"cells": "stakes"}})
    assert answer["cells"] == [[0, 1, -2], [-1, 0, 0], [2, 0, 0]]
    grid["table"][0][1] = 1
    assert "below 0" in server.refusal("rules", grid | {"reading": {"cells": "multipliers"}})


def test_a_repeated_pair_is_refused(server):
    pairs = [["a", ["b"]], ["b", ["c"]], ["c", ["a"]], ["a", ["b"]]]
    for route in ("game", "rules", "balance", "export/csv"):
        assert "'a' is given twice" in server.refusal(route, {"rules": pairs})


def test_balancing_answers_as_the_command_does(server):
    asked = {"rules": "well", "target": {"well": 0.1}}
    answer = server.ask("balance", asked)
    printed = janken("balance", "well", "--target", "well=10%", "--json").stdout
    assert answer.items() >= json.loads(printed).items()
    assert server.ask("balance", asked | {"rules": answer["rules"]})["changes"] == []
    for wish, words in [
        ({"keep": ["rock"]}, "too much is kept"),
        ({"keep": [1]}, "spelled with text"),
        ({"keep": "rock"}, "'keep', as a list"),
        ({"target": {"rok": 0.1}}, "unknown shape"),
        ({"target": {"rock": "ten"}}, "from 0% to 100%"),
        ({"target": []}, "'target', as an object"),
    ]:
        assert words in server.refusal("balance", asked | wish)


def test_faults_name_their_cells(server):
    cells = [[0, "lots", 3], [6, 0, -6], [-3, 6, 0]]
    faults = server.ask("rules", GLICO | {"cells": cells}, 400)["faults"]
    assert [fault["shapes"] for fault in faults] == [["rock", "paper"]]


def test_exports(server):
    def export(form, rules="classic"):
        status, text = server.send(f"/api/export/{form}", {"rules": rules})
        assert status == 200
        return text

    assert tomllib.loads(export("toml"))["paper"]["beats"] == {"rock": "covers"}
    assert json.loads(export("json"))["paper"]["beats"] == {"rock": "covers"}
    assert list(csv.reader(export("csv").splitlines()))[1] == ["rock", "0", "-1", "1"]
    for language in ("python", "typescript"):
        assert export(language) == janken("types", "classic", "--lang", language).stdout
    picture = ElementTree.fromstring(export("svg", cycle_of([MARKUP, "b", "c"])))
    assert "<img src=x" in "".join(picture.itertext())  # a long name is cut short
    assert not picture.findall(".//{*}img")
    assert "typescript" in server.refusal("export/rust", {}, 404)


def test_a_guide(server):
    guide = "\r\n".join(ROUNDS[:4]).encode("utf-16")
    part1, part2 = (sum(table[line] for line in ROUNDS[:4]) for table in (PART_1, PART_2))
    scored = server.ask(f"guide?got={part1}", guide)
    assert (scored["part1"], scored["part2"], scored["rounds"]) == (part1, part2, 4)
    assert [row["points"] for row in scored["parts"][0]["rows"]] == [4, 8, 3, 1]
    assert "right for part 1" in scored["diagnosis"][0]
    refusal = server.ask("guide?name=mine.txt", b"A Y\nB Q\n", 400)
    assert (refusal["error"].startswith("mine.txt, line 2"), refusal["line"]) == (True, 2)


def test_a_port_in_use_gets_one_line(server):
    done = janken("serve", "--port", server.port, status=1)
    assert (
        done.stderr == f"janken: error: port {server.port} is in use; --port 0 picks a free one\n"
    )
    assert "65535" in janken("serve", "--port", 70000, status=1).stderr


def test_the_browser_opens_only_from_a_terminal(folder, monkeypatch):
    browser = folder / "browser"
    browser.write_text('#!/bin/sh\necho "opened $1" | tee -a opened\n')
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))
    with serving(folder) as piped:
        piped.ask("choices")
    assert not (folder / "opened").exists()
    with terminal("serve", "--port", "0") as screen:
        assert "Ctrl-C" in screen.expect("opened http://127.0.0.1:")


def test_a_restored_game_has_the_leads_of_the_unbroken_one(server):
    game = Game("b", rules=Rules.from_dict({"a": {"beats": {"b": 0.1}}, "b": []}))
    for _ in range(3):
        game.play("a")
    throws = server.ask("resume", {"game": game.to_dict()})["throws"]
    assert [throw["lead"] for throw in throws] == [0.1, 0.2, 0.3]
