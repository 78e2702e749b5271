// Small helpers for the page. Text only ever enters it as text nodes, never as markup.

import { ApiError } from "./api.js";

/**
 * The element that a selector finds, which must be of this class.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 */
export function find(selector, kind) {
  const element = document.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`the page has no ${selector}`);
  return element;
}

/** @param {string} id */
export const byId = (id) => find(`#${id}`, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * @param {string} id a form's
 * @param {() => void} action
 */
export function onSubmit(id, action) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/**
 * Hand over each file that is chosen with an input, or dropped on its view.
 * @param {string} id the input's
 * @param {(file: File) => void} take
 */
export function onFile(id, take) {
  const input = find(`#${id}`, HTMLInputElement);
  input.addEventListener("change", () => {
    if (input.files?.[0]) take(input.files[0]);
    input.value = ""; // so that the same file can be chosen again, once it is mended
  });
  const view = input.closest("section");
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(type, (event) => {
      if (!view || view.hidden || !event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      view.classList.toggle("dropping", type === "dragover");
      if (type === "drop" && event.dataTransfer.files[0]) take(event.dataTransfer.files[0]);
    });
  }
}

const FAULTS_SHOWN = 12;

/**
 * Show what went wrong in an alert or, with no error, empty it.
 * @param {string} id
 * @param {unknown} [error]
 */
export function showProblem(id, error) {
  if (error === undefined) return byId(id).replaceChildren();
  if (!(error instanceof ApiError)) throw error;
  const lines = error.faults.map(({ cause, line }) => (line ? `Line ${line}: ${cause}` : cause));
  const more = lines.length - FAULTS_SHOWN;
  if (more > 0) lines.splice(FAULTS_SHOWN, more, `and ${more} more`);
  const list = make("ul", {}, ...lines.map((line) => make("li", {}, line)));
  byId(id).replaceChildren(lines.length > 1 ? list : make("p", {}, error.faults[0]?.line ? lines[0] : error.message));
}

/** @param {number} value */
export const signed = (value) =>
  value.toLocaleString("en", { signDisplay: "exceptZero", maximumFractionDigits: 3 });
