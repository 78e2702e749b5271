// The Rules view: load rules, edit them, and see what the server makes of each edit.

/** @import { Analysis, Choices } from "./api.js" */
import { ApiError, ask, latestOnly, request } from "./api.js";
import { byId, find, make, onFile, onSubmit, showProblem, signed } from "./dom.js";
import { markFaults, showGrid } from "./grid.js";
import { rulesPicker } from "./picker.js";
import { keep, keepTyping, recall } from "./store.js";

const MOST_BESIDE_THE_PICTURE = 6; // shapes; a larger grid takes the page's width
const TYPING_PAUSE = 150; // ms, so that the "-" of "-2" is not announced as a fault

/**
 * The grid, and in `like` the rules that it came from, whose verbs and aliases carry over.
 * @type {import("./grid.js").Draft & {like: import("./api.js").Rules}}
 */
let draft = recall("rules");
/** @type {object} the rules that were analysed last */
let analysed;
let loads = 0;
let typing = 0;

/** The rules in the grid, checked afresh. */
export async function editedRules() {
  return draft ? (await ask("rules", draft)).rules : "classic";
}

/**
 * @param {Choices} choices
 * @param {() => void} play starts a game under the edited rules
 */
export function setUpRules(choices, play) {
  const picker = rulesPicker("start", choices.rules);
  const text = find("#rules-text", HTMLTextAreaElement);
  const newShape = find("#new-shape", HTMLInputElement);
  keepTyping(text);

  onSubmit("rules-start", () => load("rules", { rules: picker.name }));
  onSubmit("rules-paste", () => load("rules", { text: text.value }));
  onFile("rules-file", (file) => load(`rules/file?${new URLSearchParams({ name: file.name })}`, file));
  onSubmit("add-shape", () => {
    draft.shapes.push(newShape.value.trim());
    for (const row of draft.cells) row.push("0");
    draft.cells.push(draft.shapes.map(() => "0"));
    newShape.value = "";
    showDraft();
    edited();
  });
  byId("play-these").addEventListener("click", play);
  for (const button of byId("take").querySelectorAll("button")) {
    const { format, file } = button.dataset;
    if (format && file) button.addEventListener("click", () => download(format, file));
  }

  if (!draft) return load("rules", { rules: picker.name });
  showDraft();
  return analyse();
}

/**
 * Replace the grid with rules from elsewhere. If they have faults, the grid stays as it is.
 * @param {string} path
 * @param {object} body
 */
async function load(path, body) {
  const turn = ++loads;
  try {
    /** @type {Analysis} */
    const analysis = await ask(path, body);
    if (turn !== loads) return;
    const shapes = analysis.shapes.map(({ name }) => name);
    draft = { shapes, cells: analysis.cells.map((row) => row.map(String)), like: analysis.rules };
    keep("rules", draft);
    showDraft();
    showAnalysis(analysis);
    showProblem("source-problem");
    byId("rules-notices").textContent = analysis.notices.join(" ");
  } catch (error) {
    if (turn === loads) showProblem("source-problem", error);
  }
}

function showDraft() {
  byId("design").classList.toggle("large", draft.shapes.length > MOST_BESIDE_THE_PICTURE);
  showGrid(draft, edited, (place) => {
    for (const list of [draft.shapes, draft.cells, ...draft.cells]) list.splice(place, 1);
    showDraft();
    edited();
    find("#grid button, #new-shape", HTMLElement).focus();
  });
}

function edited() {
  keep("rules", draft);
  clearTimeout(typing);
  typing = setTimeout(analyse, TYPING_PAUSE);
}

const analyse = latestOnly(async (outdated) => {
  const asked = draft;
  try {
    const analysis = await ask("rules", asked);
    if (!outdated() && asked === draft) showAnalysis(analysis);
  } catch (error) {
    if (!outdated() && asked === draft) showFaults(error);
  }
});

/** @param {unknown} [error] none, if the grid is sound */
function showFaults(error) {
  showProblem("grid-problem", error);
  markFaults(draft, error instanceof ApiError ? error.faults : []);
  byId("design").classList.toggle("stale", error !== undefined);
}

/** @param {Analysis} analysis */
function showAnalysis({ rules, shapes, advice }) {
  showFaults();
  byId("advice").replaceChildren(...advice.map((sentence) => make("li", {}, sentence)));
  const largest = Math.max(...shapes.map(({ share }) => share));
  const rows = shapes.map(({ name, share, strength, against_mix }) => {
    const bar = make("span", { class: "share" });
    bar.style.setProperty("--share", `${(100 * share) / largest}%`);
    return make(
      "tr",
      {},
      make("th", { scope: "row" }, name),
      make("td", {}, bar, `${(100 * share).toFixed(1)}%`),
      ...[strength, against_mix].map((value) => make("td", { class: "number" }, signed(value))),
    );
  });
  byId("mix").replaceChildren(...rows);
  analysed = rules;
  redraw();
}

const redraw = latestOnly(async () => {
  const picture = find("#picture", HTMLImageElement);
  try {
    const drawn = await request("export/svg", { rules: analysed });
    URL.revokeObjectURL(picture.src);
    picture.src = URL.createObjectURL(drawn);
    picture.hidden = false;
    showProblem("take-problem");
  } catch (error) {
    picture.hidden = true;
    showProblem("take-problem", error);
  }
});

/**
 * @param {string} format
 * @param {string} name of the file
 */
async function download(format, name) {
  try {
    const href = URL.createObjectURL(await request(`export/${format}`, { rules: await editedRules() }));
    make("a", { href, download: name }).click();
    URL.revokeObjectURL(href);
    showProblem("take-problem");
  } catch (error) {
    showProblem("take-problem", error);
  }
}
