import ast
import os
import re
import sys
from itertools import combinations
from typing import Literal, get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from janken import Rules
from janken.codegen import python_source, typescript_source
from janken.codegen.overloads import plan_overloads
from janken.codegen.python_parts import SPARE_MYPY
from tests.checkers import CHECKERS, REFUSED, assert_checked, literal
from tests.codegen.games import GAMES, MISTAKES, calls, random_game
from tests.helpers import cycle_of, janken, rule_tables, write


def loaded(rules):
    names = {"__name__": "generated"}
    exec(python_source(rules), names)
    return names


@settings(max_examples=30)
@given(rule_tables())
def test_the_module_agrees_with_the_rules(drawn):
    table, outcomes = drawn
    rules = Rules.from_dict(table)
    module = loaded(rules)
    for (opponent, you), outcome in outcomes.items():
        assert module["who_wins"](opponent, you) == rules.who_wins(opponent, you) == outcome
        assert module["WhoWins"][Literal[opponent], Literal[you]].outcome == outcome


def test_it_needs_only_the_standard_library():
    nodes = list(ast.walk(ast.parse(python_source(Rules.load("rpsls")))))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {node.names[0].name for node in nodes if isinstance(node, ast.Import)}
    assert "typing" in modules
    assert modules <= sys.stdlib_module_names


def test_only_parse_takes_loose_spellings():
    module = loaded(Rules.load("rpsls"))
    assert module["parse"](" SPOCK ") == module["parse"]("🖖🏽") == "spock"
    assert module["who_wins"]("🦎", "🖖🏽") == "lose"
    with pytest.raises(ValueError, match="did you mean 'spock'"):
        module["who_wins"]("Spock", "rock")


@pytest.mark.parametrize("rules", [*GAMES.values(), *map(random_game, range(20))])
def test_each_function_answers_as_the_rules_do(rules):
    module = loaded(rules)
    for function, arguments, expected in calls(rules):
        try:
            answer = module[function](*arguments)
        except ValueError:
            answer = "unknown"
        assert (answer, type(answer)) == (expected, type(expected)), (function, arguments)


@pytest.mark.parametrize(("function", "arguments", "message"), MISTAKES)
def test_a_mistake_at_run_time(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        loaded(GAMES["five"])[function](*arguments)


def test_one_text_is_not_taken_for_a_list_of_its_letters():
    with pytest.raises(ValueError, match="a list of shapes"):
        loaded(GAMES["five"])["winners"]("rps")


def test_the_shapes_by_name():
    module = loaded(GAMES["glico"])
    assert module["SHAPES"] == get_args(module["Shape"]) == ("グー", "チョキ", "パー")
    assert set(module["__all__"]) == {
        *("グー", "チョキ", "パー", "Move", "Outcome", "Shape", "SHAPES", "WhoWins"),
        *("parse", "shapes_for", "stake", "who_wins", "why", "winners"),
    }


def test_a_shapes_type_keeps_its_name_and_the_newer_export_gives_way():
    module = loaded(GAMES["clashing"])
    names = ("Shape", "Shape_", "SHAPES", "Protocol", "Iterable")
    shapes = ("shape", "shape!", "SHAPES", "protocol", "iterable")
    assert [module[name] for name in names] == [Literal[shape] for shape in shapes]
    assert module["SHAPES_"] == get_args(module["Shape__"]) == GAMES["clashing"].shapes
    assert {*names, "SHAPES_", "Shape__"} <= set(module["__all__"])


@pytest.mark.parametrize("emoji", ["\U0001faf7", "\U0001fafa"])
def test_hands_newer_than_python_take_a_skin_tone(emoji):
    module = loaded(Rules.from_dict({"push": {"aliases": [emoji], "beats": ["b"]}, "b": []}))
    assert module["who_wins"]("b", f"{emoji}🏾") == "win"


def test_shapes_that_differ_by_the_text_style_alone_stay_apart():
    rules = Rules.from_dict(cycle_of(["✂", "✂\ufe0e", "\ufe0e"]))
    module = loaded(rules)
    assert tuple(module["parse"](f" {shape}\ufe0f") for shape in rules.shapes) == rules.shapes
    assert module["who_wins"]("✂\ufe0f", "✂\ufe0e") == "win"


def test_the_rules_come_first_and_each_overload_names_its_own():
    source = python_source(Rules.load("classic"))
    assert source.index('("rock", "crushes"') < source.index("def who_wins") < source.index("👊🏿")
    overload = 'def who_wins(opponent: Rock, you: Paper) -> Literal["win"]'
    assert f"# paper covers rock\n@overload\n{overload}" in source


def test_no_name_gives_orders_from_a_comment():
    source = python_source(Rules.from_dict(cycle_of(["type: ignore", "mypy: x", "fmt: on"])))
    assert not re.search(r"# (type: ignore|mypy: x|fmt: on) beats", source)


@pytest.mark.parametrize(("language", "mark"), [("python", "#"), ("typescript", "//")])
def test_the_header_gives_the_command_as_text(folder, language, mark):
    os.mkdir("secret")
    path = write('secret/coding=utf-7 """\nboom\u2028.txt', "a beats b")
    source = janken("types", path, "--lang", language).stdout
    (line,) = (line for line in source.splitlines() if "boom" in line)
    assert line.startswith(f"""{mark}   janken types 'coding=utf-7 ""\"\\nboom\\u2028.txt'""")
    assert "secret" not in source
    if language == "python":
        exec(source.encode(), {"__name__": "generated"})


@pytest.mark.parametrize("generate", [python_source, typescript_source])
def test_lines_are_short(generate):
    rules = Rules.from_dict(cycle_of([*"✊✋✌", *(f"shape {n}" for n in range(98))]))
    assert max(map(len, generate(rules).splitlines())) <= 130


@settings(max_examples=40)
@given(rule_tables(most=30), st.randoms(use_true_random=True))
def test_unions_are_exact_up_to_the_documented_sizes_and_never_too_narrow(drawn, rng):
    names, outcomes = drawn
    table = [[outcomes[opponent, you] for you in names] for opponent in names]
    size, overloads = len(table), plan_overloads(table)
    for _ in range(50):
        rows, columns = (set(rng.sample(range(size), rng.choice([1, 2, size]))) for _ in "ab")
        chosen = next(o for o in overloads if rows <= set(o.rows) and columns <= set(o.columns))
        possible = {table[row][column] for row in rows for column in columns}
        fewest, most = sorted([len(rows), len(columns)])
        if size <= 7 or (size <= 25 and fewest == 1) or most == 1:
            assert set(chosen.results) == possible
        else:
            assert set(chosen.results) >= possible


A_GAME = f"""
def hand(shape: five.Shape) -> int:
    match shape:
        case "rock" | "paper" | "scissors": return 1
        case "lizard" | "spock": return 2
        case _: assert_never(shape)
def forgetful(shape: five.Shape) -> int:
    match shape:
        case "rock" | "paper" | "scissors" | "lizard": return 1
        case _: assert_never(shape){REFUSED}
def play(text: str, move: five.Move, moves: list[five.Move], outcome: five.Outcome) -> None:
    shape = five.parse(text)
    assert_type(shape, five.Shape)
    assert_type(five.SHAPES, tuple[five.Shape, ...])
    assert_type(five.who_wins(shape, move), five.Outcome)
    assert_type(five.why(shape, "🖖🏽"), str)
    assert_type(five.stake(move, shape), int)
    assert_type(five.shapes_for(move, outcome), tuple[five.Shape, ...])
    assert_type(five.winners([shape, move, "🪨"]), tuple[int, ...])
    five.winners(moves)
    five.winners(map(five.parse, text.split()))
    hand(move){REFUSED}
    five.why(text, "rock"){REFUSED}
    five.winners([text]){REFUSED}
    five.winners(text){REFUSED}
    five.who_wins(move, "rok"){REFUSED}
assert_type(halves.stake("a", "b"), float)
assert_type(glico.WhoWins[glico.グー, glico.パー].outcome, Literal["win"])
assert_type(clashing.parse(""), clashing.Shape__)
five.why("rok", "paper"){REFUSED}
five.stake("rock", "rok"){REFUSED}
five.shapes_for("rok", "win"){REFUSED}
five.shapes_for("rock", "tie"){REFUSED}
five.winners(["rock", "rok"]){REFUSED}
five.parse(1){REFUSED}
"""


@pytest.mark.slow
@pytest.mark.parametrize("checker", CHECKERS)
def test_the_checkers_referee_generated_modules(checker, tmp_path):
    games = GAMES | {
        "wide": Rules.load("cycle:27"),
        "hands": Rules.from_dict(cycle_of("✊✋✌👌🖖🤘🤙👍👎")),
    }
    lines = ["from typing import Literal, assert_never, assert_type", f"import {', '.join(games)}"]
    lines += A_GAME.splitlines()
    for name, rules in games.items():
        source = python_source(rules)
        if name not in ("five", "wide", "hands"):  # mypy checks the inside of the quick ones
            source = source.replace(SPARE_MYPY, "")
        (tmp_path / f"{name}.py").write_text(source, encoding="utf-8")
        lines.append(f"{name}.who_wins('rok', {rules.shapes[0]!r}){REFUSED}")
        for opponent in rules.shapes[:2]:
            for you in rules.shapes[-5:]:
                expected, types = literal([rules.who_wins(opponent, you)]), literal([opponent])
                lines += [
                    f"assert_type({name}.who_wins({opponent!r}, {you!r}), {expected})",
                    f"assert_type({name}.WhoWins[{types}, {literal([you])}].outcome, {expected})",
                ]
    five = games["five"]
    for theirs in [("rock", "paper"), ("scissors", "spock")]:
        for yours in combinations(five.shapes[2:], 2):
            expected = literal(five.who_wins(a, b) for a in theirs for b in yours)
            a, b = (" | ".join(f"five.{s.title()}" for s in side) for side in (theirs, yours))
            lines.append(f"assert_type(five.WhoWins[{a}, {b}].outcome, {expected})")
    assert_checked(checker, tmp_path, lines)


@pytest.mark.slow
def test_pyrefly_refuses_a_typo_among_hundreds_of_shapes(tmp_path):
    (tmp_path / "huge").mkdir()  # in a folder, so that only its use is checked
    (tmp_path / "huge/__init__.py").write_text(python_source(Rules.load("cycle:259")), "utf-8")
    lines = ["import huge", 'huge.why(huge.parse("1"), "259")']
    lines += ['huge.who_wins("rok", "1")' + REFUSED, 'shape: huge.Shape = "rok"' + REFUSED]
    assert_checked("pyrefly", tmp_path, lines)
