// "Balance it": the designer's wishes, the changes that the server proposes, and their applying.

/** @import { Analysis } from "./api.js" */
/** @import { Design } from "./design.js" */
/** @import { Change } from "./grid.js" */
import { ask, Refusal } from "./api.js";
import { analyse, designs, namesIn, typedGrid, withStakes, withWish } from "./design.js";
import {
  byId,
  counted,
  find,
  make,
  onClick,
  percent,
  reveal,
  rounded,
  setText,
  setValue,
  whenChanged,
} from "./dom.js";
import { showProblem } from "./problems.js";
import { Question } from "./question.js";
import { burst } from "./undo.js";

/**
 * @typedef {{target: Record<string, number>, changes: Change[], payoffs: number[][],
 *   ranges: Record<string, number[]> | null, notices: string[]}} Balancing
 * @typedef {Balancing & {before: Analysis}} Proposal
 */

const MOST_LISTED = 200; // changes; the grid marks them all

/**
 * All that a proposal depends on.
 * @param {Design} design
 */
function goalOf(design) {
  const names = namesIn(design);
  const keep = names.filter((_, place) => design.rows[place].isKept);
  const targets = design.rows.map(({ target }, place) => [names[place], target.trim()]);
  return { grid: typedGrid(design), keep, targets: targets.filter(([, text]) => text) };
}

/**
 * @param {ReturnType<typeof goalOf>} goal
 * @param {AbortSignal} signal
 * @returns {Promise<Proposal>}
 */
async function propose({ grid, keep, targets }, signal) {
  const target = Object.fromEntries(targets.map(([name, text]) => [name, shareIn(name, text)]));
  const before = await analyse(grid, signal);
  return { ...(await ask("balance", { rules: before.rules, target, keep }, signal)), before };
}

/**
 * @param {string} name
 * @param {string} text a percentage, with or without its sign
 */
function shareIn(name, text) {
  const share = Number(text.match(/^(\d+[.,]?\d*|[.,]\d+) ?%?$/)?.[1].replace(",", ".")) / 100;
  if (share <= 1) return share;
  const cause = `The target of ${name} must be a percentage from 0 to 100, not '${text}'.`;
  throw new Refusal(cause, { faults: [{ cause, shapes: [name], line: null }] });
}

export class Balancer {
  #proposal;
  /** @type {{keep: HTMLInputElement, target: HTMLInputElement}[]} */
  #wishes = [];
  #namesDrawn = "";

  /** @param {() => void} changed called when there is something new to draw */
  constructor(changed) {
    this.#proposal = new Question(propose, () => {
      changed();
      if (this.#proposal.answer) reveal(byId("proposal"));
    });
    onClick("balance", () => {
      this.#proposal.about(goalOf(designs.state));
      this.#proposal.insist();
      changed();
    });
    onClick("dismiss", () => {
      this.#proposal.about(null);
      changed();
      byId("balance").focus();
    });
    onClick("apply", () => this.#apply());
    find("#wishes", HTMLDetailsElement).open = designs.state.rows.some(
      (row) => row.isKept || row.target,
    );
  }

  /** The changes that are proposed for the design as it is now. */
  get changes() {
    return this.#proposal.answer?.changes;
  }

  draw() {
    const design = designs.state;
    this.#proposal.forgetUnlessAbout(goalOf(design));
    const { answer, refusal, isWaiting } = this.#proposal;
    this.#drawWishes(design, refusal);
    drawUnits(design.units, design.source);
    drawProposal(answer);
    setText("balance-status", isWaiting ? "Working…" : "");
    showProblem("balance-problem", refusal);
  }

  #apply() {
    this.#proposal.forgetUnlessAbout(goalOf(designs.state));
    const payoffs = this.#proposal.answer?.payoffs;
    if (!payoffs) return;
    designs.change(
      "the balancing",
      withStakes(designs.state, (row, column) => payoffs[column][row]),
    );
    byId("balance").focus();
  }

  /**
   * @param {Design} design
   * @param {Refusal} [refusal]
   */
  #drawWishes(design, refusal) {
    const names = namesIn(design);
    if (JSON.stringify(names) !== this.#namesDrawn) this.#buildWishes(names);
    const atFault = refusal?.faults.flatMap(({ shapes }) => (shapes.length === 1 ? shapes : []));
    for (const [place, { keep, target }] of this.#wishes.entries()) {
      keep.checked = design.rows[place].isKept;
      setValue(target, design.rows[place].target);
      target.ariaInvalid = `${Boolean(target.value && atFault?.includes(names[place]))}`;
    }
  }

  /** @param {string[]} names */
  #buildWishes(names) {
    this.#namesDrawn = JSON.stringify(names);
    this.#wishes = names.map((name, row) => {
      const keep = make("input", { type: "checkbox", "aria-label": `Keep ${name}` });
      const target = make("input", {
        inputmode: "decimal",
        "aria-label": `Target share of ${name}, in percent`,
      });
      /** @param {{isKept: boolean} | {target: string}} wish @param {string} [typing] */
      const change = (wish, typing) =>
        designs.change("the wish", withWish(designs.state, row, wish), typing);
      keep.addEventListener("change", () => change({ isKept: keep.checked }));
      target.addEventListener("input", () => change({ target: target.value }, burst()));
      return { keep, target };
    });
    const rows = this.#wishes.map(({ keep, target }, row) =>
      make(
        "tr",
        {},
        make("th", { scope: "row" }, names[row]),
        make("td", {}, keep),
        make("td", {}, target, " %"),
      ),
    );
    byId("wish-rows").replaceChildren(...rows);
  }
}

const drawUnits = whenChanged(
  /**
   * @param {string} units
   * @param {string} source
   */
  (units, source) => {
    if (units === "stakes") return byId("units").replaceChildren();
    const file = /^\w[\w.-]*\.\w+$/.test(source) ? source : "FILE";
    byId("units").replaceChildren(
      `Your table held ${units}, but the grid holds plain stakes: each cell less its mirror. `,
      `To get the changes in your own ${units}, run `,
      make("code", {}, `janken balance ${file}`),
      " in a terminal.",
    );
  },
);

const drawProposal = whenChanged(
  /** @param {Proposal} [proposal] */
  (proposal) => {
    byId("proposal").hidden = !proposal;
    if (!proposal) return;
    const { before, target, ranges, notices } = proposal;
    const pairs = proposal.changes.filter(({ old, new: stake }) => (old || stake) > 0); // from the winner's side
    const isEven = new Set(Object.values(target).map(percent)).size === 1;
    const done = isEven ? "The game is balanced" : "The game meets your target";
    const verdict = pairs.length
      ? `Change ${counted(pairs.length, "pair")}, as marked in the grid.`
      : `${done} already, and needs no change.`;
    const varies = Object.values(ranges ?? {}).some(
      ([least, greatest]) => percent(least) !== percent(greatest),
    );
    const others = varies
      ? ["Other mixes are as good, with shares in the ranges in brackets."]
      : [];
    setText("verdict", [verdict, ...notices, ...others].join(" "));
    const lines = pairs.map(
      ({ row, column, old, new: stake }) =>
        `${row} against ${column}: ${rounded(old)} → ${rounded(stake)}`,
    );
    if (lines.length > MOST_LISTED)
      lines.splice(MOST_LISTED, Infinity, `and ${lines.length - MOST_LISTED} more`);
    byId("changes").replaceChildren(...lines.map((line) => make("li", {}, line)));
    byId("apply").hidden = byId("changes").hidden = !pairs.length;

    const rows = before.shapes.map(({ name, share }) => {
      const cells = [percent(share), after(target[name], ranges?.[name])];
      return make(
        "tr",
        {},
        make("th", { scope: "row" }, name),
        ...cells.map((text) => make("td", {}, text)),
      );
    });
    byId("mixes").replaceChildren(...rows);
  },
);

/**
 * @param {number} share
 * @param {number[]} [range] the least and greatest share in any mix that is as good
 */
function after(share, range) {
  const [least, greatest] = (range ?? [share, share]).map(percent);
  return least === greatest ? percent(share) : `${percent(share)} (${least} to ${greatest})`;
}
