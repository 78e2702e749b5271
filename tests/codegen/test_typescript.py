"""The generated TypeScript, through the real tsc and Node."""

import json
import random
import re
import shutil
import subprocess

import pytest

from janken import Rules
from janken.codegen import typescript_source
from janken.codegen.names import TAKES_A_SKIN_TONE
from tests.checkers import NODE_TOOLS, SAME, needs_tsc, tsc, union
from tests.codegen.games import GAMES, MISTAKES, calls, random_game
from tests.helpers import AWKWARD, EMOJI, EXAMPLES, OUTCOME, SETS_OF_SHAPES, cycle_of, janken, write

pytestmark = needs_tsc

PRELUDE = """
import { whoWins, type WhoWins } from "./referee";
import * as game from "./referee";
"""


def compile_with(rules, lines):
    write("referee.ts", typescript_source(rules))
    write("test.ts", PRELUDE + SAME + "\n".join(lines))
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


def test_each_rule_has_its_name(folder):
    lines = [
        'same<game.RockCrushesScissors<"scissors", "👊🏿">, "win">(true);',
        'same<game.RockCrushesScissors<"rock", "scissors">, "lose">(true);',
        'same<game.RockCrushesScissors<"rock", "paper" | "rock">, never>(true);',
        'same<game.SpockVaporizesRock<game.Move, game.Move>, "win" | "lose">(true);',
        "const any = <A extends game.Move>(a: A): game.Outcome => whoWins(a, a);",
    ]
    compile_with(Rules.load("rpsls"), lines)
    lines = ['same<game.Shape2Wins<"1" | "3", "2">, "win">(true);']
    compile_with(Rules.load("cycle:9"), lines)


@pytest.mark.slow
def test_who_wins_is_exact_for_random_games(folder):
    rng = random.Random(0)
    games = [*GAMES.values(), *map(random_game, range(20)), Rules.load("cycle:11")]
    games.append(Rules.from_dict(cycle_of([f"✊\u200d{n}" for n in range(77)])))  # 1,386 spellings
    lines = []
    for number, rules in enumerate(games):
        write(f"game{number}.ts", typescript_source(rules))
        lines.append(f'import type {{ WhoWins as W{number} }} from "./game{number}";')
        moves = [text for shape in rules.shapes for text in (shape, *rules.aliases(shape))]
        sides = [([a], [b]) for a in rules.shapes[:6] for b in rules.shapes[:6]]
        sides += ([rng.choices(moves, k=rng.randint(1, 3)) for _ in "ab"] for _ in range(20))
        for theirs, yours in sides:
            expected = union(rules.who_wins(a, b) for a in theirs for b in yours)
            lines.append(f"same<W{number}<{union(theirs)}, {union(yours)}>, {expected}>(true);")
    tsc(write("test.ts", SAME + "\n".join(lines)))


def test_every_style_of_an_emoji_is_a_move_though_it_is_written_once(folder):
    tones = ["", *"🏻🏼🏽🏾🏿"]
    hands = [
        f"✌{a}{tone}{b}" for tone in tones for a, b in [("", ""), ("\ufe0f", ""), ("", "\ufe0f")]
    ]
    moves = union([*hands, "✌\ufe0e", "✂", "✂\ufe0e", "✂\ufe0f", "s", "scissor", "scissors"])
    lines = [f"same<game.Scissors, {moves}>(true);"]
    lines.append(
        f"console.log([{moves.replace(' | ', ', ')}].every(game.isMove), game.isMove('✂🏽'));"
    )
    compile_with(Rules.load("classic"), lines)
    assert node("test.js").split() == ["true", "false"]
    source = typescript_source(Rules.load("classic"))
    assert source.count("✌") == 1
    assert len(source.encode()) < 8000


def test_the_error_for_a_typo_names_move(folder):
    with pytest.raises(AssertionError, match="not assignable to parameter of type 'Move'"):
        compile_with(Rules.load("classic"), ['whoWins("rok", "paper");'])


def test_prettier_would_change_nothing(folder):
    sources = {
        name: janken("types", name, "--lang=typescript").stdout for name in ("classic", "rpsls")
    }
    files = [write(f"{name}.ts", source) for name, source in sources.items()]
    subprocess.run([NODE_TOOLS / "prettier", "--check", *files], check=True)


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
