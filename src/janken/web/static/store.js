// The browser's storage, which outlasts a reload and which all tabs share.

const ROOM_FOR_A_LIST = 1_000_000; // characters, of a browser's five million

/**
 * The first of some older work, and as much more as there is room for.
 * @template T
 * @param {T[]} list
 */
export function fitting(list) {
  let room = ROOM_FOR_A_LIST;
  const end = list.findIndex((item) => (room -= JSON.stringify(item).length) < 0);
  return end < 0 ? list : list.slice(0, Math.max(end, 1));
}

/**
 * A value under one key. It is read afresh at each use, so that a tab never builds on work that
 * another has replaced. Where the storage is full or forbidden, the value lasts as long as the tab.
 * @template T
 */
export class Stored {
  #key;
  /** @type {T | null} */
  #value = null;
  /** @type {string | null} the storage's text, as it was last seen */
  #text = null;

  /** @param {string} name */
  constructor(name) {
    this.#key = `janken.${name}`;
  }

  read() {
    try {
      const text = localStorage.getItem(this.#key);
      if (text !== null && text !== this.#text) {
        this.#text = text;
        this.#value = JSON.parse(text);
      }
    } catch {
      // The storage is forbidden, or its text is damaged: what this tab knows is all there is.
    }
    return this.#value;
  }

  /**
   * @param {T} value
   * @param {T} stored what to store, if that is less than the value
   * @returns {boolean} whether the storage took it
   */
  write(value, stored = value) {
    this.#value = value;
    try {
      const text = JSON.stringify(stored);
      localStorage.setItem(this.#key, text);
      this.#text = text;
      return true;
    } catch {
      return false;
    }
  }

  /** @param {() => void} action called whenever another tab writes */
  onNews(action) {
    addEventListener("storage", (event) => {
      if (event.key === this.#key) action();
    });
    // A page that the Back button brings back has heard nothing meanwhile.
    addEventListener("pageshow", (event) => {
      if (event.persisted) action();
    });
  }
}
