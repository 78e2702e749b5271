// The Undo and Redo buttons, their keys, and how much typing makes one step.

import { byId, find, setText } from "./dom.js";

let bursts = 0;
let latestKind = "";

/**
 * Names the burst of typing that is under way. A new one begins in each field, with each paste,
 * between typing and deleting, and wherever a selection is replaced.
 */
export const burst = () => `burst ${bursts}`;

addEventListener("focusin", () => bursts++);
addEventListener("beforeinput", ({ target, inputType }) => {
  const isField = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
  const replaces = isField && target.selectionStart !== target.selectionEnd;
  if (replaces || inputType !== latestKind || inputType.includes("From")) bursts++;
  latestKind = inputType;
});

/**
 * @param {string} view
 * @param {{undo: () => void, redo: () => void}} history
 */
export function offerUndo(view, history) {
  byId(`${view}-undo`).addEventListener("click", () => history.undo());
  byId(`${view}-redo`).addEventListener("click", () => history.redo());
  addEventListener("keydown", (event) => {
    const action = actionFor(event);
    if (!action || byId(`${view}-view`).hidden) return;
    event.preventDefault();
    history[action]();
  });
}

/**
 * @param {string} view
 * @param {{nextSteps: {undo?: string, redo?: string}, warning: string}} history
 */
export function drawUndo(view, { nextSteps, warning }) {
  for (const [action, word] of /** @type {const} */ ([
    ["undo", "Undo"],
    ["redo", "Redo"],
  ])) {
    const button = find(`#${view}-${action}`, HTMLButtonElement);
    // Not `disabled`, which would drop the focus when the last step is taken.
    button.setAttribute("aria-disabled", `${!nextSteps[action]}`);
    button.title = nextSteps[action] ? `${word} ${nextSteps[action]}` : "";
  }
  setText(`${view}-storage`, warning);
}

/** @param {KeyboardEvent} event */
function actionFor({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
  if (!(ctrlKey || metaKey) || altKey) return null;
  // On a keyboard with no Latin letters, a shortcut goes by the key's place.
  const letter = (/^[a-z]$/i.test(key) ? key : code.replace("Key", "")).toLowerCase();
  if (letter === "z") return shiftKey ? "redo" : "undo";
  return letter === "y" && ctrlKey ? "redo" : null;
}
