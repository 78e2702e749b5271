// The Rules view's state: a game as its designer typed it, and each change that can be made to it.

/** @import { Analysis, Reading, Rules, Table } from "./api.js" */
import { MOST_SHAPES } from "./api.js";
import { History } from "./history.js";
import { releasedGrid, releasedTyping } from "./released.js";

/** @typedef {string | null} Cell as typed, or null for the server to fill in */

/**
 * @typedef {object} Row one shape
 * @property {string} name
 * @property {string | null} was its name in `like`
 * @property {Cell[]} cells
 * @property {boolean} isKept whether balancing must leave its pairs alone
 * @property {string} target its share in percent, as typed
 */

/**
 * What is optional is absent from designs that an earlier page stored.
 * @typedef {object} Design
 * @property {Row[]} rows
 * @property {Reading} [reading] what the cells are, if not plain stakes
 * @property {boolean} [mirrors] false if a cell says nothing of its mirror
 * @property {Rules | null} like the rules that were loaded, whose verbs and aliases carry over
 * @property {string[]} [without] but for these aliases
 * @property {string} source where those came from, in words
 * @property {boolean} isBuiltIn whether `source` is an entry of the menu
 * @property {boolean} isEdited
 * @property {string[]} notices on how it was read, until it is edited
 * @property {string} text in the box for pasting
 * @property {boolean} isTextUnread
 * @property {string} [by] "pair" or "shape"
 * @property {string} [values] the scale to balance on, as typed
 * @property {number[][]} [keptPairs] by their rows
 */

export const EMPTY_GAME = "an empty game";
const STAKES = { rows: "attack", cells: "stakes" };
const AS_LOADED = { isBuiltIn: false, isEdited: false, notices: [], isTextUnread: false };

export const designs = new History("design", firstDesign);

/** @returns {Design} */
function firstDesign() {
  const text = releasedTyping("rules-text");
  const kept = releasedGrid();
  if (kept) {
    const rows = kept.shapes.map((name, place) => newRow(name, kept.cells[place], name));
    // That page read its cells as a file's, so they may be rates or scores.
    return { ...AS_LOADED, rows, reading: {}, like: kept.like, source: "your earlier grid", text };
  }
  const cells = ["0 -1 1", "1 0 -1", "-1 1 0"].map((row) => row.split(" "));
  const rows = ["rock", "paper", "scissors"].map((name, place) => newRow(name, cells[place], name));
  return { ...AS_LOADED, rows, like: "classic", source: "classic", isBuiltIn: true, text };
}

/**
 * @param {string} name
 * @param {Cell[]} cells
 * @param {string | null} was
 * @returns {Row}
 */
function newRow(name, cells, was = null) {
  return { name, was, cells, isKept: false, target: "" };
}

/**
 * @param {Design} design
 * @param {Analysis} analysis
 * @param {{source: string, isBuiltIn?: boolean}} origin
 * @returns {Design}
 */
export function loaded({ text }, { shapes, table, reading, mirrors, rules, notices }, origin) {
  const rows = shapes.map(({ name }, place) => newRow(name, table[place], name));
  return { ...AS_LOADED, rows, reading, mirrors, like: rules, notices, text, ...origin };
}

/**
 * @param {Design} design
 * @returns {Design}
 */
export function emptied({ text }) {
  const rows = [1, 2, 3].map((number) => newRow(`shape ${number}`, [null, null, null]));
  return { ...AS_LOADED, rows, like: null, source: EMPTY_GAME, isBuiltIn: true, text };
}

/**
 * @param {Design} design
 * @param {Partial<Design>} change
 * @returns {Design}
 */
export const edited = (design, change) => ({ ...design, ...change, isEdited: true, notices: [] });

/**
 * @param {Design} design
 * @param {(cell: Cell, row: number, column: number) => Cell} cellAt
 */
const rowsWith = ({ rows }, cellAt) =>
  rows.map((each, row) => ({
    ...each,
    cells: each.cells.map((cell, column) => cellAt(cell, row, column)),
  }));

/**
 * The design with what the server has filled in, and with its word on what the cells are.
 * @param {Design} design
 * @param {Table} answer
 * @returns {Design}
 */
export function filledIn(design, { table, reading, mirrors }) {
  const rows = rowsWith(design, (cell, row, column) => cell ?? table[row][column]);
  return { ...design, rows, reading, mirrors };
}

/**
 * @param {Design} design
 * @param {Table} balanced
 */
export function withTable(design, { table, reading, mirrors }) {
  const rows = rowsWith(design, (_, row, column) => table[row][column]);
  return edited(design, { rows, reading, mirrors });
}

/** @param {Design} design */
export const readingOf = ({ reading }) => reading ?? /** @type {Reading} */ (STAKES);

/**
 * The same figures in other units. What is even in those, the server says anew.
 * @param {Design} design
 * @param {string} cells
 */
export function withUnits(design, cells) {
  const { blank, ...reading } = readingOf(design);
  const isEven = (/** @type {Cell} */ cell) => design.mirrors !== false || cell === blank;
  const rows = rowsWith(design, (cell, row, column) =>
    row === column && isEven(cell) ? null : cell,
  );
  return edited(design, { rows, reading: { ...reading, cells }, mirrors: false });
}

/**
 * Write a block of cells, adding shapes if it needs more. The server fills in its mirror.
 * @param {Design} design
 * @param {number} top
 * @param {number} left
 * @param {Cell[][]} block
 */
export function withCells(design, top, left, block) {
  const size = Math.max(top + block.length, ...block.map((cells) => left + cells.length));
  while (design.rows.length < Math.min(size, MOST_SHAPES)) design = withNewShape(design);
  const { mirrors = true } = design;
  const rows = rowsWith(design, (cell, row, column) => {
    const [own, mirror] = [block[row - top]?.[column - left], block[column - top]?.[row - left]];
    if (mirrors && row === column) return cell;
    if (own !== undefined) return own;
    return mirrors && mirror !== undefined ? null : cell;
  });
  return edited(design, { rows });
}

/**
 * @param {Design} design
 * @param {number} row
 * @param {Partial<Row>} change
 * @returns {Design}
 */
export const withRow = (design, row, change) => ({
  ...design,
  rows: design.rows.with(row, { ...design.rows[row], ...change }),
});

/** @param {Design} design */
export function withNewShape(design) {
  const names = new Set(namesIn(design));
  let number = design.rows.length + 1;
  while (names.has(`shape ${number}`)) number++;
  const rows = design.rows.map((row) => ({ ...row, cells: [...row.cells, null] }));
  const added = newRow(`shape ${number}`, Array(rows.length + 1).fill(null));
  return edited(design, { rows: [...rows, added] });
}

/**
 * @param {Design} design
 * @param {number} place
 */
export function withoutShape(design, place) {
  const rows = design.rows.map((row) => ({ ...row, cells: row.cells.toSpliced(place, 1) }));
  const pairs = (design.keptPairs ?? []).filter((pair) => !pair.includes(place));
  const keptPairs = pairs.map((pair) => pair.map((row) => (row > place ? row - 1 : row)));
  return edited(design, { rows: rows.toSpliced(place, 1), keptPairs });
}

/** @param {{rows: {name: string}[]}} design */
export const namesIn = ({ rows }) => rows.map(({ name }) => name.trim());

/**
 * What the grid holds, in words.
 * @param {Design} design
 */
export const title = ({ source, isEdited }) => (isEdited ? `${source}, edited` : source);

/**
 * The grid as the server takes it, with nothing that would not change the rules.
 * @param {Design} design
 */
export function gridOf(design) {
  const { rows, like, without } = design;
  const table = rows.map(({ cells }) => cells);
  const words = like && { like, was: rows.map(({ was }) => was), without };
  return { shapes: namesIn(design), table, reading: readingOf(design), ...words };
}

/** @param {Design} design */
export function targetOf({ rows }) {
  const given = rows.filter(({ target }) => target.trim());
  return Object.fromEntries(
    given.map(({ name, target }) => [name.trim(), target.trim().replace(/ ?%?$/, "%")]),
  );
}
