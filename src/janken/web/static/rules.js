// The Rules view: a grid, and all that follows from it.

/** @import { Choices } from "./api.js" */
/** @import { Change, Place } from "./grid.js" */
import { ask, asRefusal, MOST_SHAPES, Refusal } from "./api.js";
import { Balancer } from "./balance.js";
import {
  analyse,
  convertEarlierGrid,
  designs,
  title,
  typedGrid,
  withCell,
  withName,
  withNewShape,
  withoutShape,
} from "./design.js";
import { byId, find, onClick, setText, whenChanged } from "./dom.js";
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
  #analysis = new Question(analyse, this.#draw);
  #picture = new Question(
    /** @param {object} rules @param {AbortSignal} signal */
    (rules, signal) => ask("export/svg", { rules }, signal),
    this.#draw,
  );
  #grid = new Grid(
    (place, text) => this.#edit(place, text),
    () => this.#drawTools(),
  );
  #markGrid = whenChanged(
    /** @param {Refusal} [refusal] @param {Change[]} [changes] */
    (refusal, changes) => this.#grid.mark(refusal?.faults ?? [], changes ?? []),
  );
  #balancer = new Balancer(this.#draw);
  #loader;
  /** @type {Refusal | undefined} why the last download did not happen */
  #notTaken;
  #isTyping = false;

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
    this.#update();
    convertEarlierGrid();
  }

  /**
   * @param {Place} place
   * @param {string} text
   */
  #edit({ row, column }, text) {
    this.#isTyping = true;
    if (column === NAME)
      designs.change("the renaming", withName(designs.state, row, text), burst());
    else designs.change("the edit", withCell(designs.state, row, column, text), burst());
    this.#isTyping = false;
  }

  #addShape() {
    designs.change("the new shape", withNewShape(designs.state));
    this.#grid.goTo({ row: designs.state.rows.length - 1, column: NAME });
  }

  /** Afterwards no shape is chosen, so a second click or key removes nothing. */
  #removeShape() {
    if (!this.#grid.place) return;
    const { row } = this.#grid.place;
    designs.change(
      `the removal of ${designs.state.rows[row].name}`,
      withoutShape(designs.state, row),
    );
    byId("grid-box").focus({ preventScroll: true });
  }

  /**
   * @param {string} format
   * @param {string} name of the file
   */
  async #download(format, name) {
    try {
      const { rules } = this.#analysis.answer ?? (await analyse(typedGrid(designs.state)));
      download(await ask(`export/${format}`, { rules }), name);
      this.#notTaken = undefined;
    } catch (error) {
      this.#notTaken = new Refusal(`Nothing was downloaded. ${asRefusal(error).message}`);
    }
    this.#update();
  }

  /** Ask whatever the design leaves open, and draw all that is known. */
  #update() {
    const design = designs.state;
    this.#analysis.about(typedGrid(design), this.#isTyping ? TYPING_PAUSE : 0);
    const { answer, refusal, isWaiting } = this.#analysis;
    this.#picture.about(answer?.rules ?? null);

    drawUndo("rules", designs);
    this.#loader.draw();
    byId("design").classList.toggle("large", design.rows.length > MOST_BESIDE_THE_MIX);
    this.#grid.draw(design);
    this.#balancer.draw();
    this.#markGrid(refusal, this.#balancer.changes);
    this.#drawTools();
    showProblem("grid-problem", refusal, () => this.#retry(this.#analysis));

    // While the next mix is on its way, the last one stays, marked, so that the page does not jump.
    if (!isWaiting) drawMix(answer);
    byId("mix-card").ariaBusy = `${isWaiting}`;
    const blocked = refusal ? "Mend the grid first." : "";
    setText("mix-status", isWaiting ? "Working…" : blocked);
    drawPicture(this.#picture.answer, design.rows.length);
    setText("picture-status", isWaiting || this.#picture.isWaiting ? "Drawing…" : blocked);
    showProblem("picture-problem", this.#picture.refusal, () => this.#retry(this.#picture));

    const missing = this.#loader.notInTheGrid;
    setText("taken", `These give the rules in the grid: ${title(design)}.`);
    setText("not-taken", missing ? `Careful: ${missing} has not been read into the grid.` : "");
    find("#play-these", HTMLButtonElement).disabled = Boolean(refusal);
    showProblem("take-problem", this.#notTaken);
  }

  /** @param {{insist: () => void}} question */
  #retry(question) {
    question.insist();
    this.#update();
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
