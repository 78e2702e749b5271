// The Play view: its menus, keys and buttons.

/** @import { Choices } from "./api.js" */
/** @import { Game } from "./game.js" */
import { Refusal } from "./api.js";
import { drawBoard, drawResult, drawShapes, keysOf } from "./board.js";
import { designs, gridRequest } from "./design.js";
import {
  byId,
  counted,
  find,
  make,
  onClick,
  onSubmit,
  setText,
  signed,
  whenChanged,
} from "./dom.js";
import { onFiles } from "./files.js";
import { Games, throwsIn } from "./game.js";
import { listedAs, Menu, RulesMenu } from "./menus.js";
import { showProblem } from "./problems.js";
import { sayWhileWaiting } from "./waiting.js";

/** Keys go to the game again, and no longer to the button or menu that was used. */
const done = () => byId("stage").focus({ preventScroll: true });

const EDITED = "edited";
const LONG_GAME = 500; // throws, from which a replay is a wait worth explaining

export class PlayView {
  #games = new Games(() => this.#draw());
  #typed = find("#move", HTMLInputElement);
  /** @type {Refusal | undefined} what was wrong with the user's last action, if it changed nothing */
  #slip;
  /** @type {{seed: number, throws: number} | undefined} the game that was last gone to, as it was then */
  #entered;
  #summaries;
  #botMenu;
  #rulesMenu;

  /** @param {Choices} choices */
  constructor({ players, rules }) {
    /** @type {Choices} */
    const summaries = {
      players,
      rules: { ...rules, [EDITED]: "your own, from the grid under Rules" },
    };
    this.#summaries = summaries;
    this.#botMenu = new Menu("bot", Object.keys(players), (bot) => this.#choose({ bot }), done);
    this.#rulesMenu = new RulesMenu("play", Object.keys(summaries.rules), {
      choose: (name) => this.#chooseRules(name),
      refuse: (why) => this.#refuse(why),
      done,
    });

    onClick("new-game", () => {
      this.#games.start(this.#games.current);
      this.#refuse(undefined);
      done();
    });
    onSubmit("typed-move", () => this.#throwTyped());
    onFiles("play", () => {
      this.#refuse(
        new Refusal("Play takes no file. Drop rules under Rules, and a guide under Puzzle."),
      );
    });
    addEventListener("keydown", (event) => this.#throwByKey(event));
    this.#games.catchUp();
  }

  /** Start a game under the rules in the grid. */
  playEdited() {
    this.#chooseRules(EDITED);
  }

  /** @param {string} rulesName */
  #chooseRules(rulesName) {
    try {
      const source = rulesName === EDITED ? gridRequest(designs.state) : { rules: rulesName };
      this.#choose({ rulesName, source });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#refuse(new Refusal("The grid under Rules has a fault. Mend it there, and then play."));
    }
  }

  /** @param {Partial<Game>} change to the setup, or else a recent game */
  #choose(change) {
    const { bot, rulesName, source } = this.#games.current;
    this.#games.goTo({ bot, rulesName, source, ...change });
    this.#entered = { seed: this.#games.current.seed, throws: throwsIn(this.#games.current) };
    this.#refuse(undefined);
  }

  /** @param {string} shape in any spelling */
  #tap(shape) {
    this.#slip = this.#entered = undefined;
    this.#games.tap(shape);
  }

  /** @param {Refusal | undefined} slip */
  #refuse(slip) {
    this.#slip = slip;
    this.#draw();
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

  #drawRecent = whenChanged(
    /** @param {string} _standings which tell when the list has changed */
    (_standings) => {
      const buttons = this.#games.recent.map((game) => {
        const standing = `${counted(throwsIn(game), "throw")}, lead ${signed(game.played?.score.lead ?? 0)}`;
        const button = make(
          "button",
          {},
          "Go on against ",
          make("b", {}, game.bot),
          ` (${game.rulesName}): ${standing}`,
        );
        button.addEventListener("click", () => {
          this.#choose(game);
          scrollTo(0, 0);
          done();
        });
        return button;
      });
      byId("recent").replaceChildren(...buttons);
      byId("recent-card").hidden = !buttons.length;
    },
  );

  #draw() {
    const game = this.#games.current;
    const { players, rules } = this.#summaries;
    this.#botMenu.show(game.bot);
    this.#rulesMenu.show(game.rulesName);
    setText("about-bot", `${game.bot}: ${players[game.bot] ?? "a built-in player"}.`);
    setText("about-rules", `${game.rulesName}: ${rules[listedAs(game.rulesName)]}.`);
    setText("play-storage", this.#games.warning);
    this.#drawRecent(this.#games.recent.map((each) => [each.seed, throwsIn(each)]).join());
    drawShapes(game.shapes ?? [], (shape) => this.#tap(shape));
    drawBoard(game.bot, game.shapes, game.played);
    const isBack = this.#entered?.seed === game.seed && this.#entered.throws === throwsIn(game);
    drawResult(game.bot, game.played, isBack, this.#games.recent.length > 0);
    sayWhileWaiting(aboutTheWait(game));
    const retry = () => this.#games.retry();
    showProblem(
      "play-problem",
      this.#slip ?? this.#games.refusal,
      game.played || this.#slip ? undefined : retry,
    );
  }
}

/** @param {Game} game */
function aboutTheWait({ taps, played, toResume }) {
  const kept = taps.length
    ? `${counted(taps.length, "throw")} ${taps.length > 1 ? "are" : "is"} kept.`
    : "";
  const mayBeReplayed = toResume || (taps.length && (played?.leads.length ?? 0) >= LONG_GAME);
  return mayBeReplayed ? `${kept} A long game can take a minute or more to resume.`.trim() : kept;
}
