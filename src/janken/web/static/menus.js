// Menus of the built-in players and rule sets. They hold no state: each view draws them from its own.

import { MOST_SHAPES, Refusal } from "./api.js";
import { byId, find, make, setValue } from "./dom.js";

const CYCLE = /^cycle:(\d+)$/;
const FIRST_CYCLE = "7";

/** @param {KeyboardEvent} event */
const opensAMenu = ({ key, altKey }) => altKey || ["Enter", " ", "F4"].includes(key);

/** A menu that tells of each choice. Once it has been opened and closed, it takes no more letters. */
export class Menu {
  /**
   * @param {string} id
   * @param {string[]} names
   * @param {(name: string) => void} choose
   * @param {() => void} done called when the user has finished choosing
   */
  constructor(id, names, choose, done) {
    this.select = find(`#${id}`, HTMLSelectElement);
    this.select.append(...names.map((name) => make("option", { value: name }, name)));
    // A closed menu changes with each letter or arrow, on the way to the entry that is wanted.
    let isBrowsing = false;
    let wasOpened = false; // and a key that reaches it shows that it is closed again
    this.select.addEventListener("keydown", (event) => {
      const isConfirmed = event.key === "Enter" && isBrowsing;
      if (isConfirmed) event.preventDefault();
      if (isConfirmed || (wasOpened && /^\S$/u.test(event.key))) return done();
      isBrowsing = !opensAMenu(event);
      wasOpened ||= !isBrowsing;
    });
    for (const type of ["mousedown", "click", "blur"])
      this.select.addEventListener(
        type,
        () => ([isBrowsing, wasOpened] = [false, type !== "blur"]),
      );
    this.select.addEventListener("change", () => {
      choose(this.select.value);
      if (!isBrowsing) done();
    });
  }

  /** @param {string} name */
  show(name) {
    if (this.select.value !== name) this.select.value = name;
  }
}

/** A menu of rule sets, with a field for the N of `cycle:N`. */
export class RulesMenu {
  #menu;
  #label;
  #size;
  #sizeInUse = FIRST_CYCLE;

  /**
   * @param {string} prefix of the ids of both
   * @param {string[]} names
   * @param {{choose: (name: string) => void, refuse: (why: Refusal) => void, done: () => void}} on
   */
  constructor(prefix, names, { choose, refuse, done }) {
    /** @param {string} name */
    const chooseSized = (name) => choose(name.replace(/:N$/, `:${this.#sizeInUse}`));
    this.#menu = new Menu(`${prefix}-rules`, names, chooseSized, done);
    this.#label = byId(`${prefix}-size`);
    this.#size = find(`#${prefix}-size input`, HTMLInputElement);
    Object.assign(this.#size, { max: MOST_SHAPES, value: this.#sizeInUse });
    this.#size.addEventListener("keydown", ({ key }) => {
      if (key === "Enter" && this.#size.validity.valid) done();
    });
    this.#size.addEventListener("change", () => {
      if (this.#size.value === this.#sizeInUse) return;
      if (this.#size.validity.valid) return choose(`cycle:${this.#size.valueAsNumber}`);
      const needed = `A cycle needs an odd number of shapes from 3 to ${MOST_SHAPES}`;
      const typed = this.#size.value ? `, not ${this.#size.value}` : "";
      this.#size.value = this.#sizeInUse;
      refuse(new Refusal(`${needed}${typed}. This one still has ${this.#sizeInUse}.`));
    });
  }

  /** @param {string} name */
  show(name) {
    const size = name.match(CYCLE)?.[1];
    this.#menu.show(listedAs(name));
    this.#label.hidden = !size;
    if (!size || size === this.#sizeInUse) return; // which leaves alone a size that is half typed
    this.#sizeInUse = size;
    setValue(this.#size, size);
  }
}

/** @param {string} name a rule set's, such as "cycle:7", which the menu lists as "cycle:N" */
export const listedAs = (name) => name.replace(CYCLE, "cycle:N");
