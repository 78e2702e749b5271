// Calls to the server, and the shapes of its answers. docs/page.md describes them.

/**
 * @typedef {string | object} Rules a built-in set's name, or data that only the server reads
 * @typedef {{players: Record<string, string>, rules: Record<string, string>}} Choices
 * @typedef {{cause: string, shapes: string[], line: number | null}} Fault
 * @typedef {{opponent: string, you: string, outcome: "win" | "lose" | "draw", stake: number,
 *   why: string, lead: number}} Throw
 * @typedef {{game: object, score: {win: number, draw: number, lose: number, lead: number},
 *   habit: string | null}} Standing
 * @typedef {{name: string, aliases: string[]}} Shape
 * @typedef {Standing & {bot: string, shapes: Shape[], throws: Throw[]}} Game
 * @typedef {{name: string, share: number, strength: number, against_mix: number}} Share
 * @typedef {{rules: object, shapes: Share[], cells: number[][], advice: string[],
 *   notices: string[]}} Analysis
 */

export class ApiError extends Error {
  /**
   * @param {string} message
   * @param {boolean} refused whether the request itself was at fault, so that a retry is no use
   * @param {Fault[]} faults
   */
  constructor(message, refused, faults = []) {
    super(message.charAt(0).toUpperCase() + message.slice(1));
    this.refused = refused;
    this.faults = faults;
  }
}

/**
 * Post JSON or a file or, with no body, get.
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<Blob>}
 */
export async function request(path, body) {
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  let response, content;
  try {
    response = await fetch(`api/${path}`, body && { method: "POST", body: sent });
    content = await response.blob();
  } catch {
    const also = body instanceof File ? " Or the file has changed: open it again." : "";
    throw new ApiError(`The server cannot be reached. Is janken serve still running?${also}`, false);
  }
  if (response.ok) return content;
  const { error, faults } = content.type.includes("json")
    ? JSON.parse(await content.text())
    : { error: `The server answered with status ${response.status}.`, faults: [] };
  throw new ApiError(error, response.status < 500, faults);
}

/**
 * The same, for an answer in JSON.
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export const ask = async (path, body) => JSON.parse(await (await request(path, body)).text());

/**
 * Make a task run one at a time. Calls during a run lead to one more run after it, and meanwhile
 * `outdated()` tells the task that its result is no longer wanted.
 * @param {(outdated: () => boolean) => Promise<void>} task
 */
export function latestOnly(task) {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    try {
      while (again) {
        again = false;
        await task(() => again);
      }
    } finally {
      running = false;
    }
  };
}
