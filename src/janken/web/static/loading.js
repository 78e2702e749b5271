// Brings rules into the grid: from the menu, from a file, or from pasted text.

/** @import { Analysis, Reading } from "./api.js" */
import { ask, Refusal } from "./api.js";
import { designs, emptied, EMPTY_GAME, loaded, title } from "./design.js";
import { byId, find, onSubmit, selectLine, setText, setValue } from "./dom.js";
import { bytesOf, onFiles } from "./files.js";
import { Menu } from "./menus.js";
import { offer, showProblem } from "./problems.js";
import { Question } from "./question.js";
import { burst } from "./undo.js";

/**
 * @typedef {object} Load
 * @property {string} source in words
 * @property {boolean} [isBuiltIn]
 * @property {Reading} [reading] what the user has answered so far
 * @property {(signal: AbortSignal, reading?: Reading) => Promise<Analysis>} read
 */

const PASTED = "your pasted text";
const OWN = "own"; // the menu's entry for whatever else the grid holds

export class Loader {
  /** @type {Load | null} the one that is on its way, or that failed */
  #load = null;
  #reading = new Question(
    /** @param {Load} load @param {AbortSignal} signal */
    (load, signal) => load.read(signal, load.reading),
    () => this.#arrive(),
  );
  /** @type {Refusal | undefined} */
  #refusal;
  #box = find("#rules-text", HTMLTextAreaElement);
  /** The notices that the buttons for other readings belong to. */
  #offeredWith = "";
  #menu;
  #builtIn;
  #changed;

  /**
   * @param {Record<string, string>} builtIn each name's summary
   * @param {() => void} changed called when there is something new to draw
   */
  constructor(builtIn, changed) {
    this.#builtIn = builtIn;
    this.#changed = changed;
    const names = [EMPTY_GAME, ...Object.keys(builtIn)];
    this.#menu = new Menu("start-rules", names, (name) => this.#choose(name));
    this.#box.addEventListener("input", () => this.#setText(this.#box.value, burst()));
    onSubmit(byId("rules-paste"), () => this.paste(designs.state.text));
    onFiles("rules", (files) => {
      const { name } = files[0];
      /** @type {Load["read"]} */
      const read = async (signal, reading = {}) => {
        const query = new URLSearchParams({ name, reading: JSON.stringify(reading) });
        return ask(`rules/file?${query}`, await bytesOf(files), signal);
      };
      this.#begin({ source: name, read });
    });
    designs.onChange(() => this.#giveWay());
    if (designs.state.isTextUnread) find("#paste", HTMLDetailsElement).open = true;
  }

  /** @param {string} text */
  paste(text) {
    this.#setText(text);
    /** @type {Load["read"]} */
    const read = (signal, reading) => ask("rules", { text: designs.state.text, reading }, signal);
    this.#begin({ source: PASTED, read });
  }

  /** What the user may think is in the grid, and is not. */
  get notInTheGrid() {
    if (this.#load) return this.#load.source;
    return designs.state.isTextUnread ? PASTED : null;
  }

  draw() {
    const design = designs.state;
    const coming = this.#reading.isWaiting ? this.#load : null;
    const isAsListed = design.isBuiltIn && !design.isEdited;
    const own = find(`#start-rules [value=${OWN}]`, HTMLOptionElement);
    Object.assign(own, { textContent: title(design), hidden: isAsListed });
    if (coming?.isBuiltIn) this.#menu.show(coming.source);
    else this.#menu.show(isAsListed ? design.source : OWN);
    const summary = isAsListed && this.#builtIn[design.source];
    setText("about-start", summary ? `${design.source}: ${summary}.` : "");
    setValue(this.#box, design.text);
    setText("rules-notices", coming ? `Reading ${coming.source}…` : design.notices.join(" "));
    const load = this.#load;
    showProblem("source-problem", this.#refusal, (more) => load && this.#begin(load, more));
    byId("other-readings").hidden = design.notices.join() !== this.#offeredWith;
  }

  /**
   * @param {string} text
   * @param {string} [typing] its burst
   */
  #setText(text, typing) {
    const isTextUnread = text.trim() !== "";
    designs.change("the typing", { ...designs.state, text, isTextUnread }, typing);
  }

  /** @param {string} name */
  #choose(name) {
    this.#end();
    /** @type {Load["read"]} */
    const read = (signal) => ask("rules", { rules: name }, signal);
    if (name === EMPTY_GAME) designs.change("the empty game", emptied(designs.state));
    else if (name !== OWN) this.#begin({ source: name, isBuiltIn: true, read });
  }

  /**
   * @param {Load} earlier
   * @param {Reading} more which adds to its reading
   */
  #begin(earlier, more = {}) {
    const read = more.read && { ...earlier.reading?.read, ...more.read };
    const load = { ...earlier, reading: { ...earlier.reading, ...more, ...(read && { read }) } };
    [this.#load, this.#refusal] = [load, undefined];
    this.#reading.about(null); // since a file of the same name may have other bytes
    this.#reading.about(load);
    this.#changed();
  }

  #arrive() {
    const { answer, refusal } = this.#reading;
    const load = this.#load;
    if (!load) return;
    const { source, isBuiltIn = false } = load;
    if (answer) {
      const others = offer(answer.choices, (more) => this.#begin(load, more));
      byId("other-readings").replaceChildren(...others);
      this.#offeredWith = answer.notices.join();
      this.#end();
      const design = loaded(designs.state, answer, { source, isBuiltIn });
      return designs.change(`the loading of ${source}`, design);
    }
    this.#refusal = refusal;
    this.#changed();
    if (source === PASTED && refusal?.line && !byId("rules-view").hidden)
      selectLine(this.#box, refusal.line);
  }

  /** A change of the design outdates a refusal, and is newer work than a load that is on its way. */
  #giveWay() {
    const wasOvertaken = this.#load && !this.#reading.isWaiting && !this.#reading.refusal;
    if (wasOvertaken) return; // and that stays said, however much more is typed
    const isBeingMended = this.#load?.source === PASTED && designs.state.isTextUnread;
    if (isBeingMended && this.#reading.refusal) return; // and so its faults stay in view
    if (!this.#load || !this.#reading.isWaiting) return this.#end();
    this.#reading.about(null);
    const overtaken = `You made a change meanwhile, so ${this.#load.source} was not loaded.`;
    this.#refusal = new Refusal(overtaken, { choices: [{ label: "Load it", reading: {} }] });
    this.#changed();
  }

  #end() {
    [this.#load, this.#refusal] = [null, undefined];
    this.#reading.about(null);
    this.#changed();
  }
}
