// Files that come in, by a button or by a drop, and files that go out.

import { MOST_BYTES, MOST_MEGABYTES, Refusal } from "./api.js";
import { byId, find, make } from "./dom.js";

/** @type {Map<string, (files: File[]) => void>} by the id of the view */
const takers = new Map();

/**
 * Hand over the files that are dropped on a view, or chosen with the input that it has.
 * @param {string} view
 * @param {(files: File[]) => void} take
 */
export function onFiles(view, take) {
  takers.set(`${view}-view`, take);
  const input = byId(`${view}-view`).querySelector("input[type=file]");
  if (!(input instanceof HTMLInputElement)) return;
  input.addEventListener("change", () => {
    if (input.files?.length) take([...input.files]);
    input.value = ""; // so that the same file can be chosen again, once it is mended
  });
}

// Wherever a file is dropped, the browser must not leave the page to show it.
for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    const view = find("main > section:not([hidden])", HTMLElement);
    view.classList.toggle("dropping", type === "dragover");
    const files = [...event.dataTransfer.files];
    if (type === "drop" && files.length) takers.get(view.id)?.(files);
  });
}

/**
 * A copy of the one file's bytes, so that a later failure is never the file's.
 * @param {File[]} files
 */
export async function bytesOf([file, ...others]) {
  if (others.length) throw new Refusal(`These are ${others.length + 1} files. Give one at a time.`);
  if (file.size > MOST_BYTES) {
    throw new Refusal(`'${file.name}' is too large: the page takes at most ${MOST_MEGABYTES} MB.`);
  }
  try {
    return new Blob([await file.arrayBuffer()]);
  } catch {
    const causes = "It may be a folder, or have been moved or locked";
    throw new Refusal(`'${file.name}' could not be read. ${causes}: open it again.`);
  }
}

/**
 * @param {Blob} content
 * @param {string} name
 */
export function download(content, name) {
  const href = URL.createObjectURL(content);
  make("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
