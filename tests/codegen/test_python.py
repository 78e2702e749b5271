import ast
import sys
from itertools import combinations
from typing import Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from janken import Rules
from janken.codegen import python_source
from janken.codegen.overloads import plan_overloads
from tests.checkers import CHECKERS, REFUSED, assert_checked, literal
from tests.helpers import AWKWARD, cycle_of, rule_tables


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


def test_awkward_words_stay_text():
    module = loaded(Rules.from_dict(cycle_of(AWKWARD, verb='""" \\')))
    for position, name in enumerate(AWKWARD):
        assert module["who_wins"](AWKWARD[position - 1], name) == "win"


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


@pytest.mark.parametrize("checker", CHECKERS)
def test_the_checkers_referee_generated_modules(checker, tmp_path):
    games = {
        "five": Rules.load("rpsls"),
        "awkward": Rules.from_dict(cycle_of(AWKWARD)),
        "wide": Rules.load("cycle:27"),
        "hands": Rules.from_dict(cycle_of("✊✋✌👌🖖🤘🤙👍👎")),
        "level": Rules.from_dict({"a": {"draws": ["b"]}, "b": []}),
    }
    lines = ["from typing import Literal, assert_type", f"import {', '.join(games)}"]
    for name, rules in games.items():
        (tmp_path / f"{name}.py").write_text(python_source(rules), encoding="utf-8")
        lines.append(f"{name}.who_wins('rok', {rules.shapes[0]!r}){REFUSED}")
        for opponent in rules.shapes[:3]:
            for you in rules.shapes[-5:]:
                expected, types = literal([rules.who_wins(opponent, you)]), literal([opponent])
                lines += [
                    f"assert_type({name}.who_wins({opponent!r}, {you!r}), {expected})",
                    f"assert_type({name}.WhoWins[{types}, {literal([you])}].outcome, {expected})",
                ]
    five = games["five"]
    for theirs in [("rock", "paper"), ("scissors", "spock")]:
        for yours in combinations(five.shapes, 2):
            expected = literal(five.who_wins(a, b) for a in theirs for b in yours)
            a, b = (" | ".join(f"five.{s.title()}" for s in side) for side in (theirs, yours))
            lines.append(f"assert_type(five.WhoWins[{a}, {b}].outcome, {expected})")
    assert_checked(checker, tmp_path, lines)
