// Advent of Code 2022, day 2, scored by the type checker. docs/types.md explains each step.

import type { Move, Paper, Rock, Scissors, WhoWins } from "./who_wins";

// Types have no arithmetic. So a number is a tuple of that length, and joining two adds them.
type Count<N, SoFar extends 0[] = []> = SoFar["length"] extends N ? SoFar : Count<N, [...SoFar, 0]>;

// What the letters stand for: the opponent's shape, your shape in part 1, and your aim in part 2.
type Theirs = { A: Rock; B: Paper; C: Scissors };
type Yours = { X: Rock; Y: Paper; Z: Scissors };
type Aim = { X: "lose"; Y: "draw"; Z: "win" };

type ShapePoints<You> = Count<You extends Rock ? 1 : You extends Paper ? 2 : 3>;
type OutcomePoints<Outcome> = Count<Outcome extends "win" ? 6 : Outcome extends "draw" ? 3 : 0>;
type Points<Opponent extends Move, You extends Move> = [
  ...ShapePoints<You>,
  ...OutcomePoints<WhoWins<Opponent, You>>,
];

// Try each shape in turn, and keep the one that gives this outcome.
type ShapeFor<Opponent extends Move, Outcome, You = Move> = You extends Move
  ? WhoWins<Opponent, You> extends Outcome ? You : never
  : never;

// A line that is no round gives `never`, and so does any sum that it is a part of.
type Round<Line, Part> = Line extends `${infer WithoutCarriageReturn}\r`
  ? Round<WithoutCarriageReturn, Part>
  : Line extends `${infer Left extends keyof Theirs} ${infer Right extends keyof Yours}`
    ? Points<Theirs[Left], Part extends 1 ? Yours[Right] : ShapeFor<Theirs[Left], Aim[Right]>>
    : never;

// A few rounds, added up.
type Sum<Lines, Part> = Lines extends [infer First, ...infer Others]
  ? [...Round<First, Part>, ...Sum<Others, Part>]
  : [];

// The first lines of a guide, and the rest. The checker stops a loop after 1,000 steps, so a step
// takes five lines while it can.
type Split<Guide> =
  Guide extends `${infer A}\n${infer B}\n${infer C}\n${infer D}\n${infer E}\n${infer Rest}`
    ? [[A, B, C, D, E], Rest]
    : Guide extends `${infer Line}\n${infer Rest}` ? [[Line], Rest] : [[Guide], ""];

// A tuple may hold under 10,000 items, so the total is kept as hundreds and units.
type Total<Guide, Part, Hundreds extends 0[], Units> = Units extends 0[]
  ? Units extends [...Count<100>, ...infer Left]
    ? Total<Guide, Part, [...Hundreds, 0], Left>
    : Guide extends ""
      ? AsNumber<Hundreds["length"], Units["length"]>
      : Split<Guide> extends [infer Lines, infer Rest]
        ? Total<Rest, Part, Hundreds, [...Units, ...Sum<Lines, Part>]>
        : never
  : never;

// Write the digits side by side, and read them back: 109 and 4 make 10904.
type TwoDigits<N extends number> = N extends 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 ? `0${N}` : N;
type AsNumber<Hundreds extends number, Units extends number> = Hundreds extends 0
  ? Units
  : `${Hundreds}${TwoDigits<Units>}` extends `${infer N extends number}` ? N : never;

// Some editors save a byte order mark before the first line.
export type Score<Guide extends string, Part extends 1 | 2> = Guide extends `\ufeff${infer Rest}`
  ? Total<Rest, Part, [], []>
  : Total<Guide, Part, [], []>;

// Hover over these in your editor. For your own guide, paste it between backticks.
export type Part1 = Score<"A Y\nB X\nC Z", 1>; // 15
export type Part2 = Score<"A Y\nB X\nC Z", 2>; // 12
