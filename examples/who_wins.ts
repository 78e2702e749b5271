// Rock, paper, scissors, refereed by the type checker. docs/types.md explains each step.
// The opponent comes first, and the outcome is yours.

export type Rock = "👊🏻";
export type Paper = "🖐🏾";
export type Scissors = "✌🏽";
export type Move = Rock | Paper | Scissors;

// A rule applies either way round: you win by it, or you lose by it.
// Where it does not apply, it gives `never`, which is the type with no values.
type Beats<Winner, Loser, Opponent, You> =
  | (You extends Winner ? (Opponent extends Loser ? "win" : never) : never)
  | (Opponent extends Winner ? (You extends Loser ? "lose" : never) : never);

export type RockCrushesScissors<Opponent, You> = Beats<Rock, Scissors, Opponent, You>;
export type ScissorsCutsPaper<Opponent, You> = Beats<Scissors, Paper, Opponent, You>;
export type PaperCoversRock<Opponent, You> = Beats<Paper, Rock, Opponent, You>;

// A draw is a rule like the others, and not what is left over.
export type Draw<Opponent, You> = Opponent extends You ? "draw" : never;

// `never` drops out of a union, which leaves the outcome of the rule that applies.
export type WhoWins<Opponent extends Move, You extends Move> =
  | RockCrushesScissors<Opponent, You>
  | ScissorsCutsPaper<Opponent, You>
  | PaperCoversRock<Opponent, You>
  | Draw<Opponent, You>;

// Hover over these in your editor.
export type Covered = WhoWins<Rock, Paper>; // "win"
export type Either = WhoWins<Paper, Paper | Scissors>; // "win" | "draw"
