// Shows a refusal, where the user will see it.

/** @import { Refusal } from "./api.js" */
import { byId, make, reveal } from "./dom.js";

const FAULTS_SHOWN = 12;

/** @type {Map<string, Refusal | undefined>} by the id of the alert */
const shown = new Map();

/**
 * Fill an alert and bring it into view or, with no refusal, empty it.
 * @param {string} id
 * @param {Refusal} [refusal]
 * @param {() => void} [retry] offered where no cell or line is to blame
 */
export function showProblem(id, refusal, retry) {
  if (shown.get(id) === refusal) return;
  shown.set(id, refusal);
  const alert = byId(id);
  if (!refusal) return alert.replaceChildren();
  alert.replaceChildren(describe(refusal));
  if (retry && !refusal.faults.length && !refusal.line) {
    const button = make("button", { type: "button" }, "Try again");
    button.addEventListener("click", retry);
    alert.append(button);
  }
  if (alert.closest("#stage")) return; // where it is in view, and nothing may move
  reveal(alert);
  const focused = document.activeElement;
  const isBeingTypedIn = focused instanceof HTMLInputElement && focused.type === "text";
  if (isBeingTypedIn) reveal(focused);
}

/** @param {Refusal} refusal */
function describe({ message, faults }) {
  const lines = faults.map(({ cause, line }) =>
    line ? `Line ${line}: ${cause}` : asSentence(cause),
  );
  if (lines.length < 2) return make("p", {}, lines[0] ?? asSentence(message));
  const more = lines.length - FAULTS_SHOWN;
  if (more > 0) lines.splice(FAULTS_SHOWN, more, `and ${more.toLocaleString("en")} more`);
  return make("ul", {}, ...lines.map((line) => make("li", {}, line)));
}

/**
 * With a capital, unless it begins with a file's name.
 * @param {string} text
 */
const asSentence = (text) => text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
