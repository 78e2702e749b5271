"""The fixed text of a generated TypeScript module.

A shape's type may have any capitalized name that is not reserved, so the text names no other
global type, and its own constants are in lower case. It compiles for any target, ES5 included.
"""

RESERVED_NAMES = (
    *("INDEX", "OUTCOMES", "Move", "Opponent", "Outcome", "WhoWins", "You"),
    *("JSON", "Object", "RangeError"),
)
# Each of these gives way to a shape of its name.
OWN_NAMES = ("Shape", "SHAPES", "Draw", "Lookup", "When", "Style", "Tone")

CASE = '  | (Opponent extends {theirs} ? {When}<You, {yours}, "{outcome}"> : never)'
DRAW = "type {Draw}<Opponent, You> =\n{cases};"
# The rules take a step for each shape and spelling, and tsc gives up after five million steps. So
# in the largest games, `WhoWins` looks up what a move beats and what it draws with.
LOOKUP = "type {Lookup} = {{\n{entries}}};"
LOOKED_UP = """\
  | (Opponent extends {Lookup}[You]["beats"] ? "win" : never)
  | (You extends {Lookup}[Opponent]["beats"] ? "lose" : never)
  | (Opponent extends {Lookup}[You]["draws"] ? "draw" : never)"""
SHAPE_TYPE = "export type {0} = (typeof spellings.{0})[number];"

MODULE = r"""// A typed referee. Change the rule file, not this one, and write it again with:
//   $command

/// <reference lib="es2017" />

// The rules. Each gives your outcome where it applies, and `never` elsewhere.

$rules

/** Whether you win, lose or draw. For unions, every outcome that is possible. */
export type WhoWins<Opponent extends Move, You extends Move> =
$referee;

type $When<You, Thrown, Result> = You extends Thrown ? Result : never;

export type Outcome = "win" | "lose" | "draw";

/** The shapes' names, in the order of the rules. */
$shapes

/** A shape by its name alone. */
export type $Shape = (typeof $SHAPES)[number];

// Each shape in all its spellings, and then any of them.
$types
$move

/** The rules again, for run time: a winner, a verb, the losers and the stake. */
const wins: [string, string, string[], number][] = [
$wins];

/** Whether you win, lose or draw. */
export function whoWins<Opponent extends Move, You extends Move>(
  opponent: Opponent,
  you: You,
): WhoWins<Opponent, You>;
export function whoWins(opponent: Move, you: Move): Outcome {
  const gain = stake(opponent, you);
  return gain > 0 ? "win" : gain < 0 ? "lose" : "draw";
}

/** What you gain: negative for a loss, and 0 for a draw. */
export function stake(opponent: Move, you: Move): number {
  const [theirs, yours] = [shapeOf(opponent), shapeOf(you)];
  return (winOf(yours, theirs)?.by ?? 0) - (winOf(theirs, yours)?.by ?? 0);
}

/** The reason for the outcome, such as "paper covers rock". */
export function why(opponent: Move, you: Move): string {
  const [theirs, yours] = [shapeOf(opponent), shapeOf(you)];
  if (yours === theirs) return `both throw $${yours}`;
  const win = winOf(yours, theirs) ?? winOf(theirs, yours);
  return win?.sentence ?? `$${yours} draws with $${theirs}`;
}

/** Every shape that gives you this outcome against the opponent's. */
export function shapesFor(opponent: Move, outcome: Outcome): $Shape[] {
  if (!["win", "lose", "draw"].includes(outcome)) {
    const given = JSON.stringify(outcome);
    throw new RangeError(`unknown outcome $${given}; use win, lose or draw`);
  }
  return $SHAPES.filter((yours) => whoWins(opponent, yours) === outcome);
}

/**
 * The positions of those whose shape beats a shape shown and loses to none.
 * They count from 0. If there is none, the throw is a draw.
 */
export function winners(shapes: readonly Move[]): number[] {
  const thrown = shapes.map((move, i) =>
    shapeOf(move, `move $${i + 1} (position $${i}): `),
  );
  const shown = Array.from(new Set(thrown));
  const ahead = shown.filter(
    (yours) =>
      shown.some((theirs) => winOf(yours, theirs)) &&
      !shown.some((theirs) => winOf(theirs, yours)),
  );
  const positions = thrown.map((yours, i) => (ahead.includes(yours) ? i : -1));
  return positions.filter((i) => i >= 0);
}

/** Whether text that is known only at run time is one of the spellings. */
export function isMove(text: string): text is Move {
  return exact.has(text);
}

/** The shape for text in any case and skin tone, or else a RangeError. */
export function parse(text: string): $Shape {
  return exact.get(text) ?? folded.get(fold(text)) ?? shapeOf(text);
}

function shapeOf(move: string, place = ""): $Shape {
  const shape = exact.get(move);
  if (shape !== undefined) return shape;
  throw new RangeError(`$${place}unknown shape $${JSON.stringify(move)}`);
}

function winOf(winner: string, loser: string) {
  return winsByPair.get(`$${winner}\n$${loser}`);
}

/** What is left of a spelling without case, outer space, normal form and style. */
function fold(text: string): string {
  const ignored = Array.from($ignored);
  const bare = Array.from(text).filter((c) => !ignored.includes(c));
  // A round trip folds case, but would dot the dotless i.
  const caseless = Array.from(bare.join("").normalize("NFKC"), (c) =>
    c === "\u0131" ? c : c.toLowerCase().toUpperCase().toLowerCase(),
  );
  return caseless.join("").normalize("NFKC").trim();
}

// An emoji may end in an invisible mark of style, and a hand in a skin tone.
const styles = ["", "\ufe0e", "\ufe0f"] as const;
const tones = ["🏻", "🏼", "🏽", "🏾", "🏿"] as const;
type $Style = (typeof styles)[number];
type $Tone = (typeof tones)[number];

function spelled<
  Word extends string,
  Emoji extends string = never,
  Hand extends string = never,
>(words: Word[], emoji: Emoji[] = [], hands: Hand[] = []) {
  const all: string[] = words.slice();
  for (const one of [...emoji, ...hands]) {
    all.push(...styles.map((style) => one + style));
  }
  for (const hand of hands) {
    for (const tone of tones) {
      all.push(hand + tone, `$${hand}$${tone}\ufe0f`, `$${hand}\ufe0f$${tone}`);
    }
  }
  type Styled = `$${Emoji | Hand}$${$Style}`;
  type Toned = `$${Hand}$${$Tone | `$${$Tone}\ufe0f` | `\ufe0f$${$Tone}`}`;
  return all as (Word | Styled | Toned)[];
}

/** Each shape's words, its emoji and its hands, in the order of the rules. */
const spellings = {
$spellings
};

const exact = new Map<string, $Shape>();
const folded = new Map<string, $Shape>();
Object.values<string[]>(spellings).forEach((moves, position) => {
  for (const move of moves) {
    exact.set(move, $SHAPES[position]!);
    folded.set(fold(move), $SHAPES[position]!);
  }
});

const winsByPair = new Map<string, { sentence: string; by: number }>();
for (const [winner, verb, losers, by] of wins) {
  for (const loser of losers) {
    const sentence = `$${winner} $${verb} $${loser}`;
    winsByPair.set(`$${winner}\n$${loser}`, { sentence, by });
  }
}
"""
