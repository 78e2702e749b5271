// Glico, the stair game, for any number of players: each winner of a throw climbs its stake.
//
//   janken types examples/janken.toml --lang typescript > examples/referee.ts
//   tsc --strict --module commonjs examples/stairs.ts
//   node examples/stairs.js "guu paa ✊" "ちょき ✋ パー" "✌ ✌ ✌" "石 紙 石"

import { parse, stake, why, winners, type Shape } from "./referee";

declare const process: { argv: string[]; exitCode?: number };

const TOP = 12;

// Add a shape to the rule file, and neither of these compiles until it has its case.
const HANDS: Record<Shape, string> = { グー: "✊", チョキ: "✌", パー: "✋" };

function chant(shape: Shape): string {
  switch (shape) {
    case "グー":
      return "gu-ri-ko";
    case "チョキ":
      return "chi-yo-ko-re-i-to";
    case "パー":
      return "pa-i-na-tsu-pu-ru";
  }
}

function play(throws: string[]): void {
  const steps: number[] = [];
  for (const line of throws) {
    const shapes = line.trim().split(/\s+/).map(parse);
    const ahead = winners(shapes);
    console.log(shapes.map((shape) => HANDS[shape]).join(" ") + (ahead.length ? "" : " a draw"));
    for (const player of ahead) {
      const shape = shapes[player];
      const beaten = shapes.filter((other) => other !== shape)[0];
      steps[player] = (steps[player] ?? 0) + stake(beaten, shape);
      const climb = `player ${player + 1} climbs to ${steps[player]}`;
      console.log(`  ${why(beaten, shape)}: ${climb}, ${chant(shape)}`);
    }
    const arrived = ahead.filter((player) => steps[player] >= TOP);
    for (const player of arrived) console.log(`Player ${player + 1} is at the top.`);
    if (arrived.length) return;
  }
}

try {
  play(process.argv.slice(2));
} catch (error) {
  if (!(error instanceof RangeError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
