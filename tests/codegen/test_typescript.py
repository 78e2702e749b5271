"""The generated TypeScript, through the real tsc and Node."""

import json
import re
import shutil
import subprocess

import pytest

from janken import Rules
from janken.codegen import typescript_source
from janken.codegen.names import TAKES_A_SKIN_TONE
from tests.codegen.games import GAMES, MISTAKES, calls, random_game
from tests.helpers import AWKWARD, EMOJI, EXAMPLES, OUTCOME, ROOT, SETS_OF_SHAPES, janken, write

TSC = ROOT / ".venv/node/node_modules/.bin/tsc"
pytestmark = pytest.mark.skipif(
    not (shutil.which("node") and TSC.exists()), reason="the TypeScript tests need Node and npm"
)

PRELUDE = """
import { whoWins, type WhoWins } from "./referee";
import * as game from "./referee";
type Same<A, B> = [A, B] extends [B, A] ? (0 extends 1 & A ? false : true) : false;
function same<A, B>(proof: Same<A, B>): void {}
"""


def union(values):
    return " | ".join(map(json.dumps, sorted(set(values))))


def tsc(*arguments):
    flags = ["--strict", "--module", "commonjs"]
    done = subprocess.run([TSC, *flags, *arguments], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout


def compile_with(rules, lines):
    write("referee.ts", typescript_source(rules))
    write("test.ts", PRELUDE + "\n".join(lines))
    tsc("--noUncheckedIndexedAccess", "test.ts")


def refused(line):
    return f"// @ts-expect-error\n{line}"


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
    compile_with(Rules.load("classic"), lines)
    assert node("test.js").split() == list(OUTCOME.values())


def test_what_compiles_and_what_does_not(folder):
    switch = "function {}(shape: game.Shape): number {{ switch (shape) {{ {} return 1; }} }}"
    sound = [
        'same<game.Shape, "rock" | "paper" | "scissors">(true);',
        'same<typeof game.SHAPES, readonly ["rock", "paper", "scissors"]>(true);',
        'const hands: Record<game.Shape, string> = { rock: "", paper: "", scissors: "" };',
        switch.format("whole", 'case "rock": case "paper": case "scissors":'),
        "same<ReturnType<typeof game.parse>, game.Shape>(true);",
        'const best: game.Shape[] = game.shapesFor("🪨", "win");',
        'const text: string = game.why(game.parse("R"), "✂\\ufe0e");',
        'const numbers: number[] = [game.stake("r", "📜"), ...game.winners(game.SHAPES)];',
    ]
    unsound = [
        'same<WhoWins<"rock", "paper">, "lose">(true);',
        'type Typo = WhoWins<"rok", "paper">;',
        'whoWins("rok", "paper");',
        'const few: Record<game.Shape, string> = { rock: "", paper: "" };',
        switch.format("partial", 'case "rock": case "paper":'),
        'const alias: game.Shape = "🪨";',
        'game.why("rok", "paper");',
        'game.stake("rock", text);',
        'game.shapesFor("rock", "tie");',
        'game.winners(["rock", "paper", "rok"]);',
        "game.SHAPES.pop();",
    ]
    compile_with(Rules.load("classic"), [*sound, *map(refused, unsound)])


def test_awkward_words_stay_text(folder):
    lines = [f"same<game.Shape, {union(AWKWARD)}>(true);"]
    for position, name in enumerate(AWKWARD):
        lines.append(
            f'same<WhoWins<{union([AWKWARD[position - 1]])}, {union([name])}>, "win">(true);'
        )
    compile_with(GAMES["awkward"], lines)


def test_a_shapes_type_keeps_its_name_and_the_newer_export_gives_way(folder):
    lines = [
        'same<[game.Shape, game.Shape_, game.SHAPES], ["shape", "shape!", "SHAPES"]>(true);',
        'same<[game.Map, game.WINS], ["map", "WINS"]>(true);',
        "same<game.Shape__, (typeof game.SHAPES_)[number]>(true);",
    ]
    compile_with(GAMES["clashing"], lines)


CALLER = """
const calls = JSON.parse(require("fs").readFileSync("calls.json", "utf8"));
console.log(JSON.stringify(calls.map(([game, name, given]) => {
  try {
    return require(`./${game}.js`)[name.replace(/_(.)/, (_, c) => c.toUpperCase())](...given);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return { refused: error.message };
  }
})));
"""


def test_each_function_answers_as_the_rules_do(folder):
    games = GAMES | {f"random{seed}": random_game(seed) for seed in range(20)}
    files = [write(f"{name}.ts", typescript_source(rules)) for name, rules in games.items()]
    tsc("--noUncheckedIndexedAccess", "--noUnusedLocals", "--isolatedModules", *files)
    asked = [(name, *call) for name, rules in games.items() for call in calls(rules)]
    write("calls.json", json.dumps([*asked, *(("five", *mistake) for mistake in MISTAKES)]))
    answers = json.loads(node("-e", CALLER))
    for (*call, expected), answer in zip(asked, answers[: len(asked)], strict=True):
        shown = "unknown" if isinstance(answer, dict) else answer
        assert shown == (list(expected) if isinstance(expected, tuple) else expected), call
    for (*_, message), answer in zip(MISTAKES, answers[len(asked) :], strict=True):
        assert re.match(message, answer["refused"])


def test_the_example_game(folder):
    shutil.copy(EXAMPLES / "stairs.ts", folder)
    write("referee.ts", janken("types", EXAMPLES / "janken.toml", "--lang", "typescript").stdout)
    tsc("stairs.ts")
    assert node(
        "stairs.js", "guu paa ✊", "ちょき ✋ パー", "✌ ✌ ✌", "石 紙 石", "石 紙"
    ).splitlines() == [
        "✊ ✋ ✊",
        "  パー wraps グー: player 2 climbs to 6, pa-i-na-tsu-pu-ru",
        "✌ ✋ ✋",
        "  チョキ cuts パー: player 1 climbs to 6, chi-yo-ko-re-i-to",
        "✌ ✌ ✌ a draw",
        "✊ ✋ ✊",
        "  パー wraps グー: player 2 climbs to 12, pa-i-na-tsu-pu-ru",
        "Player 2 is at the top.",
    ]


def test_which_emoji_take_a_skin_tone():
    script = r"""for (let c = 0; c < 0x20000; c++) {
        const text = String.fromCodePoint(c);
        if (/\p{Assigned}/u.test(text)) console.log(c, +/\p{Emoji_Modifier_Base}/u.test(text));
    }"""
    # Node's Unicode data may be older than ours, so only what it has assigned can be compared.
    theirs = dict(map(int, line.split()) for line in node("-e", script).splitlines())
    assert {code for code in theirs if TAKES_A_SKIN_TONE.match(chr(code))} == {
        code for code, takes_one in theirs.items() if takes_one
    }
