// Small helpers for the page. Text only ever enters it as text nodes, never as markup.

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
 * @param {() => void} action
 * @param {...(Node | string)} label
 */
export function button(action, ...label) {
  const element = make("button", { type: "button" }, ...label);
  element.addEventListener("click", () => action());
  return element;
}

/**
 * A table's row, which its first cell heads.
 * @param {(Node | string)[]} cells
 */
export const tableRow = ([first, ...others], tag = /** @type {"td" | "th"} */ ("td")) =>
  make("tr", {}, make("th", {}, first), ...others.map((cell) => make(tag, {}, cell)));

/**
 * @param {string} id
 * @param {string[]} lines
 */
export const setLines = (id, lines) =>
  byId(id).replaceChildren(
    ...lines.map((line) => make(byId(id).matches("ul") ? "li" : "p", {}, line)),
  );

/**
 * Text that is the same is left alone, or a screen reader would read it out again.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  const element = byId(id);
  if (element.textContent !== text) element.textContent = text;
}

/**
 * A value that is the same is left alone, or the caret would jump.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {string} value
 */
export function setValue(field, value) {
  if (field.value !== value) field.value = value;
}

/**
 * Make a drawing function skip its work while its arguments are the same as the last time.
 * Lists are the same if their JSON is, and other objects only if they are the very same.
 * @template {unknown[]} Arguments
 * @param {(...values: Arguments) => void} draw
 * @returns {(...values: Arguments) => void}
 */
export function whenChanged(draw) {
  /** @type {unknown[] | undefined} */
  let drawn;
  return (...values) => {
    const marks = values.map((value) => (Array.isArray(value) ? JSON.stringify(value) : value));
    if (drawn?.every((mark, place) => mark === marks[place])) return;
    drawn = marks;
    draw(...values);
  };
}

/**
 * @param {string} id
 * @param {() => void} action
 */
export const onClick = (id, action) => byId(id).addEventListener("click", () => action());

/**
 * @param {HTMLElement} form
 * @param {() => void} action
 */
export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/**
 * Scroll as little as will bring an element into view.
 * @param {Element} element
 */
export const reveal = (element) => element.scrollIntoView({ block: "nearest" });

/**
 * @param {HTMLTextAreaElement} box
 * @param {number} line from 1
 */
export function selectLine(box, line) {
  const lines = box.value.split("\n");
  if (line > lines.length) return;
  const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
  box.focus({ preventScroll: true });
  box.setSelectionRange(start, start + lines[line - 1].length);
  box.scrollTop = ((line - 0.5) / lines.length) * box.scrollHeight - box.clientHeight / 2;
}

/** @param {number} value */
export const signed = (value) =>
  value.toLocaleString("en", {
    signDisplay: "exceptZero",
    ...(Math.abs(value) < 0.001 ? { maximumSignificantDigits: 1 } : { maximumFractionDigits: 3 }),
  });

/** @param {number} share */
export const percent = (share) => `${(100 * share).toFixed(1)}%`;

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
