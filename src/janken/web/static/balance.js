// "Balance it": the designer's wishes, the changes that the server proposes, and their applying.

/** @import { Table } from "./api.js" */
/** @import { Design, Row } from "./design.js" */
import { ask } from "./api.js";
import { designs, gridOf, namesIn, targetOf, withRow, withTable } from "./design.js";
import {
  button,
  byId,
  find,
  make,
  onClick,
  reveal,
  setLines,
  setText,
  setValue,
  tableRow,
  whenChanged,
} from "./dom.js";
import { showProblem } from "./problems.js";
import { Question } from "./question.js";
import { burst } from "./undo.js";

/**
 * @typedef {Table & {changes: {row: string, column: string}[], report: {cautions: string[],
 *   heading: string, adjustments: string[][], changes: string[], mixes: string[][],
 *   remarks: string[]}}} Proposal
 */

const APPLYING = "the balancing";

/**
 * All that a proposal depends on.
 * @param {Design} design
 */
function goalOf(design) {
  const { rows, by = "pair", values = "", keptPairs = [] } = design;
  const goal = { ...gridOf(design), target: targetOf(design), by };
  if (by === "shape") return goal;
  const names = namesIn(design);
  const keep = names.filter((_, row) => rows[row].isKept);
  const keep_pairs = keptPairs.map((pair) => pair.map((row) => names[row]));
  return { ...goal, keep, keep_pairs, values: values.trim() || null };
}

/**
 * A wish for the balancing, which is no edit of the game.
 * @param {Partial<Design>} change
 */
const wish = (change) => designs.change("the wish", { ...designs.state, ...change }, burst());

export class Balancer {
  /** @type {Question<object, Proposal>} */
  #proposal;
  /** @type {{keep: HTMLInputElement, target: HTMLInputElement}[]} */
  #wishes = [];
  #by = find("#by", HTMLSelectElement);
  #values = find("#values", HTMLInputElement);
  #pair = ["#pair-one", "#pair-other"].map((id) => find(id, HTMLSelectElement));

  /** @param {() => void} changed called when there is something new to draw */
  constructor(changed) {
    this.#proposal = new Question(
      (goal, signal) => ask("balance", goal, signal),
      () => {
        changed();
        if (this.#proposal.answer) reveal(byId("proposal"));
      },
    );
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
    this.#by.addEventListener("change", () => wish({ by: this.#by.value }));
    this.#values.addEventListener("input", () => wish({ values: this.#values.value }));
    onClick("keep-pair", () => {
      const pair = this.#pair.map((menu) => menu.selectedIndex).sort((a, b) => a - b);
      const others = (designs.state.keptPairs ?? []).filter((each) => `${each}` !== `${pair}`);
      if (pair[0] !== pair[1]) wish({ keptPairs: [...others, pair] });
    });
    const { rows, values, keptPairs } = designs.state;
    const hasWishes = rows.some((row) => row.isKept || row.target) || values || keptPairs?.length;
    find("#wishes", HTMLDetailsElement).open = Boolean(hasWishes);
  }

  /** What is proposed for the design as it is now. */
  get proposal() {
    return this.#proposal.answer;
  }

  /** @param {string[]} [scale] the table's own */
  draw(scale) {
    const design = designs.state;
    this.#proposal.forgetUnlessAbout(goalOf(design));
    const names = namesIn(design);
    this.#buildWishes(names);
    for (const [row, { keep, target }] of this.#wishes.entries()) {
      keep.checked = design.rows[row].isKept;
      setValue(target, design.rows[row].target);
    }
    this.#by.value = byId("wishes").className = design.by ?? "pair";
    setValue(this.#values, design.values ?? "");
    if (scale) this.#values.placeholder = scale.join(", ") || "any";
    drawKeptPairs(design.keptPairs ?? [], names);
    drawProposal(this.proposal);
    const done = designs.nextSteps.undo === APPLYING && "The changes are in your table.";
    setText("balance-status", this.#proposal.isWaiting ? "Working…" : done || "");
    showProblem("balance-problem", this.#proposal.refusal);
  }

  #apply() {
    this.#proposal.forgetUnlessAbout(goalOf(designs.state));
    if (this.proposal) designs.change(APPLYING, withTable(designs.state, this.proposal));
    byId("balance").focus();
  }

  #buildWishes = whenChanged((/** @type {string[]} */ names) => {
    this.#wishes = names.map((name, row) => {
      const keep = make("input", { type: "checkbox", "aria-label": `Keep ${name}` });
      const target = make("input", {
        inputmode: "decimal",
        "aria-label": `Target share of ${name}, in percent`,
      });
      /** @param {Partial<Row>} change */
      const wishFor = (change) => wish(withRow(designs.state, row, change));
      keep.addEventListener("change", () => wishFor({ isKept: keep.checked }));
      target.addEventListener("input", () => wishFor({ target: target.value }));
      return { keep, target };
    });
    const rows = this.#wishes.map(({ keep, target }, row) => tableRow([names[row], target, keep]));
    byId("wish-rows").replaceChildren(...rows);
    for (const [place, menu] of this.#pair.entries()) {
      menu.replaceChildren(...names.map((name) => make("option", {}, name)));
      menu.selectedIndex = place;
    }
  });
}

const drawKeptPairs = whenChanged(
  (/** @type {number[][]} */ pairs, /** @type {string[]} */ names) => {
    const buttons = pairs.map(([one, other], place) => {
      const release = () => wish({ keptPairs: pairs.toSpliced(place, 1) });
      return button(release, `Stop keeping ${names[one]} against ${names[other]}`);
    });
    byId("kept-pairs").replaceChildren(...buttons);
  },
);

const drawProposal = whenChanged(
  /** @param {Proposal} [proposal] */
  (proposal) => {
    byId("proposal").hidden = !proposal;
    if (!proposal) return;
    const { cautions, heading, adjustments, changes, mixes, remarks } = proposal.report;
    setLines("verdict", [...cautions, heading]);
    setLines("changes", changes);
    setLines("remarks", remarks);
    for (const [id, rows] of Object.entries({ adjustments, mixes })) {
      byId(id).replaceChildren(...rows.map((row, place) => tableRow(row, place ? "td" : "th")));
    }
    byId("apply").hidden = !proposal.changes.length;
  },
);
