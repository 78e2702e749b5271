"""The generated TypeScript, through the real tsc and Node."""

import json
import shutil
import subprocess
import sys

import pytest

from janken import Rules
from janken.codegen import typescript_source
from janken.codegen.names import TAKES_A_SKIN_TONE
from tests.helpers import AWKWARD, EMOJI, OUTCOME, ROOT, SETS_OF_SHAPES, cycle_of, write

TSC = ROOT / ".venv/node/node_modules/.bin/tsc"
pytestmark = pytest.mark.skipif(
    not (shutil.which("node") and TSC.exists()), reason="the TypeScript tests need Node and npm"
)

PRELUDE = """
import { whoWins, type WhoWins } from "./referee";
type Same<A, B> = [A, B] extends [B, A] ? (0 extends 1 & A ? false : true) : false;
function same<A, B>(proof: Same<A, B>): void {}
"""


def union(values):
    return " | ".join(map(json.dumps, sorted(set(values))))


def compile_with(rules, lines):
    write("referee.ts", typescript_source(rules))
    write("test.ts", PRELUDE + "\n".join(lines))
    flags = ["--strict", "--noUncheckedIndexedAccess", "--module", "commonjs"]
    return subprocess.run([TSC, *flags, "test.ts"], capture_output=True, text=True)


def node(*arguments):
    return subprocess.check_output(["node", *arguments], encoding="utf-8")


def test_the_classic_game(folder):
    lines = []
    for (opponent, you), outcome in OUTCOME.items():
        a, b, result = union([EMOJI[opponent]]), union([EMOJI[you]]), f"{opponent}_{you}"
        lines += [
            f'same<WhoWins<{a}, {b}>, "{outcome}">(true);',
            f"const {result} = whoWins({a}, {b}); console.log({result});",
            f'same<typeof {result}, "{outcome}">(true);',
        ]
    for theirs in SETS_OF_SHAPES:
        for yours in SETS_OF_SHAPES:
            expected = union(OUTCOME[opponent, you] for opponent in theirs for you in yours)
            lines.append(f"same<WhoWins<{union(theirs)}, {union(yours)}>, {expected}>(true);")
    done = compile_with(Rules.load("classic"), lines)
    assert done.returncode == 0, done.stdout
    assert node("test.js").split() == list(OUTCOME.values())


def test_mistakes_do_not_compile(folder):
    lines = [
        'same<WhoWins<"rock", "paper">, "lose">(true);',
        'type Typo = WhoWins<"rok", "paper">;',
        'whoWins("rok", "paper");',
    ]
    errors = compile_with(Rules.load("classic"), lines).stdout
    assert [line in errors for line in ("(3,", "(4,", "(5,", "(6,")] == [False, True, True, True]


def test_awkward_words_stay_text(folder):
    lines = []
    for position, name in enumerate(AWKWARD):
        pair = f"{union([AWKWARD[position - 1]])}, {union([name])}"
        lines.append(f'same<WhoWins<{pair}>, "win">(true); console.log(whoWins({pair}));')
    done = compile_with(Rules.from_dict(cycle_of(AWKWARD, verb="*/")), lines)
    assert done.returncode == 0, done.stdout
    assert node("test.js").split() == ["win"] * len(AWKWARD)


def test_which_emoji_take_a_skin_tone():
    script = r"""for (let c = 0; c < 0x20000; c++)
        if (/\p{Emoji_Modifier_Base}/u.test(String.fromCodePoint(c))) console.log(c)"""
    ours = {code for code in range(sys.maxunicode) if TAKES_A_SKIN_TONE.match(chr(code))}
    assert ours == set(map(int, node("-e", script).split()))
