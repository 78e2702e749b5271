// The Rules view's state: a game as its designer typed it, and each change that can be made to it.

/** @import { Analysis, Fault, Rules } from "./api.js" */
import { ask, asRefusal, Refusal } from "./api.js";
import { History } from "./history.js";
import { releasedGrid, releasedTyping } from "./released.js";
import { opposite, stakeIn, troubleWith } from "./stakes.js";

/**
 * @typedef {object} Row one shape
 * @property {string} name
 * @property {string | null} was its name in `like`
 * @property {string[]} cells what it wins from each shape, as typed
 * @property {boolean} isKept whether balancing must leave its pairs alone
 * @property {string} target its share in percent, as typed
 */

/**
 * @typedef {object} Design
 * @property {Row[]} rows
 * @property {Rules | null} like the rules that were loaded, whose verbs and aliases carry over
 * @property {string} source where those came from, in words
 * @property {boolean} isBuiltIn whether `source` is an entry of the menu
 * @property {boolean} isEdited
 * @property {string} units those of the table that was loaded
 * @property {string[]} notices on how it was read, until it is edited
 * @property {string} text in the box for pasting
 * @property {boolean} isTextUnread
 */

/** @typedef {{shapes: string[], cells: unknown[][], like?: Rules, was?: (string | null)[]}} GridRequest */

export const EMPTY_GAME = "an empty game";
const EARLIER_GRID = "your earlier grid";

/** @type {Omit<Design, "rows" | "like" | "source" | "text">} */
const AS_LOADED = {
  isBuiltIn: false,
  isEdited: false,
  units: "stakes",
  notices: [],
  isTextUnread: false,
};

export const designs = new History("design", firstDesign);

/** @returns {Design} */
function firstDesign() {
  const text = releasedTyping("rules-text");
  const kept = releasedGrid();
  if (kept) {
    const rows = kept.shapes.map((name, place) => newRow(name, kept.cells[place], name));
    return { ...AS_LOADED, rows, like: kept.like, source: EARLIER_GRID, text };
  }
  const cells = [
    ["0", "-1", "1"],
    ["1", "0", "-1"],
    ["-1", "1", "0"],
  ];
  const rows = ["rock", "paper", "scissors"].map((name, place) => newRow(name, cells[place], name));
  return { ...AS_LOADED, rows, like: "classic", source: "classic", isBuiltIn: true, text };
}

/** janken 0.1.0 read the cells as a file's, so its grid may be sound and yet hold rates or scores. */
export async function convertEarlierGrid() {
  const design = designs.state;
  const grid = typedGrid(design);
  const isUntouched = design.source === EARLIER_GRID && !design.isEdited;
  if (!isUntouched || !faultsIn(grid).length) return;
  try {
    const converted = loaded(design, await ask("rules", grid), {
      source: `${EARLIER_GRID}, as stakes`,
    });
    if (designs.state === design) designs.change("the turning into stakes", converted);
  } catch (error) {
    asRefusal(error); // It was faulty then too, and the grid marks where.
  }
}

/**
 * @param {string} name
 * @param {string[]} cells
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
export function loaded({ text }, { shapes, cells, rules, units, notices }, origin) {
  const rows = shapes.map(({ name }, place) => newRow(name, cells[place].map(String), name));
  return { ...AS_LOADED, rows, like: rules, units, notices, text, ...origin };
}

/**
 * @param {Design} design
 * @returns {Design}
 */
export function emptied({ text }) {
  const rows = [1, 2, 3].map((number) => newRow(`shape ${number}`, ["0", "0", "0"]));
  return { ...AS_LOADED, rows, like: null, source: EMPTY_GAME, isBuiltIn: true, text };
}

/**
 * @param {Design} design
 * @param {Row[]} rows
 * @returns {Design}
 */
const edited = (design, rows) => ({ ...design, rows, isEdited: true, notices: [] });

/**
 * The mirror cell follows, if the text is a stake.
 * @param {Design} design
 * @param {number} row
 * @param {number} column
 * @param {string} text
 */
export function withCell(design, row, column, text) {
  const rows = [...design.rows];
  const mirror = opposite(text) ?? rows[column].cells[row];
  rows[row] = { ...rows[row], cells: rows[row].cells.with(column, text) };
  rows[column] = { ...rows[column], cells: rows[column].cells.with(row, mirror) };
  return edited(design, rows);
}

/**
 * Cells that hold their stake already stay as they were typed.
 * @param {Design} design
 * @param {(row: number, column: number) => number} stakeAt
 */
export function withStakes(design, stakeAt) {
  const rows = design.rows.map((each, row) => {
    const stakes = each.cells.map((_, column) => stakeAt(row, column));
    const cells = each.cells.map((text, column) =>
      stakeIn(text) === stakes[column] ? text : `${stakes[column]}`,
    );
    return { ...each, cells };
  });
  return edited(design, rows);
}

/**
 * @param {Design} design
 * @param {number} row
 * @param {string} name
 */
export const withName = (design, row, name) =>
  edited(design, design.rows.with(row, { ...design.rows[row], name }));

/**
 * A wish for the balancing, which is no edit of the game.
 * @param {Design} design
 * @param {number} row
 * @param {{isKept: boolean} | {target: string}} wish
 * @returns {Design}
 */
export const withWish = (design, row, wish) => ({
  ...design,
  rows: design.rows.with(row, { ...design.rows[row], ...wish }),
});

/** @param {Design} design */
export function withNewShape(design) {
  const names = new Set(namesIn(design));
  let number = design.rows.length + 1;
  while (names.has(`shape ${number}`)) number++;
  const rows = design.rows.map((row) => ({ ...row, cells: [...row.cells, "0"] }));
  return edited(design, [...rows, newRow(`shape ${number}`, Array(rows.length + 1).fill("0"))]);
}

/**
 * @param {Design} design
 * @param {number} place
 */
export function withoutShape(design, place) {
  const rows = design.rows.map((row) => ({ ...row, cells: row.cells.toSpliced(place, 1) }));
  return edited(design, rows.toSpliced(place, 1));
}

/** @param {{rows: {name: string}[]}} design */
export const namesIn = ({ rows }) => rows.map(({ name }) => name.trim());

/**
 * What the grid holds, in words.
 * @param {Design} design
 */
export const title = ({ source, isEdited }) => (isEdited ? `${source}, edited` : source);

/**
 * The grid as it was typed, with nothing that would not change the rules.
 * @param {Design} design
 * @returns {GridRequest & {cells: string[][]}}
 */
export function typedGrid(design) {
  const grid = { shapes: namesIn(design), cells: design.rows.map(({ cells }) => cells) };
  return design.like
    ? { ...grid, like: design.like, was: design.rows.map(({ was }) => was) }
    : grid;
}

/**
 * The grid with numbers for its cells. Throws a `Refusal` that names each cell at fault.
 * @param {{shapes: string[], cells: string[][]}} grid
 * @returns {GridRequest}
 */
function checked(grid) {
  const faults = faultsIn(grid);
  if (faults.length) throw new Refusal(faults[0].cause, { faults });
  return { ...grid, cells: stakesIn(grid.cells) };
}

/** @param {Design} design */
export const gridRequest = (design) => checked(typedGrid(design));

/**
 * @param {ReturnType<typeof typedGrid>} grid
 * @param {AbortSignal} [signal]
 * @returns {Promise<Analysis>}
 */
export const analyse = async (grid, signal) => ask("rules", checked(grid), signal);

/** @param {string[][]} cells */
const stakesIn = (cells) => cells.map((texts) => texts.map(stakeIn));

/** @param {{shapes: string[], cells: string[][]}} grid */
const faultsIn = ({ shapes, cells }) => [...faultsInNames(shapes), ...faultsInCells(shapes, cells)];

/**
 * @param {string[]} names
 * @returns {Generator<Fault>}
 */
function* faultsInNames(names) {
  const folded = names.map((name) => name.toLowerCase());
  for (const [place, name] of names.entries()) {
    const fault = { shapes: [name], line: null };
    if (!name) yield { ...fault, cause: `The shape in row ${place + 1} needs a name.` };
    else if (folded.indexOf(folded[place]) < place)
      yield { ...fault, cause: `Two shapes are called '${name}'.` };
  }
}

/**
 * @param {string[]} names
 * @param {string[][]} texts
 * @returns {Generator<Fault>}
 */
function* faultsInCells(names, texts) {
  const stakes = stakesIn(texts);
  for (const row of names.keys()) {
    for (const column of names.keys()) {
      const [stake, mirror] = [stakes[row][column], stakes[column][row]];
      const contradicts = row < column && !Number.isNaN(mirror) && stake !== -mirror;
      if (!Number.isNaN(stake) && !contradicts) continue;
      const text = texts[row][column];
      const trouble = Number.isNaN(stake)
        ? troubleWith(text)
        : "is not the opposite of its mirror cell. Type it again.";
      const cause = `In ${names[row]} against ${names[column]}, '${text}' ${trouble}`;
      yield { cause, shapes: [names[row], names[column]], line: null };
    }
  }
}
