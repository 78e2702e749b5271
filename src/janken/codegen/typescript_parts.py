"""The fixed text of a generated TypeScript module. No user's text goes into a comment.

A shape's type may have any capitalized name that is not reserved, so the text names no other
global type, and its own constants are in lower case. It compiles for any target, ES5 included.
"""

RESERVED_NAMES = (
    *("INDEX", "OUTCOMES", "Move", "Opponent", "Outcome", "WhoWins", "You"),
    *("JSON", "Object", "RangeError"),
)

MODULE = r"""// A typed referee, written by `janken types`. Change the rule file, not this one.
// The opponent comes first, and each result is yours.

/// <reference lib="es2015" />

export type Outcome = "win" | "lose" | "draw";

/** The shapes' names, in the order of the rules. */
export const $SHAPES = $shapes as const;

/** A shape by its name alone. */
export type $Shape = (typeof $SHAPES)[number];

// Each shape in all its spellings, and then any of them.
$types
export type Move = keyof typeof INDEX;

/** Whether you win, lose or draw. For unions, it is every outcome that is possible. */
export type WhoWins<Opponent extends Move, You extends Move> =
  (typeof OUTCOMES)[(typeof INDEX)[Opponent]][(typeof INDEX)[You]];

/** Whether text that is known only at run time is one of the spellings. */
export function isMove(text: string): text is Move {
  return Object.prototype.hasOwnProperty.call(INDEX, text);
}

/** The shape for text in any case and skin tone. Throws a RangeError if the text spells none. */
export function parse(text: string): $Shape {
  const shape = isMove(text) ? $SHAPES[INDEX[text]] : folded.get(fold(text));
  if (shape === undefined) throw new RangeError("unknown shape " + JSON.stringify(text));
  return shape;
}

/** Whether you win, lose or draw. */
export function whoWins<Opponent extends Move, You extends Move>(
  opponent: Opponent,
  you: You,
): WhoWins<Opponent, You>;
export function whoWins(opponent: Move, you: Move): Outcome {
  return OUTCOMES[position(opponent)][position(you)];
}

/** The reason for the outcome, such as "paper covers rock". */
export function why(opponent: Move, you: Move): string {
  const theirs = $SHAPES[position(opponent)];
  const yours = $SHAPES[position(you)];
  const won = winOf.get(pair(yours, theirs));
  const lost = winOf.get(pair(theirs, yours));
  if (won) return [yours, won.verb, theirs].join(" ");
  if (lost) return [theirs, lost.verb, yours].join(" ");
  return yours === theirs ? "both throw " + yours : yours + " draws with " + theirs;
}

/** What you gain: negative for a loss, and 0 for a draw. */
export function stake(opponent: Move, you: Move): number {
  const theirs = $SHAPES[position(opponent)];
  const yours = $SHAPES[position(you)];
  return (winOf.get(pair(yours, theirs))?.by ?? 0) - (winOf.get(pair(theirs, yours))?.by ?? 0);
}

/** Every shape that gives you this outcome against the opponent's. */
export function shapesFor(opponent: Move, outcome: Outcome): $Shape[] {
  if (outcome !== "win" && outcome !== "lose" && outcome !== "draw") {
    throw new RangeError("unknown outcome " + JSON.stringify(outcome) + "; use win, lose or draw");
  }
  const row: readonly Outcome[] = OUTCOMES[position(opponent)];
  return $SHAPES.filter((_, column) => row[column] === outcome);
}

/**
 * The positions of those whose shape beats a shape shown and loses to none.
 * They count from 0. If there is none, the throw is a draw.
 */
export function winners(shapes: readonly Move[]): number[] {
  const thrown = shapes.map((move, i) => position(move, `move $${i + 1} (position $${i}): `));
  const shown = Array.from(new Set(thrown));
  const ahead = shown.filter((yours) => {
    const outcomes = shown.map((theirs): Outcome => OUTCOMES[theirs][yours]);
    return outcomes.indexOf("win") >= 0 && outcomes.indexOf("lose") < 0;
  });
  const positions: number[] = [];
  thrown.forEach((yours, i) => {
    if (ahead.indexOf(yours) >= 0) positions.push(i);
  });
  return positions;
}

function position(move: string, place = ""): (typeof INDEX)[Move] {
  if (!isMove(move)) throw new RangeError(place + "unknown shape " + JSON.stringify(move));
  return INDEX[move];
}

function pair(winner: string, loser: string): string {
  return winner + "\n" + loser;
}

/** What is left of a spelling without case, outer space, normal form and style. */
function fold(text: string): string {
  const bare = Array.from(text).filter((c) => ignored.indexOf(c) < 0).join("");
  // JavaScript has no case folding. A round trip does the same, but would dot the dotless i.
  const caseless = Array.from(bare.normalize("NFKC"), (c) =>
    c === "\u0131" ? c : c.toLowerCase().toUpperCase().toLowerCase(),
  );
  return caseless.join("").normalize("NFKC").trim();
}

const ignored = $ignored;

/** Each win: the winner, the verb, the losers and the stake. */
const wins: [string, string, string[], number][] = [
$wins];

/** Each spelling's row and column in OUTCOMES. */
const INDEX = {
$index
} as const;

/** A row for each of the opponent's shapes, and a column for each of yours. */
const OUTCOMES = [
$outcomes
] as const;

const folded = new Map<string, $Shape>();
for (const move of Object.keys(INDEX)) folded.set(fold(move), $SHAPES[position(move)]);

const winOf = new Map<string, { verb: string; by: number }>();
for (const [winner, verb, losers, by] of wins) {
  for (const loser of losers) winOf.set(pair(winner, loser), { verb, by });
}
"""
