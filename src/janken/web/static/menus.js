// Menus of the built-in players and rule sets. They hold no state: each view draws them from its own.

import { MOST_SHAPES } from "./api.js";
import { find, make } from "./dom.js";

/** @param {KeyboardEvent} event */
const opensAMenu = ({ key, altKey }) => altKey || ["Enter", " ", "F4"].includes(key);

/** A menu that tells of each choice. Once it has been opened and closed, it takes no more letters. */
export class Menu {
  /**
   * @param {string} id
   * @param {string[]} names
   * @param {(name: string) => void} choose
   * @param {() => void} [done] called when the user has finished choosing
   */
  constructor(id, names, choose, done = () => {}) {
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

/**
 * The built-in rule sets, with an entry for each cycle that the page takes.
 * @param {Record<string, string>} summaries by name
 */
export function withCycles({ "cycle:N": _, ...summaries }) {
  for (let size = 3; size <= MOST_SHAPES; size += 2)
    summaries[`cycle:${size}`] =
      `each number beats the ${(size - 1) / 2} before it, wrapping round`;
  return summaries;
}
