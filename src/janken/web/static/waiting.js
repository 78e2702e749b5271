// The strip that shows a slow or absent server. It lies over the page, and so moves nothing.

import { byId, setText } from "./dom.js";

const PATIENCE = 1000; // ms before an attempt counts as slow

/** @type {Set<Wait>} */
const waits = new Set();
let aboutTheGame = "";

/** One request's wait for its answer, over all its attempts. */
export class Wait {
  /** What there is to say of it, if anything. */
  news = "";
  #attempt = new AbortController();
  #patience = 0;

  /** @param {AbortSignal} [unwanted] */
  constructor(unwanted) {
    unwanted?.addEventListener("abort", () => this.interrupt());
    waits.add(this);
  }

  /** Begin an attempt, and return the signal that ends it. */
  nextAttempt() {
    clearTimeout(this.#patience);
    this.#patience = setTimeout(() => this.#say("Waiting for the server…"), PATIENCE);
    this.#attempt = new AbortController();
    return this.#attempt.signal;
  }

  /**
   * Show why an attempt failed, and pause before the next.
   * @param {string} trouble
   * @param {number} pause in ms
   */
  async toRetry(trouble, pause) {
    const { signal } = this.#attempt;
    if (signal.aborted) return;
    clearTimeout(this.#patience);
    this.#say(trouble);
    await new Promise((resolve) => {
      setTimeout(resolve, pause);
      signal.addEventListener("abort", resolve);
    });
  }

  /** Give up the attempt or the pause that is under way. */
  interrupt() {
    this.#attempt.abort();
  }

  end() {
    clearTimeout(this.#patience);
    waits.delete(this);
    draw();
  }

  /** @param {string} news */
  #say(news) {
    this.news = news;
    draw();
  }
}

/** @param {string} text what the strip says of the game, whenever it shows */
export function sayWhileWaiting(text) {
  aboutTheGame = text;
  draw();
}

function draw() {
  const news = [...waits].find((wait) => wait.news)?.news;
  setText("waiting-text", news ? `${news} ${aboutTheGame}`.trim() : "");
  byId("retry").hidden = !news;
  byId("waiting").classList.toggle("shown", Boolean(news));
}

byId("retry").addEventListener("click", () => {
  for (const wait of waits) wait.interrupt();
});
