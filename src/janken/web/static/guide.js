// The Guide view: both answers, how they arise, and what is wrong with your own number.

import { ask, latestOnly } from "./api.js";
import { byId, find, make, onFile, onSubmit, showProblem } from "./dom.js";
import { keepTyping } from "./store.js";

/**
 * @typedef {{round: string, times: number, opponent: string, you: string, outcome: string,
 *   shape_points: number, outcome_points: number, points: number, total: number}} Row
 * @typedef {{part: number, reading: string, sentences: string[], rows: Row[], total: number}} Part
 * @typedef {{rounds: number, part1: number, part2: number, notices: string[], parts: Part[],
 *   diagnosis: string[]}} Scored
 */

const COLUMNS = ["Round", "Times", "Opponent", "You", "Outcome", "Points", "Total"];
const NUMBERS = ["Times", "Points", "Total"];

export function setUpGuide() {
  const text = find("#guide-text", HTMLTextAreaElement);
  const got = find("#got", HTMLInputElement);
  /** @type {File | undefined} sent as bytes, in place of the text, until the text changes */
  let file;

  const score = latestOnly(async (outdated) => {
    byId("guide-name").textContent = file ? `Scoring ${file.name}` : "";
    const query = new URLSearchParams({ name: file?.name ?? "your guide", got: got.value.trim() });
    try {
      const scored = await ask(`guide?${query}`, file ?? new Blob([text.value]));
      if (!outdated()) show(scored);
    } catch (error) {
      if (!outdated()) show(undefined, error);
    }
  });

  keepTyping(text);
  keepTyping(got);
  onSubmit("guide-form", score);
  text.addEventListener("input", (event) => {
    file = undefined;
    byId("guide-name").textContent = "";
    if (event instanceof InputEvent && event.inputType === "insertFromPaste") score();
    else show(); // the answers were for other text
  });
  onFile("guide-file", (chosen) => {
    file = chosen;
    score();
  });
  if (text.value) score();
}

/**
 * @param {Scored} [scored]
 * @param {unknown} [error]
 */
function show(scored, error) {
  showProblem("guide-problem", error);
  for (const id of /** @type {const} */ (["part1", "part2", "rounds"])) {
    byId(id).textContent = `${scored?.[id] ?? "–"}`;
  }
  byId("guide-notices").textContent = scored?.notices.join("; ") ?? "";
  byId("diagnosis").replaceChildren(...(scored?.diagnosis ?? []).map((line) => make("p", {}, line)));
  byId("explanation").replaceChildren(...(scored?.parts ?? []).map(explanation));
}

/** @param {Part} part */
function explanation({ part, reading, sentences, rows, total }) {
  const body = rows.map((row) => {
    const points = `${row.shape_points} + ${row.outcome_points} = ${row.points}`;
    return tableRow("td", [row.round, row.times, row.opponent, row.you, row.outcome, points, row.total]);
  });
  const table = make(
    "table",
    { class: "data" },
    make("thead", {}, tableRow("th", COLUMNS)),
    make("tbody", {}, ...body),
    make("tfoot", {}, tableRow("td", ["All", "", "", "", "", "", total])),
  );
  return make(
    "div",
    { class: "card" },
    make("h2", {}, reading),
    make("ol", {}, ...sentences.map((sentence) => make("li", {}, sentence))),
    make("div", { class: "scroller", tabindex: "0", role: "region", "aria-label": `Part ${part}` }, table),
  );
}

/**
 * @param {"td" | "th"} tag
 * @param {(string | number)[]} values
 */
function tableRow(tag, values) {
  const cells = values.map((value, column) =>
    make(tag, { class: NUMBERS.includes(COLUMNS[column]) ? "number" : "" }, `${value}`),
  );
  return make("tr", {}, ...cells);
}
