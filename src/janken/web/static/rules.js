// The Rules view: a grid, and all that follows from it.

/** @import { Analysis, Choices, Shape } from "./api.js" */
/** @import { Proposal } from "./balance.js" */
/** @import { Place } from "./grid.js" */
import { ask, asRefusal, MOST_SHAPES, Refusal } from "./api.js";
import { Balancer } from "./balance.js";
import {
  designs,
  edited,
  filledIn,
  gridOf,
  readingOf,
  targetOf,
  title,
  withCells,
  withNewShape,
  withoutShape,
  withRow,
  withUnits,
} from "./design.js";
import { button, byId, find, make, onClick, setText, whenChanged } from "./dom.js";
import { download } from "./files.js";
import { Grid, NAME } from "./grid.js";
import { Loader } from "./loading.js";
import { drawMix, drawPicture } from "./mix.js";
import { showProblem } from "./problems.js";
import { Question } from "./question.js";
import { burst, drawUndo, offerUndo } from "./undo.js";

const MOST_BESIDE_THE_MIX = 7; // shapes; a larger grid has narrow cells
const TYPING_PAUSE = 300; // ms, so that the "-" of "-2" is not announced as a fault

export class RulesView {
  #draw = () => this.#update();
  /** @type {Question<object, Analysis>} */
  #analysis = new Question((grid, signal) => ask("rules", grid, signal), this.#draw);
  /** @type {Question<object, Blob>} */
  #picture = new Question((grid, signal) => ask("export/svg", grid, signal), this.#draw);
  #grid = new Grid(
    (place, text) => this.#edit(place, text),
    (place, block) => this.#paste(place, block),
    () => this.#drawTools(),
  );
  #markGrid = whenChanged(
    /** @param {Analysis} [answer] @param {Refusal} [refusal] @param {Proposal} [proposal] */
    (answer, refusal, proposal) => {
      if (answer) this.#grid.tint(answer.cells);
      this.#grid.mark(refusal?.faults ?? [], proposal);
    },
  );
  #units = find("#units", HTMLSelectElement);
  #way = find("#way", HTMLSelectElement);
  #balancer = new Balancer(this.#draw);
  #loader;
  /** @type {Refusal | undefined} why the last download did not happen */
  #notTaken;

  /**
   * @param {Choices} choices
   * @param {() => void} play starts a game under the rules in the grid
   */
  constructor(choices, play) {
    designs.onChange(() => (this.#notTaken = undefined));
    this.#loader = new Loader(choices.rules, this.#draw);
    designs.onChange(this.#draw);
    offerUndo("rules", designs);

    onClick("add-shape", () => this.#addShape());
    onClick("remove-shape", () => this.#removeShape());
    onClick("turn-sign", () => this.#grid.turnSign());
    // Or a phone would put its keyboard away.
    byId("turn-sign").addEventListener("mousedown", (event) => event.preventDefault());
    onClick("play-these", play);
    for (const button of byId("take").querySelectorAll("button")) {
      const { format, file } = button.dataset;
      if (format && file) button.addEventListener("click", () => this.#download(format, file));
    }
    this.#units.addEventListener("change", () =>
      designs.change("the new units", withUnits(designs.state, this.#units.value)),
    );
    this.#way.addEventListener("change", () => {
      const reading = { ...readingOf(designs.state), rows: this.#way.value };
      designs.change("the turning", edited(designs.state, { reading }));
    });
    this.#update();
  }

  /** The design as it is shown, which is what an edit starts from. */
  get #design() {
    this.#analysis.forgetUnlessAbout(this.#question);
    const { answer } = this.#analysis;
    return answer ? filledIn(designs.state, answer) : designs.state;
  }

  get #question() {
    return { ...gridOf(designs.state), target: targetOf(designs.state) };
  }

  /** The grid, with its target if that is sound. */
  get #exported() {
    return { ...gridOf(designs.state), target: this.#analysis.answer?.target };
  }

  /**
   * @param {Place} place
   * @param {string} text
   */
  #edit({ row, column }, text) {
    const changed =
      column === NAME
        ? edited(withRow(this.#design, row, { name: text }), {})
        : withCells(this.#design, row, column, [[text]]);
    designs.change("the edit", changed, burst());
  }

  /**
   * A block from a spreadsheet. With its names on both sides, it is a whole new table.
   * @param {Place} place
   * @param {string} text
   */
  #paste({ row, column }, text) {
    const lines = text.split(/\r?\n/);
    const block = lines.map((line) => line.split("\t").map((cell) => cell.trim() || null));
    const [[, ...headings], ...others] = block;
    const sides = others.map(([name]) => name ?? "");
    const areShared = sides.every((name) => /\p{L}/u.test(name) && headings.includes(name));
    const isNamed = sides.length > 1 && areShared && new Set(headings).size === headings.length;
    const size = Math.max(row + block.length, column + block[0].length);
    if (isNamed || size > MOST_SHAPES) return this.#loader.paste(text);
    const names = column === NAME ? block.map((cells) => cells.shift() ?? "") : [];
    let design = withCells(this.#design, row, Math.max(column, 0), block);
    for (const [down, name] of names.entries()) design = withRow(design, row + down, { name });
    designs.change("the pasting", design);
  }

  #addShape() {
    designs.change("the new shape", withNewShape(this.#design));
    this.#grid.goTo({ row: designs.state.rows.length - 1, column: NAME });
  }

  /** Afterwards no shape is chosen, so a second click or key removes nothing. */
  #removeShape() {
    if (!this.#grid.place) return;
    const { row } = this.#grid.place;
    const { name } = designs.state.rows[row];
    designs.change(`the removal of ${name}`, withoutShape(this.#design, row));
    byId("grid-box").focus({ preventScroll: true });
  }

  /**
   * @param {string} format
   * @param {string} name of the file
   */
  async #download(format, name) {
    try {
      download(await ask(`export/${format}`, this.#exported), name);
      this.#notTaken = undefined;
    } catch (error) {
      this.#notTaken = new Refusal(`Nothing was downloaded. ${asRefusal(error).message}`);
    }
    this.#update();
  }

  /** Ask whatever the design leaves open, and draw all that is known. */
  #update() {
    const isTyping = document.activeElement?.matches("#rules-view input:not([type=file])");
    this.#analysis.about(this.#question, isTyping ? TYPING_PAUSE : 0);
    const { answer, refusal, isWaiting } = this.#analysis;
    const design = this.#design;
    this.#picture.about(answer ? this.#exported : null);

    drawUndo("rules", designs);
    this.#loader.draw();
    byId("design").classList.toggle("large", design.rows.length > MOST_BESIDE_THE_MIX);
    ({ cells: this.#units.value, rows: this.#way.value } = readingOf(design));
    byId("design").dataset.units = this.#units.value;
    this.#grid.draw(design);
    this.#balancer.draw(answer?.scale);
    this.#markGrid(answer, refusal, this.#balancer.proposal);
    this.#drawTools();
    showProblem("grid-problem", refusal);
    if (answer) drawSpellings(answer.shapes);

    // While the next mix is on its way, the last one stays, marked, so that the page does not jump.
    if (!isWaiting) drawMix(answer);
    byId("mix-card").ariaBusy = `${isWaiting}`;
    const blocked = refusal ? "Mend the grid first." : "";
    setText("mix-status", isWaiting ? "Working…" : blocked);
    drawPicture(this.#picture.answer, design.rows.length);
    setText("picture-status", isWaiting || this.#picture.isWaiting ? "Drawing…" : blocked);
    showProblem("picture-problem", this.#picture.refusal);

    const missing = this.#loader.notInTheGrid;
    setText("taken", `These give the rules in the grid: ${title(design)}.`);
    const isUnapplied = this.#balancer.proposal?.changes.length;
    const unread = missing && `Careful: ${missing} has not been read into the grid.`;
    setText("not-taken", unread || (isUnapplied ? "Careful: the changes are not applied." : ""));
    find("#play-these", HTMLButtonElement).disabled = Boolean(refusal);
    showProblem("take-problem", this.#notTaken);
  }

  #drawTools() {
    const { rows } = designs.state;
    const { place } = this.#grid;
    const name = place && rows[place.row].name.trim();
    setText("to-remove", ` ${name || "a shape"}`);
    find("#remove-shape", HTMLButtonElement).disabled = !place;
    find("#turn-sign", HTMLButtonElement).disabled = !place || place.column === NAME;
    find("#add-shape", HTMLButtonElement).disabled = rows.length >= MOST_SHAPES;
  }
}

const drawSpellings = whenChanged((/** @type {Shape[]} */ shapes) => {
  /** @param {string} alias */
  const remove = (alias) => {
    const without = [...(designs.state.without ?? []), alias];
    designs.change(`the removal of ${alias}`, edited(designs.state, { without }));
  };
  const spelled = shapes.filter(({ aliases }) => aliases.length);
  const rows = spelled.map(({ name, aliases }) => {
    const buttons = aliases.map((alias) =>
      button(() => remove(alias), make("span", { class: "unseen" }, "Remove "), alias),
    );
    return make("div", { class: "bar tools" }, make("b", {}, name), ...buttons);
  });
  byId("spellings").replaceChildren(...rows);
  byId("spelled").hidden = !rows.length;
});
