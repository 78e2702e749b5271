// The Play view. Taps wait in a queue, which is kept with the saved game. The server holds no
// state, so a tap that is sent again, after a reload or a lost answer, still counts once.

/** @import { Choices, Game, Rules } from "./api.js" */
import { ApiError, ask, latestOnly } from "./api.js";
import { showGame, showShapes } from "./board.js";
import { byId, find, make, onSubmit, showProblem } from "./dom.js";
import { fillMenu, rulesPicker } from "./picker.js";
import { keep, recall } from "./store.js";

export const EDITED = "edited";

/**
 * @param {Choices} choices
 * @param {() => Promise<Rules>} editedRules those in the Rules view
 * @returns {(rules: string) => void} starts a new game under this entry of the menu
 */
export function setUpPlay(choices, editedRules) {
  const bot = fillMenu("bot", choices.players);
  const rules = rulesPicker("play", { ...choices.rules, [EDITED]: "as edited under Rules" });
  const move = find("#move", HTMLInputElement);

  /** @type {{game?: object, rules: string, taps: string[]}} */
  let kept = recall("game") ?? { rules: rules.name, taps: [] };
  /** @type {Game | undefined} */
  let game;
  let wantsNewGame = !kept.game;
  let keys = new Map();
  rules.name = kept.rules;

  /** Bring the page up to date: start or resume the game, then send each waiting tap. */
  const catchUp = latestOnly(async () => {
    try {
      if (wantsNewGame) await start();
      else if (!game) show(await ask("resume", { game: kept.game }));
      while (game && kept.taps.length && !wantsNewGame) await sendTap(game);
    } catch (error) {
      showProblem("play-problem", error);
      if (error instanceof ApiError && !error.refused) {
        const retry = make("button", {}, "Try again");
        retry.addEventListener("click", catchUp);
        byId("play-problem").append(retry);
      }
    }
  });

  async function start() {
    wantsNewGame = false;
    const name = rules.name;
    const earlierTaps = kept.taps.length;
    try {
      const started = await ask("game", { bot: bot.value, rules: name === EDITED ? await editedRules() : name });
      kept = { game: started.game, rules: name, taps: kept.taps.slice(earlierTaps) };
      keep("game", kept);
      show(started);
    } catch (error) {
      wantsNewGame = error instanceof ApiError && !error.refused;
      throw error;
    }
  }

  /** @param {Game} shown */
  function show(shown) {
    game = shown;
    if (!wantsNewGame) bot.value = game.bot;
    keys = showShapes(game.shapes, tap);
    showGame(game);
    showProblem("play-problem");
  }

  /** @param {Game} current */
  async function sendTap(current) {
    try {
      const { throw: thrown, ...standing } = await ask("throw", { game: kept.game, move: kept.taps[0] });
      Object.assign(current, standing).throws.push(thrown);
      kept.game = current.game;
      if (kept.taps[0] === move.value) move.value = "";
      showGame(current);
      showProblem("play-problem");
    } catch (error) {
      if (!(error instanceof ApiError && error.refused)) throw error;
      showProblem("play-problem", error);
    }
    kept.taps.shift();
    keep("game", kept);
  }

  /** @param {string} shape */
  function tap(shape) {
    kept.taps.push(shape);
    keep("game", kept);
    catchUp();
  }

  function newGame() {
    wantsNewGame = true;
    catchUp();
  }

  onSubmit("new-game", newGame);
  byId("new-game").addEventListener("change", newGame);
  onSubmit("typed-move", () => tap(move.value));
  document.addEventListener("keydown", (event) => {
    const typing = event.target instanceof HTMLInputElement;
    const plain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
    const shape = keys.get(event.key?.toLowerCase());
    if (!shape || !plain || typing || byId("play-view").hidden) return;
    event.preventDefault(); // or a menu that has the focus would jump to "random", and end the game
    tap(shape);
  });
  catchUp();

  return (name) => {
    rules.name = name;
    newGame();
  };
}
