"""The lessons in examples/, through the real checkers."""

import json
import random
import re
import runpy
import shutil

import pytest

from tests.checkers import CHECKERS, REFUSED, SAME, assert_checked, literal, needs_tsc, tsc, union
from tests.helpers import (
    EMOJI,
    EXAMPLES,
    OUTCOME,
    PART_1,
    PART_2,
    ROOT,
    ROUNDS,
    SETS_OF_SHAPES,
    write,
)


def assert_compiles(lines):
    for name in ("who_wins.ts", "score.ts"):
        shutil.copy(EXAMPLES / name, name)
    imports = 'import type * as w from "./who_wins";\nimport type { Score } from "./score";'
    tsc("--noEmit", write("test.ts", imports + SAME + "\n".join(lines)))


@needs_tsc
def test_who_wins_is_exact_for_every_pair_of_unions(folder):
    lines = ['// @ts-expect-error\ntype Typo = w.WhoWins<"rok", w.Paper>;']
    lines.append("same<w.RockCrushesScissors<w.Rock, w.Paper>, never>(true);")
    for theirs in SETS_OF_SHAPES:
        for yours in SETS_OF_SHAPES:
            a, b = (union(map(EMOJI.get, side)) for side in (theirs, yours))
            expected = union(OUTCOME[opponent, you] for opponent in theirs for you in yours)
            lines.append(f"same<w.WhoWins<{a}, {b}>, {expected}>(true);")
    assert_compiles(lines)


@needs_tsc
def test_the_checker_scores_guides(folder):
    rng = random.Random(2)
    guides = [[one] for one in ROUNDS] + [rng.choices(ROUNDS, k=k) for k in (*range(2, 45), 2500)]
    lines = []
    for rounds in [*guides, ["B Z"] * 2500]:
        for part, points, end in ((1, PART_1, ""), (2, PART_2, "\n")):
            text = json.dumps("\n".join(rounds) + end)
            lines.append(f"same<Score<{text}, {part}>, {sum(map(points.get, rounds))}>(true);")
    lines.append(r'same<Score<"\ufeffA Y\r\nB X\r\nC Z\r\n", 1>, 15>(true);')
    for bad in ("A Q", "A Y\n\nB X", "AY", "A Y B X", "A Y\n" * 7 + "oops\n" + "A Y\n" * 7):
        lines.append(f"same<Score<{json.dumps(bad)}, 1>, never>(true);")
    assert_compiles(lines)


def test_the_python_lesson_runs_as_it_is_typed():
    who_wins = runpy.run_path(str(EXAMPLES / "who_wins.py"))["who_wins"]
    assert {(a, b): who_wins(EMOJI[a], EMOJI[b]) for a, b in OUTCOME} == OUTCOME


@pytest.mark.slow
@pytest.mark.parametrize("checker", CHECKERS)
def test_the_checkers_infer_the_python_lesson(checker, tmp_path):
    shutil.copy(EXAMPLES / "who_wins.py", tmp_path)
    lines = ["from typing import Literal, assert_type", "from who_wins import who_wins"]
    for (a, b), outcome in OUTCOME.items():
        lines.append(f"assert_type(who_wins({EMOJI[a]!r}, {EMOJI[b]!r}), {literal([outcome])})")
    assert_checked(checker, tmp_path, [*lines, 'who_wins("rock", "paper")' + REFUSED])


def test_the_manual_quotes_the_lessons_as_they_are():
    page = (ROOT / "docs/types.md").read_text(encoding="utf-8")
    lessons = "".join(path.read_text(encoding="utf-8") for path in EXAMPLES.glob("who_wins.*"))
    quoted = re.findall(r"(?ms)^```(?:typescript|python)\n(.*?)^```", page)
    assert quoted and all(block in lessons for block in quoted)
