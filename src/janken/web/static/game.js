// The Play view's state, and the sending of its throws.
//
// Only what the user does is written to the list of games. The server's latest answer is stored
// apart, with a count of the taps that it covers, and that count tells which taps are still waiting.
// So an answer can never overwrite a tap in another tab, and a tap that is sent twice counts once.

/** @import { Refusal, Rules, Shape, Standing, Throw, WholeGame } from "./api.js" */
import { ask, asRefusal } from "./api.js";
import { releasedGames } from "./released.js";
import { fitting, Stored } from "./store.js";

/**
 * @typedef {object} Setup
 * @property {string} bot
 * @property {string} rulesName as the menu has it
 * @property {{rules: Rules} | {shapes: string[]}} source the rules, or a grid
 */

/** @typedef {Standing & {leads: number[], latest: Throw[]}} Played */

/**
 * @typedef {object} Answer
 * @property {number} seed which also tells one game from another
 * @property {Shape[] | null} shapes
 * @property {Played | null} played null until the server has answered
 * @property {number} sent how many taps `played` covers
 */

/**
 * @typedef {object} Doings
 * @property {string[]} taps those that wait to be sent
 * @property {object | null} toResume a saved game of which nothing else is known
 */

/** @typedef {Setup & Answer & Doings} Game */

const LATEST = 6; // throws that are kept in full
const MOST_RECENT = 200; // games
const OTHER_TABS_TURN = 2000; // ms for which a tab is left to send its own taps

/** @type {Setup} */
const FIRST_SETUP = { bot: "champion", rulesName: "classic", source: { rules: "classic" } };

/**
 * @param {Setup} setup
 * @returns {Game}
 */
function begun({ bot, rulesName, source }) {
  const [seed] = crypto.getRandomValues(new Uint32Array(1));
  const answer = { seed, shapes: null, played: null, sent: 0 };
  return { bot, rulesName, source, ...answer, taps: [], toResume: null };
}

/** @param {Game} game */
export const throwsIn = ({ taps, played }) => taps.length + (played?.leads.length ?? 0);

/** @param {Game} game */
const isWorthKeeping = (game) => throwsIn(game) || game.toResume;

/** @param {Setup} one @param {Setup} other */
const haveSameRules = (one, other) => JSON.stringify(one.source) === JSON.stringify(other.source);

/** The game in play, and the recent ones. */
export class Games {
  /** @type {Refusal | undefined} why the game could not start, or the last action was not taken */
  refusal;
  /** What a reload would lose, in a sentence, if the storage had no room. */
  warning = "";
  /** @type {Stored<Game[]>} the one in play, and then the others, from the latest */
  #stored = new Stored("games");
  /** @type {Stored<Answer>} */
  #answer = new Stored("play-answer");
  /** @type {{seed: number, stop: AbortController} | undefined} */
  #sending;
  #othersTurn = 0;
  #draw;

  /** @param {() => void} draw called whenever there is something new to show */
  constructor(draw) {
    this.#draw = draw;
    for (const stored of [this.#stored, this.#answer]) stored.onNews(() => this.#follow());
    if (this.#all.length) return;
    const released = releasedGames().map((game) => ({ ...begun(game), ...game }));
    const [first = begun(FIRST_SETUP), ...others] = released;
    this.#save([first, ...others.filter(isWorthKeeping)]);
  }

  /**
   * The game in play, with the latest answer taken in.
   * @returns {Game}
   */
  get current() {
    const [game] = this.#all;
    const answer = this.#answer.read();
    if (answer?.seed !== game.seed || answer.sent < game.sent) return game;
    return { ...game, ...answer, taps: game.taps.slice(answer.sent - game.sent), toResume: null };
  }

  get recent() {
    return this.#all.slice(1);
  }

  /** @param {string} shape */
  tap(shape) {
    const game = this.current;
    this.#play({ ...game, taps: [...game.taps, shape] });
  }

  /** @param {Setup} setup */
  start(setup) {
    const left = this.current;
    this.#play({ ...begun(setup), shapes: haveSameRules(left, setup) ? left.shapes : null });
  }

  /**
   * Go back to the latest game with this setup or, if there is none, start one.
   * @param {Setup & {seed?: number}} wanted a seed picks one of several
   */
  goTo(wanted) {
    const game = [this.current, ...this.recent].find((game) =>
      wanted.seed === undefined
        ? game.bot === wanted.bot && haveSameRules(game, wanted)
        : game.seed === wanted.seed,
    );
    if (game) this.#play(game);
    else this.start(wanted);
  }

  /** Start or resume the game if need be, and send each waiting tap. */
  async catchUp() {
    const { seed } = this.current;
    this.#draw();
    if (this.#sending?.seed === seed) return;
    this.#sending?.stop.abort();
    const stop = new AbortController();
    this.#sending = { seed, stop };
    try {
      for (let game = this.current; game.seed === seed; game = this.current) {
        if (game.played && !game.taps.length) break;
        if (game.played) await this.#send(game, game.played, stop.signal);
        else await this.#open(game, stop.signal);
      }
    } catch (error) {
      if (!stop.signal.aborted) this.refusal = asRefusal(error);
    }
    if (this.#sending?.stop === stop) this.#sending = undefined;
    this.#draw();
  }

  get #all() {
    return this.#stored.read() ?? [];
  }

  /** @param {Game} game which comes first, and leaves all others as they are */
  #play(game) {
    const others = [this.current, ...this.recent].filter(({ seed }) => seed !== game.seed);
    this.#save([game, ...others.filter(isWorthKeeping).slice(0, MOST_RECENT)]);
    this.refusal = undefined;
    this.catchUp();
  }

  /** @param {Game[]} games */
  #save(games) {
    const [first, ...others] = games;
    const isStored = this.#stored.write(games, [first, ...fitting(others)]);
    this.warning = isStored ? "" : "The browser cannot store this game, so a reload will end it.";
  }

  /** Show what another tab did. Should it close with taps still waiting, this one sends them. */
  #follow() {
    this.refusal = undefined;
    this.#draw();
    clearTimeout(this.#othersTurn);
    this.#othersTurn = setTimeout(() => this.catchUp(), OTHER_TABS_TURN);
  }

  /**
   * @param {Game} game
   * @param {AbortSignal} signal
   */
  async #open({ bot, source, seed, sent, toResume }, signal) {
    const { rules } = "rules" in source ? source : await ask("rules", source, signal);
    /** @type {WholeGame} */
    const { game, score, habit, shapes, throws } = toResume
      ? await ask("resume", { game: toResume }, signal)
      : await ask("game", { bot, rules, seed }, signal);
    const leads = throws.map(({ lead }) => lead);
    const played = { game, score, habit, leads, latest: throws.slice(-LATEST) };
    this.#take({ seed, shapes, sent, played });
  }

  /**
   * @param {Game} game
   * @param {Played} before
   * @param {AbortSignal} signal
   */
  async #send({ seed, shapes, sent, taps }, before, signal) {
    try {
      const { throw: thrown, ...standing } = await ask(
        "throw",
        { game: before.game, move: taps[0] },
        signal,
      );
      const leads = [...before.leads, thrown.lead];
      const latest = [...before.latest, thrown].slice(-LATEST);
      this.#take({ seed, shapes, sent: sent + 1, played: { ...standing, leads, latest } });
    } catch (error) {
      const now = this.current;
      signal.throwIfAborted();
      this.refusal = asRefusal(error);
      if (now.seed === seed && now.sent === sent)
        this.#save([{ ...now, taps: now.taps.slice(1) }, ...this.recent]);
    }
  }

  /**
   * Keep an answer, unless its game was left or another tab is further on.
   * @param {Answer} answer
   */
  #take(answer) {
    const now = this.current;
    const isNews = answer.seed === now.seed && (!now.played || answer.sent > now.sent);
    if (isNews) this.#answer.write(answer);
    this.#draw();
  }
}
