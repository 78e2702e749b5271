// Calls to the server, and the shapes of its answers. docs/page.md describes them.

import { sayOf, untilRetried } from "./waiting.js";

/**
 * @typedef {string | object} Rules a built-in set's name, or data that only the server reads
 * @typedef {{players: Record<string, string>, rules: Record<string, string>}} Choices
 * @typedef {{cause: string, shapes: string[], line: number | null}} Fault
 * @typedef {{opponent: string, you: string, outcome: "win" | "lose" | "draw", stake: number,
 *   why: string, lead: number}} Throw
 * @typedef {{game: object, score: {win: number, draw: number, lose: number, lead: number},
 *   habit: string | null}} Standing
 * @typedef {{name: string, aliases: string[]}} Shape
 * @typedef {Standing & {shapes: Shape[], throws: Throw[]}} WholeGame
 * @typedef {Shape & {share: number, strength: number, against_mix: number,
 *   confidence: {games: number, low: number, high: number, in_mix: number} | null}} Share
 * @typedef {Record<string, any>} Reading how a table is read
 * @typedef {{label: string, reading: Reading, is_open?: boolean}} Choice
 * @typedef {{rules: object, table: string[][], reading: Reading, mirrors: boolean}} Table
 * @typedef {Table & {shapes: Share[], cells: number[][], target: object | null, advice: string[],
 *   notices: string[], choices: Choice[], scale: string[]}} Analysis
 */

export const MOST_SHAPES = 201;
export const MOST_MEGABYTES = 8;
export const MOST_BYTES = MOST_MEGABYTES * 1024 * 1024;

const PATIENCE = 1000; // ms before an attempt counts as slow
const [SOON, LATER] = [1500, 5000]; // ms before the next attempt

/** Input that is at fault, whether the server says so or the page sees it first. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {{faults?: Fault[], line?: number | null, choices?: Choice[]}} [details]
   */
  constructor(message, { faults = [], line, choices = [] } = {}) {
    super(message);
    this.faults = faults;
    this.choices = choices;
    this.line = line ?? faults.find((fault) => fault.line)?.line ?? null;
  }
}

/**
 * The error, if it is a refusal. Any other is a fault of the page's own, and is thrown on.
 * @param {unknown} error
 */
export function asRefusal(error) {
  if (error instanceof Refusal) return error;
  throw error;
}

/**
 * Post JSON or bytes or, with no body, get. While the server is absent, or something else answers
 * in its place, the request is sent again and again, which is safe on every route. So only janken's
 * own `Refusal` or the signal ends it.
 * @param {string} path
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>} an export as a `Blob`, and any other answer as its JSON
 */
export async function ask(path, body, signal) {
  const bytes = body instanceof Blob || !body ? body : new Blob([JSON.stringify(body)]);
  if (bytes && bytes.size > MOST_BYTES) {
    throw new Refusal(`The page takes at most ${MOST_MEGABYTES} MB at a time.`);
  }
  const request = Symbol(path);
  try {
    for (;;) {
      signal?.throwIfAborted();
      const attempt = AbortSignal.any(signal ? [signal, untilRetried()] : [untilRetried()]);
      const slow = setTimeout(() => sayOf(request, "Waiting for the server…"), PATIENCE);
      const reply = await send(path, bytes, attempt).catch(() => null);
      clearTimeout(slow);
      if (reply?.answer) return reply.answer;
      if (reply?.refusal) throw reply.refusal;
      if (attempt.aborted) continue;
      sayOf(request, reply?.trouble ?? "The server cannot be reached. Is janken serve running?");
      await new Promise((resolve) => {
        setTimeout(resolve, reply ? LATER : SOON);
        attempt.addEventListener("abort", resolve);
      });
    }
  } finally {
    sayOf(request);
  }
}

/**
 * One attempt, which throws if no whole reply comes.
 * @param {string} path
 * @param {Blob | undefined} body
 * @param {AbortSignal} signal
 */
async function send(path, body, signal) {
  const options = { method: body ? "POST" : "GET", body: await body?.arrayBuffer(), signal };
  const response = await fetch(`api/${path}`, options);
  const content = await response.blob();
  const data = content.type.includes("json") ? JSON.parse(await content.text()) : null;
  const answer = path.startsWith("export") && !content.type.includes("html") ? content : data;
  const { status } = response;
  if (status === 200 && answer) return { answer };
  if (status === 400 && data?.faults) return { refusal: new Refusal(data.error, data) };
  const cause = status === 200 ? "its answer is not janken's" : `status ${status}`;
  return { trouble: `The server failed: ${data?.faults ? data.error : cause}.` };
}
