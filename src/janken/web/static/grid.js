// The grid of a designer's own cells, which is drawn from a design and moves as a spreadsheet does.

/** @import { Fault } from "./api.js" */
/** @import { Proposal } from "./balance.js" */
/** @import { Design, Row } from "./design.js" */
import { namesIn, readingOf } from "./design.js";
import { byId, find, make, reveal, setValue, tableRow, whenChanged } from "./dom.js";

/** @typedef {{row: number, column: number}} Place */

export const NAME = -1; // the column of the names
const MOST_DIGITS = 12; // that a cell makes room for
/** @type {Record<string, number[]>} down and right */
const STEPS = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  Enter: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

export class Grid {
  /** @type {Place | null} where the user was last */
  place = null;
  #table = find("#grid", HTMLTableElement);
  /** @type {HTMLInputElement[][]} each row's name, and then its cells */
  #inputs = [];
  /** @type {HTMLElement[]} */
  #headings = [];
  /** @type {Row[]} */
  #drawn = [];
  #isTurned = false;
  /** The text that the current cell had when it was entered. */
  #entered = "";
  /** Whether the left and right arrows move the caret, as after F2 or a second click. */
  #isEditing = false;
  /** Whether the current cell was clicked, and not reached by a key. */
  #wasClicked = false;
  #edit;

  /**
   * @param {(place: Place, text: string) => void} edit
   * @param {(place: Place, block: string) => void} paste
   * @param {() => void} moved
   */
  constructor(edit, paste, moved) {
    this.#edit = edit;
    this.#on("focusin", (input, place) => {
      this.#table.querySelector(".chosen")?.classList.remove("chosen");
      input.closest("tr")?.classList.add("chosen");
      input.value = this.#textAt(place);
      [this.place, this.#entered, this.#isEditing] = [place, input.value, false];
      this.#wasClicked = false;
      input.select();
      moved();
    });
    this.#on("focusout", (input, { column }) => {
      if (column !== NAME) setValue(input, rounded(input.value));
    });
    this.#on("paste", (_, place, event) => {
      const block = event.clipboardData?.getData("text").replace(/\r?\n$/, "") ?? "";
      if (!/[\t\n]/.test(block)) return;
      event.preventDefault();
      paste(place, block);
    });
    this.#on("mousedown", (input, _, event) => {
      const isInUse = this.#wasClicked || this.#isEditing || input.value !== this.#entered;
      this.#isEditing = input === document.activeElement && isInUse;
      if (this.#isEditing) return;
      event.preventDefault(); // or the click would put a caret in place of the selection
      input.focus();
      input.select();
      this.#wasClicked = true;
    });
    this.#on("input", (input, place) => edit(place, input.value));
    this.#on("keydown", (input, place, event) => this.#press(event, input, place));

    const box = byId("grid-box");
    const sizes = new ResizeObserver(() => {
      byId("grid-scrolls").hidden =
        box.scrollWidth <= box.clientWidth && box.scrollHeight <= box.clientHeight;
    });
    for (const element of [box, this.#table]) sizes.observe(element);
  }

  /** @param {Design} design */
  draw(design) {
    const { rows, mirrors = true } = design;
    if (rows.length !== this.#inputs.length) this.#build(rows.length);
    this.#isTurned = readingOf(design).rows === "defend";
    this.#label(namesIn(design), this.#isTurned);
    const earlier = this.#drawn;
    this.#drawn = rows;
    let digits = 0;
    for (const [row, { name, cells }] of rows.entries()) {
      this.#show({ row, column: NAME }, name);
      this.#inputs[row][row - NAME].disabled = mirrors; // where a shape always draws with itself
      for (const [column, cell] of cells.entries()) {
        if (cell !== earlier[row]?.cells[column]) this.#show({ row, column }, cell ?? "");
        if (cell && cell.length > digits) digits = Math.max(digits, rounded(cell).length);
      }
    }
    this.#table.style.setProperty("--digits", `${Math.min(digits, MOST_DIGITS) + 1}`);
  }

  /**
   * Tint the cells in which the attacker gains or loses.
   * @param {number[][]} stakes row over column
   */
  tint(stakes) {
    for (const [row, [, ...inputs]] of this.#inputs.entries()) {
      for (const [column, input] of inputs.entries()) {
        const stake = this.#isTurned ? stakes[column][row] : stakes[row][column];
        input.className = stake > 0 ? "gain" : stake < 0 ? "loss" : "";
      }
    }
  }

  /**
   * Mark the cells and names that faults speak of, and the cells that balancing would change.
   * @param {Fault[]} faults
   * @param {Proposal} [proposal]
   */
  mark(faults, proposal) {
    for (const input of this.#table.querySelectorAll("[aria-description]")) {
      for (const attribute of ["aria-invalid", "aria-description"])
        input.removeAttribute(attribute);
      input.parentElement?.removeAttribute("data-new");
    }
    const places = new Map(namesIn({ rows: this.#drawn }).map((name, place) => [name, place]));
    /** @param {string[]} shapes one for its name, and two for their cell */
    const placeOf = ([one, other]) => ({
      row: places.get(one) ?? NaN,
      column: places.get(other) ?? NAME,
    });
    for (const { shapes, cause } of faults) {
      this.#at(placeOf(shapes))?.setAttribute("aria-invalid", "true");
      this.#at(placeOf(shapes))?.setAttribute("aria-description", cause);
    }
    for (const change of proposal?.changes ?? []) {
      const place = placeOf([change.row, change.column]);
      const text = rounded(proposal?.table[place.row][place.column] ?? "");
      this.#at(place)?.setAttribute("aria-description", `Balancing would make this ${text}`);
      this.#at(place)?.parentElement?.setAttribute("data-new", text);
    }
  }

  /** @param {Place} place */
  goTo(place) {
    const input = this.#at(place);
    input?.focus({ preventScroll: true });
    if (input) reveal(input);
  }

  /** Turn the current cell from a win to a loss or back. On a draw, begin a loss. */
  turnSign() {
    const input = this.place && this.#at(this.place);
    if (!this.place || !input) return;
    input.focus();
    const turned = /^[-−]/.test(input.value)
      ? input.value.slice(1)
      : `-${input.value.replace(/^(\+|0$)/, "")}`;
    this.#edit(this.place, (input.value = turned));
    input.setSelectionRange(turned.startsWith("-") ? 1 : 0, turned.length);
  }

  /** @param {Place} place */
  #textAt({ row, column }) {
    return column === NAME ? this.#drawn[row].name : (this.#drawn[row].cells[column] ?? "");
  }

  /**
   * A cell shows all its digits only while it has the focus.
   * @param {Place} place
   * @param {string} text
   */
  #show({ row, column }, text) {
    const input = this.#inputs[row][column - NAME];
    // A phone's keypad has no signs for a percentage or a record.
    if (text && column !== NAME) input.inputMode = /%|\d-/.test(text) ? "text" : "decimal";
    if (input !== document.activeElement)
      return setValue(input, column === NAME ? text : rounded(text));
    if (input.value === text) return;
    // It did not come from typing, but as from Undo. So it is what Escape goes back to.
    input.value = this.#entered = text;
    input.select();
  }

  /** @param {number} size */
  #build(size) {
    if (this.#table.contains(document.activeElement))
      byId("grid-box").focus({ preventScroll: true });
    const places = [...Array(size).keys()];
    const field = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
    const blank = make("input", { ...field, inputmode: "decimal" });
    // Tab passes over the names, so that no figure is typed into one.
    this.#inputs = places.map((row) => [
      make("input", { ...field, tabindex: "-1", "aria-label": `Name of shape ${row + 1}` }),
      ...places.map(() => /** @type {HTMLInputElement} */ (blank.cloneNode())),
    ]);
    this.#headings = places.map(() => make("span"));
    const header = make("thead", {}, tableRow(["", ...this.#headings], "th"));
    const body = make("tbody", {}, ...this.#inputs.map((inputs) => tableRow(inputs)));
    this.#table.replaceChildren(header, body);
    this.#table.style.setProperty("--size", `${size}`);
    [this.place, this.#drawn] = [null, []];
  }

  #label = whenChanged((/** @type {string[]} */ names, /** @type {boolean} */ isTurned) => {
    for (const [row, name] of names.entries()) {
      this.#headings[row].textContent = name || "?";
      this.#inputs[row][0].parentElement?.setAttribute("title", name);
      for (const [column, other] of names.entries()) {
        const [attacker, defender] = isTurned ? [other, name] : [name, other];
        this.#inputs[row][column - NAME].ariaLabel = `${attacker} against ${defender}`;
      }
    }
  });

  /**
   * @param {KeyboardEvent} event
   * @param {HTMLInputElement} input
   * @param {Place} place
   */
  #press(event, input, place) {
    const { key, shiftKey } = event;
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "F2") {
      this.#isEditing = true;
      input.setSelectionRange(input.value.length, input.value.length);
    } else if (key === "Escape" && input.value !== this.#entered) {
      this.#edit(place, this.#entered);
      input.select();
    } else if (key === "Escape") {
      byId("after-grid").focus();
    } else if (key in STEPS) {
      const [down, right] = key === "Enter" && shiftKey ? STEPS.ArrowUp : STEPS[key];
      if (right && (this.#isEditing || shiftKey)) return;
      event.preventDefault();
      const next = { row: place.row + down, column: place.column + right };
      [this.#entered, this.#isEditing, this.#wasClicked] = [input.value, false, false];
      input.select(); // at the edge, where it stays, the next number replaces this one
      const beyond = { row: next.row + down, column: next.column + right };
      this.goTo(this.#at(next)?.disabled ? beyond : next);
    }
  }

  /**
   * @param {Place} place
   * @returns {HTMLInputElement | undefined}
   */
  #at({ row, column }) {
    return this.#inputs[row]?.[column - NAME];
  }

  /**
   * @template {keyof HTMLElementEventMap} K
   * @param {K} type
   * @param {(input: HTMLInputElement, place: Place, event: HTMLElementEventMap[K]) => void} handle
   */
  #on(type, handle) {
    this.#table.addEventListener(type, (event) => {
      const input = event.target;
      if (!(input instanceof HTMLInputElement)) return;
      const row = input.closest("tr")?.sectionRowIndex ?? 0;
      handle(input, { row, column: this.#inputs[row].indexOf(input) + NAME }, event);
    });
  }
}

/** @param {string} text whose long decimals are cut to three digits, or to a whole number */
const rounded = (text) =>
  text.replace(
    /\d+\.\d{4,}/g,
    (figure) => `${+figure < 100 ? +(+figure).toPrecision(3) : Math.round(+figure)}`,
  );
