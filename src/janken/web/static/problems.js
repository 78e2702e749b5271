// Shows a refusal, where the user will see it.

/** @import { Choice, Reading, Refusal } from "./api.js" */
import { button, byId, make, onSubmit, reveal } from "./dom.js";

const FAULTS_SHOWN = 12;
const FAULTS_IN_A_QUESTION = 2; // where one answer may settle them all

/** @type {Map<string, Refusal | undefined>} by the id of the alert */
const shown = new Map();

/**
 * Fill an alert and bring it into view or, with no refusal, empty it.
 * @param {string} id
 * @param {Refusal} [refusal]
 * @param {(reading: Reading) => void} [choose] takes the answer, if the refusal is a question
 */
export function showProblem(id, refusal, choose) {
  if (shown.get(id) === refusal) return;
  shown.set(id, refusal);
  const alert = byId(id);
  if (!refusal) return alert.replaceChildren();
  alert.replaceChildren(describe(refusal));
  if (choose) alert.append(make("div", { class: "bar tools" }, ...offer(refusal.choices, choose)));
  if (alert.closest("#stage")) return; // where it is in view, and nothing may move
  reveal(alert);
  const focused = document.activeElement;
  if (focused?.matches("input") && alert.closest(".card")?.contains(focused)) reveal(focused);
}

/**
 * A button for each way to read a table, or a field where the user must say.
 * @param {Choice[]} choices
 * @param {(reading: Reading) => void} choose
 */
export function offer(choices, choose) {
  return choices.map(({ label, reading, is_open }) => {
    if (!is_open) return button(() => choose(reading), label);
    const placeholder = reading.columns === "" ? "name, opponent, result" : "such as 1";
    const field = make("input", { required: "", placeholder });
    const labelled = make("label", { class: "grow" }, label, field);
    const form = make("form", { class: "bar" }, labelled, make("button", {}, "Read it so"));
    /** @type {(key: string, value: unknown) => unknown} */
    const fillIn = (_, value) => (value === "" ? field.value : value);
    onSubmit(form, () => choose(JSON.parse(JSON.stringify(reading), fillIn)));
    return form;
  });
}

/** @param {Refusal} refusal */
function describe({ message, faults, choices }) {
  const lines = faults.map(({ cause, line }) =>
    line ? `Line ${line}: ${cause}` : asSentence(cause),
  );
  if (lines.length < 2) return make("p", {}, lines[0] ?? asSentence(message));
  const most = choices.length ? FAULTS_IN_A_QUESTION : FAULTS_SHOWN;
  const more = lines.length - most;
  if (more > 0) lines.splice(most, more, `and ${more.toLocaleString("en")} more`);
  return make("ul", {}, ...lines.map((line) => make("li", {}, line)));
}

/**
 * With a capital, unless it begins with a file's name.
 * @param {string} text
 */
const asSentence = (text) => text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
