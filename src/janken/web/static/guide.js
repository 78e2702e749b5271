// The Puzzle view: a guide's two answers, and what is wrong with your own number.

/** @import { Refusal } from "./api.js" */
import { ask, asRefusal } from "./api.js";
import {
  byId,
  counted,
  find,
  make,
  onClick,
  onSubmit,
  reveal,
  selectLine,
  setLines,
  setText,
  setValue,
  tableRow,
  whenChanged,
} from "./dom.js";
import { bytesOf, onFiles } from "./files.js";
import { History } from "./history.js";
import { showProblem } from "./problems.js";
import { Question } from "./question.js";
import { releasedTyping } from "./released.js";
import { burst, drawUndo, offerUndo } from "./undo.js";

/**
 * `file` is the name of the file that the text came from, until the text is edited.
 * @typedef {{text: string, file: string, got: string}} Puzzle
 * @typedef {{round: string, times: number, opponent: string, you: string, outcome: string,
 *   shape_points: number, outcome_points: number, points: number, total: number}} Row
 * @typedef {{part: number, reading: string, sentences: string[], rows: Row[], total: number}} Part
 * @typedef {{rounds: number, part1: number, part2: number, notices: string[], parts: Part[],
 *   diagnosis: string[]}} Scored
 */

const EXAMPLE = "A Y\nB X\nC Z\n";
const COLUMNS = ["Round", "You against them", "Shape + outcome", "Times", "Total"];
const TYPING_PAUSE = 600; // ms, so that half a round is not announced as a fault
const MOST_IN_THE_BOX = 100_000; // characters; a browser stalls on many more lines

/**
 * @param {Puzzle} puzzle
 * @param {AbortSignal} signal
 * @returns {Promise<Scored>}
 */
function score({ text, file, got }, signal) {
  const query = new URLSearchParams({ name: file || "Your guide", got });
  return ask(`guide?${query}`, new Blob([text]), signal);
}

/** @returns {Puzzle} */
const firstPuzzle = () => ({
  text: releasedTyping("guide-text"),
  file: "",
  got: releasedTyping("got"),
});

export class GuideView {
  #puzzles = new History("guide", firstPuzzle);
  // Two questions, so that a number which is none does not take the answers away.
  #answers = new Question(score, () => this.#update());
  #verdict = new Question(score, () => this.#update());
  #box = find("#guide-text", HTMLTextAreaElement);
  #got = find("#got", HTMLInputElement);
  /** The end of a long guide, which the box does not show. */
  #unshown = "";
  /** @type {File[]} the latest that were given */
  #opening = [];
  /** @type {Refusal | undefined} why a file was not taken */
  #unread;
  /** Whether the user asked for the result outright, and so is to be taken to it. */
  #isAwaited = false;
  /** Whether Score was pressed since the last change, so that an empty box deserves a word. */
  #wasSubmitted = false;

  constructor() {
    offerUndo("guide", this.#puzzles);
    this.#puzzles.onChange(() => {
      [this.#unread, this.#wasSubmitted] = [undefined, false];
      this.#update();
    });
    this.#box.addEventListener("beforeinput", () => {
      const { selectionStart, selectionEnd, value } = this.#box;
      if (selectionEnd - selectionStart >= value.trimEnd().length) this.#unshown = ""; // all of it goes
    });
    this.#box.addEventListener("input", (event) => {
      this.#isAwaited = event instanceof InputEvent && event.inputType === "insertFromPaste";
      this.#puzzles.change(
        "the typing",
        { ...this.#puzzles.state, text: this.#box.value + this.#unshown, file: "" },
        burst(),
      );
    });
    this.#got.addEventListener("input", () => {
      this.#isAwaited = false;
      this.#puzzles.change("the typing", { ...this.#puzzles.state, got: this.#got.value }, burst());
    });
    onSubmit(byId("guide-form"), () => this.#insist());
    onClick("guide-example", () => this.#replace("the example", EXAMPLE, ""));
    onClick("guide-clear", () => {
      this.#isAwaited = false;
      this.#puzzles.change("the clearing", { text: "", file: "", got: "" });
    });
    onFiles("guide", (files) => this.#open(files));
    this.#update();
    this.#answers.insist();
  }

  /** @param {File[]} files */
  async #open(files) {
    const { name } = files[0];
    this.#opening = files;
    try {
      const { text } = await ask("guide/text", await bytesOf(files));
      if (this.#opening !== files) return; // a later file has taken its place
      this.#replace(`the loading of ${name}`, text, name);
    } catch (error) {
      this.#unread = asRefusal(error);
      this.#update();
    }
  }

  /**
   * @param {string} step
   * @param {string} text
   * @param {string} file
   */
  #replace(step, text, file) {
    this.#puzzles.change(step, { ...this.#puzzles.state, text, file });
    this.#insist();
  }

  #insist() {
    [this.#isAwaited, this.#wasSubmitted, this.#unread] = [true, true, undefined];
    this.#ask();
    this.#answers.insist();
    this.#verdict.insist();
    this.#update();
  }

  #ask() {
    const puzzle = this.#puzzles.state;
    const pause = this.#isAwaited ? 0 : TYPING_PAUSE;
    const isWorthAsking = puzzle.text.trim() || puzzle.file || this.#wasSubmitted;
    this.#answers.about(isWorthAsking ? { ...puzzle, got: "" } : null, pause);
    const got = puzzle.got.trim();
    this.#verdict.about(got && this.#answers.answer ? { ...puzzle, got } : null, pause);
  }

  #update() {
    this.#ask();
    const { text, file, got } = this.#puzzles.state;
    const [answers, verdict] = [this.#answers, this.#verdict];
    drawUndo("guide", this.#puzzles);
    this.#drawBox(text, file);
    setValue(this.#got, got);
    setText("answers-status", answers.isWaiting || verdict.isWaiting ? "Scoring…" : "");
    drawAnswers(answers.answer);
    drawVerdict("diagnosis", verdict.answer?.diagnosis ?? []);
    showProblem("guide-problem", this.#unread ?? answers.refusal);
    showProblem("got-problem", verdict.refusal);
    this.#got.ariaInvalid = `${Boolean(verdict.refusal)}`;
    this.#box.ariaInvalid = `${Boolean(answers.refusal)}`;
    if (this.#isAwaited && !answers.isWaiting && !verdict.isWaiting) this.#present();
  }

  /**
   * @param {string} text
   * @param {string} file
   */
  #drawBox(text, file) {
    const shown = this.#box.value;
    const hasGrownLong = shown.length > MOST_IN_THE_BOX + (this.#unshown ? MOST_IN_THE_BOX : 0);
    if (shown + this.#unshown !== text || hasGrownLong) {
      const end =
        text.length > MOST_IN_THE_BOX ? text.lastIndexOf("\n", MOST_IN_THE_BOX) : text.length;
      this.#box.value = text.slice(0, end > 0 ? end : MOST_IN_THE_BOX);
      this.#unshown = text.slice(this.#box.value.length);
    }
    const lines = () => counted(this.#box.value.split("\n").length, "line");
    const cut =
      this.#unshown &&
      `The box shows the first ${lines()} of this long guide, and all of it is scored.`;
    setText("guide-name", `${file && `From ${file}.`} ${cut}`.trim());
  }

  /** Go to the result, or to the line that stands in its way. */
  #present() {
    this.#isAwaited = false;
    const refusal = this.#answers.refusal;
    if (!refusal) return reveal(byId(this.#verdict.refusal ? "got-problem" : "answers"));
    if (refusal.line) selectLine(this.#box, refusal.line);
    reveal(this.#box);
    reveal(byId("guide-problem"));
  }
}

const drawAnswers = whenChanged(
  /** @param {Scored} [scored] */
  (scored) => {
    for (const id of /** @type {const} */ (["part1", "part2", "rounds"]))
      setText(id, `${scored?.[id] ?? "–"}`);
    setText("guide-notices", scored?.notices.join("; ") ?? "");
    byId("explanation").replaceChildren(...(scored?.parts ?? []).map(explanation));
  },
);

const drawVerdict = whenChanged(setLines);

/** @param {Part} part how one answer arises, for a card */
function explanation({ reading, sentences, rows, total }) {
  const body = rows.map((row) => {
    const what = `${row.you} against ${row.opponent}: ${row.outcome}`;
    const points = `${row.shape_points} + ${row.outcome_points} = ${row.points}`;
    return tableRow([row.round, what, points, `${row.times}`, `${row.total}`]);
  });
  const table = make(
    "table",
    { class: "data" },
    make("thead", {}, tableRow(COLUMNS, "th")),
    make("tbody", {}, ...body),
    make("tfoot", {}, tableRow(["All", "", "", "", `${total}`])),
  );
  const steps = make("ol", {}, ...sentences.map((sentence) => make("li", {}, sentence)));
  return make("div", { class: "card" }, make("h2", {}, reading), steps, table);
}
