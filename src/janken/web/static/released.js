// Reads what earlier pages kept in the storage. Those keys are never written or removed.

/** @import { Rules } from "./api.js" */
/** @import { Game, Setup } from "./game.js" */
import { patched } from "./history.js";
import { Stored } from "./store.js";

/**
 * @param {string} name
 * @returns {any}
 */
const recall = (name) => new Stored(name).read();

/** @returns {(Setup & Partial<Game>)[]} the game in play, and those that Redo and Undo led to */
export function releasedGames() {
  const [timeline, kept] = [recall("play"), recall("game")];
  if (timeline?.state) {
    /** @param {{patch: any}[]} steps */
    const along = (steps, game = timeline.state) =>
      steps.map(({ patch }) => (game = patched(game, patch)));
    return [timeline.state, ...along(timeline.future), ...along(timeline.past)];
  }
  if (!kept?.game) return [];
  const { game, rules, taps } = kept;
  return [{ bot: game.bot, rulesName: rules, source: { rules: game.rules }, toResume: game, taps }];
}

/** @returns {{shapes: string[], cells: string[][], like: Rules} | null} */
export function releasedGrid() {
  const kept = recall("rules");
  return kept?.shapes && kept.cells ? kept : null;
}

/** @param {"rules-text" | "guide-text" | "got"} field */
export const releasedTyping = (field) => `${recall(field) ?? ""}`;
