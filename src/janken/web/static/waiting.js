// The strip that shows a slow or absent server. It lies over the page, and so moves nothing.

import { byId, onClick, setText } from "./dom.js";

/** @type {Map<symbol, string>} what there is to say of each request that keeps the user waiting */
const news = new Map();
let aboutTheGame = "";
let patience = new AbortController();

/** A signal that the user's next "Try again" aborts. */
export const untilRetried = () => patience.signal;

/**
 * @param {symbol} request
 * @param {string} [trouble] none once the request has ended
 */
export function sayOf(request, trouble) {
  if (trouble) news.set(request, trouble);
  else news.delete(request);
  draw();
}

/** @param {string} text what the strip says of the game, whenever it shows */
export function sayWhileWaiting(text) {
  aboutTheGame = text;
  draw();
}

function draw() {
  const [first] = news.values();
  setText("waiting-text", first ? `${first} ${aboutTheGame}`.trim() : "");
  byId("retry").hidden = !first;
  byId("waiting").classList.toggle("shown", Boolean(first));
}

onClick("retry", () => {
  patience.abort();
  patience = new AbortController();
});
