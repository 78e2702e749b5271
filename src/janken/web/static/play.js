// The Play view: its menus, keys and buttons.

/** @import { Choices, Shape } from "./api.js" */
/** @import { Game } from "./game.js" */
import { Refusal } from "./api.js";
import { drawHands, drawResult, drawShapes, drawStanding, keysOf } from "./board.js";
import { designs, gridOf } from "./design.js";
import {
  button,
  byId,
  counted,
  find,
  onClick,
  onSubmit,
  setText,
  signed,
  whenChanged,
} from "./dom.js";
import { onFiles } from "./files.js";
import { Games, throwsIn } from "./game.js";
import { Menu } from "./menus.js";
import { showProblem } from "./problems.js";
import { sayWhileWaiting } from "./waiting.js";

/** Keys go to the game again, and no longer to the button or menu that was used. */
const done = () => byId("stage").focus({ preventScroll: true });

const EDITED = "edited";
const FAULTY_GRID = new Refusal("The grid under Rules has a fault. Mend it there, and then play.");
const NO_FILE = new Refusal(
  "Play takes no file. Drop rules under Rules, and a guide under Puzzle.",
);
const LONG_GAME = 500; // throws, from which a replay is a wait worth explaining

export class PlayView {
  #games = new Games(() => this.#draw());
  #typed = find("#move", HTMLInputElement);
  /** @type {Game | undefined} the game that was last gone to, as it was then */
  #entered;
  #players;
  /** @type {Record<string, string>} */
  #rules;
  #botMenu;
  #rulesMenu;

  /** @param {Choices} choices */
  constructor({ players, rules }) {
    this.#players = players;
    this.#rules = { [EDITED]: "your own, from the grid under Rules", ...rules };
    this.#botMenu = new Menu("bot", Object.keys(players), (bot) => this.#choose({ bot }), done);
    this.#rulesMenu = new Menu("play-rules", Object.keys(this.#rules), this.chooseRules, done);

    onClick("new-game", () => {
      this.#games.start(this.#games.current);
      done();
    });
    onSubmit(byId("typed-move"), () => this.#throwTyped());
    onFiles("play", () => {
      this.#games.refusal = NO_FILE;
      this.#draw();
    });
    addEventListener("keydown", (event) => this.#throwByKey(event));
    this.#games.catchUp();
  }

  /** Go to a game under a built-in rule set, or else under the rules in the grid. */
  chooseRules = (rulesName = EDITED) => {
    const source = rulesName === EDITED ? gridOf(designs.state) : { rules: rulesName };
    this.#choose({ rulesName, source });
  };

  /** @param {Partial<Game>} change to the setup, or else a recent game's seed */
  #choose(change) {
    const { bot, rulesName, source } = this.#games.current;
    this.#games.goTo({ bot, rulesName, source, ...change });
    this.#entered = this.#games.current;
    this.#draw();
  }

  /** @param {string} shape in any spelling */
  #tap(shape) {
    this.#entered = undefined;
    this.#games.tap(shape);
  }

  /** The field is emptied at once, so that the next entry does not join this one. */
  #throwTyped() {
    const text = this.#typed.value.trim();
    this.#typed.value = "";
    if (text) this.#tap(text);
  }

  /** @param {KeyboardEvent} event */
  #throwByKey(event) {
    const { key, repeat, ctrlKey, metaKey, altKey } = event;
    const focused = document.activeElement;
    if (ctrlKey || metaKey || altKey || byId("play-view").hidden) return;
    if (focused?.matches("input, select")) return;
    const shape = keysOf(this.#games.current.shapes ?? []).get(key.toLowerCase());
    // A held Enter would press its button again and again, and Space would scroll the buttons away.
    const isIdle = key === " " ? !focused?.matches("button") : key === "Enter" && repeat;
    if (shape || isIdle) event.preventDefault();
    if (shape && !repeat) this.#tap(shape);
  }

  /** Buttons that are right already stay, and keep the focus. */
  #drawShapes = whenChanged((/** @type {Shape[]} */ shapes) =>
    drawShapes(shapes, (shape) => this.#tap(shape)),
  );

  #drawRecent = whenChanged((/** @type {{seed: number, label: string}[]} */ games) => {
    /** @param {number} seed */
    const goOn = (seed) => {
      this.#choose({ seed });
      scrollTo(0, 0);
      done();
    };
    byId("recent").replaceChildren(
      ...games.map(({ seed, label }) => button(() => goOn(seed), label)),
    );
    byId("recent-card").hidden = !games.length;
  });

  #draw() {
    const game = this.#games.current;
    this.#botMenu.show(game.bot);
    this.#rulesMenu.show(game.rulesName);
    setText("about-bot", `${game.bot}: ${this.#players[game.bot] ?? "a built-in player"}.`);
    setText("about-rules", `${game.rulesName}: ${this.#rules[game.rulesName]}.`);
    setText("play-storage", this.#games.warning);
    this.#drawRecent(this.#games.recent.map(offered));
    this.#drawShapes(game.shapes ?? []);
    drawHands(game.bot, game.shapes, game.played?.latest.at(-1));
    drawStanding(game.played);
    const isBack = this.#entered?.seed === game.seed && throwsIn(this.#entered) === throwsIn(game);
    drawResult(game.bot, game.played, isBack, this.#games.recent.length > 0);
    sayWhileWaiting(aboutTheWait(game));
    const { refusal } = this.#games;
    const isUnplayable = refusal && !game.played && game.rulesName === EDITED;
    showProblem("play-problem", isUnplayable ? FAULTY_GRID : refusal);
  }
}

/** @param {Game} game a recent one */
function offered(game) {
  const { seed, bot, rulesName, played } = game;
  const standing = `${counted(throwsIn(game), "throw")}, lead ${signed(played?.score.lead ?? 0)}`;
  return { seed, label: `Go on against ${bot} (${rulesName}): ${standing}` };
}

/** @param {Game} game */
function aboutTheWait({ taps, played, toResume }) {
  const kept = taps.length
    ? `${counted(taps.length, "throw")} ${taps.length > 1 ? "are" : "is"} kept.`
    : "";
  const mayBeReplayed = toResume || (taps.length && (played?.leads.length ?? 0) >= LONG_GAME);
  return mayBeReplayed ? `${kept} A long game can take a minute or more to resume.`.trim() : kept;
}
