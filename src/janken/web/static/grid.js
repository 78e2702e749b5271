// The grid of stakes. Its cells hold text as it was typed; the server says what that means.

/** @import { Fault } from "./api.js" */
import { find, make } from "./dom.js";

/** @typedef {{shapes: string[], cells: string[][]}} Draft */

const table = find("#grid", HTMLTableElement);
/** @type {Record<string, number[]>} */
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], Enter: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** @type {HTMLInputElement[][]} */
let inputs = [];
/** @type {HTMLElement[]} */
let names = [];

/**
 * @param {Draft} draft changed in place by each edit
 * @param {() => void} edited
 * @param {(place: number) => void} remove
 */
export function showGrid({ shapes, cells }, edited, remove) {
  inputs = shapes.map((rowName, row) =>
    shapes.map((columnName, column) => {
      const input = make("input", {
        "aria-label": `${rowName} against ${columnName}`,
        autocomplete: "off",
        inputmode: "decimal",
        tabindex: "-1",
      });
      input.disabled = row === column;
      input.value = row === column ? "" : cells[row][column];
      tint(input);
      return input;
    }),
  );
  // Tab stops at one cell, and at its row's button. The arrow keys move within the grid.
  const buttons = shapes.map((name, place) => {
    const button = make("button", { "aria-label": `Remove ${name}`, title: "Remove", tabindex: "-1" }, "×");
    button.addEventListener("click", () => remove(place));
    return button;
  });
  /** @type {HTMLElement[]} */
  let stops = [];
  /** @param {number} row @param {number} column */
  const stopAt = (row, column) => {
    for (const stop of stops) stop.tabIndex = -1;
    stops = [buttons[row], inputs[row]?.[column]].filter(Boolean);
    for (const stop of stops) stop.tabIndex = 0;
  };
  stopAt(0, 1);

  /** @param {string} name */
  const label = (name) => make("span", { title: name }, name);
  names = shapes.map((name, row) => make("th", { scope: "row" }, buttons[row], label(name)));
  const header = make("tr", {}, make("td"), ...shapes.map((name) => make("th", { scope: "col" }, label(name))));
  const rows = inputs.map((row, place) => make("tr", {}, names[place], ...row.map((input) => make("td", {}, input))));
  const body = make("tbody", {}, ...rows);
  table.replaceChildren(make("thead", {}, header), body);

  onCell(body, "focusin", (input, row, column) => {
    stopAt(row, column);
    input.select();
  });
  onCell(body, "input", (input, row, column) => {
    const mirror = inputs[column][row];
    mirror.value = opposite(input.value) ?? mirror.value;
    [cells[row][column], cells[column][row]] = [input.value, mirror.value];
    tint(input);
    tint(mirror);
    edited();
  });
  onCell(body, "keydown", (input, row, column, event) => {
    const [down, right] = STEPS[event.key] ?? [];
    const movesCaret = right < 0 ? input.selectionStart !== 0 : right > 0 && input.selectionEnd !== input.value.length;
    if (down === undefined || movesCaret) return;
    event.preventDefault();
    const distance = row + down === column + right ? 2 : 1; // over the diagonal
    inputs[row + down * distance]?.[column + right * distance]?.focus();
  });
}

/**
 * Mark the cells, or the names, that faults speak of, and clear the others.
 * @param {Draft} draft
 * @param {Fault[]} faults
 */
export function markFaults({ shapes }, faults) {
  for (const input of table.querySelectorAll("[aria-invalid]")) {
    for (const attribute of ["aria-invalid", "title"]) input.removeAttribute(attribute);
  }
  for (const name of names) name.classList.remove("faulty");
  for (const fault of faults) {
    const [row, column] = fault.shapes.map((shape) => shapes.indexOf(shape));
    const input = inputs[row]?.[column];
    if (input) Object.assign(input, { ariaInvalid: "true", title: fault.cause });
    else names[row]?.classList.add("faulty");
  }
}

/**
 * @template {keyof HTMLElementEventMap} K
 * @param {HTMLElement} body
 * @param {K} type
 * @param {(input: HTMLInputElement, row: number, column: number, event: HTMLElementEventMap[K]) => void} handle
 */
function onCell(body, type, handle) {
  body.addEventListener(type, (event) => {
    const input = event.target;
    if (!(input instanceof HTMLInputElement)) return;
    const row = input.closest("tr")?.sectionRowIndex ?? 0;
    handle(input, row, inputs[row].indexOf(input), event);
  });
}

/**
 * The text with its sign turned, or null if it does not look like a number.
 * @param {string} text
 */
function opposite(text) {
  const [, sign, digits] = text.trim().match(/^([-−+]?)([\d.,]+(?:e[-+]?\d+)?)$/i) ?? [];
  if (!digits) return text.trim() ? null : "";
  return (sign && sign !== "+") || !/[1-9]/.test(digits) ? digits : `-${digits}`;
}

/** @param {HTMLInputElement} input */
function tint(input) {
  const mirrored = opposite(input.value) ?? "";
  input.className = /[1-9]/.test(mirrored) ? (mirrored.startsWith("-") ? "gain" : "loss") : "";
}
