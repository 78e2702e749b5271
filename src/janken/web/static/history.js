// A view's one state, with the steps that undo and redo it. All of it is kept in the storage.

import { fitting, Stored } from "./store.js";

const MOST_STEPS = 200;

/** @typedef {{name: string, patch: Patch | null}} Step leads from a state to its neighbour */

/**
 * The nearest step comes first in both lists.
 * @template State
 * @typedef {{state: State, past: Step[], future: Step[]}} Timeline
 */

/** @template State plain JSON, which is replaced and never changed in place */
export class History {
  /** What a reload would lose, in a sentence, if the storage had no room. */
  warning = "";
  /** @type {Stored<Timeline<State>>} */
  #stored;
  #first;
  /** @type {(() => void)[]} */
  #listeners = [];
  /** @type {{burst?: string, state?: State}} */
  #latestChange = {};

  /**
   * @param {string} name
   * @param {() => State} first the state where none is stored
   */
  constructor(name, first) {
    this.#first = first;
    this.#stored = new Stored(name);
    this.#stored.onNews(() => this.#tell());
  }

  get state() {
    return this.#timeline.state;
  }

  /** The names of the steps that can be undone and redone. */
  get nextSteps() {
    const { past, future } = this.#timeline;
    return { undo: past.at(0)?.name, redo: future.at(0)?.name };
  }

  /**
   * Take a step that can be undone.
   * @param {string} name as it reads after "Undo"
   * @param {State} next
   * @param {string} [burst] changes in a row that share this make one step, as a word's letters do
   */
  change(name, next, burst) {
    const { state, past } = this.#timeline;
    if (!difference(next, state)) return;
    const latest = this.#latestChange;
    const goesOn = burst && burst === latest.burst && state === latest.state;
    const step = { name, patch: difference(next, goesOn ? patched(state, past[0].patch) : state) };
    const earlier = goesOn ? past.slice(1) : past.slice(0, MOST_STEPS - 1);
    this.#latestChange = { burst, state: next };
    this.#move({ state: next, past: [step, ...earlier], future: [] });
  }

  undo() {
    this.#travel("past", "future");
  }

  redo() {
    this.#travel("future", "past");
  }

  /** @param {() => void} listener */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /** @returns {Timeline<State>} */
  get #timeline() {
    const stored = this.#stored.read();
    if (stored?.state) return stored;
    const begun = { state: this.#first(), past: [], future: [] };
    this.#save(begun);
    return begun;
  }

  /**
   * @param {"past" | "future"} ahead
   * @param {"past" | "future"} behind
   */
  #travel(ahead, behind) {
    const timeline = this.#timeline;
    const [step, ...further] = timeline[ahead];
    if (!step) return;
    const state = patched(timeline.state, step.patch);
    const back = { name: step.name, patch: difference(state, timeline.state) };
    this.#move({ ...timeline, state, [ahead]: further, [behind]: [back, ...timeline[behind]] });
  }

  /** @param {Timeline<State>} timeline */
  #move(timeline) {
    this.#save(timeline);
    this.#tell();
  }

  /**
   * Store the state and its nearer steps, or failing that the state alone.
   * @param {Timeline<State>} timeline
   */
  #save(timeline) {
    const { state, past, future } = timeline;
    if (this.#stored.write(timeline, { state, past: fitting(past), future: fitting(future) })) {
      this.warning = "";
    } else if (this.#stored.write(timeline, { state, past: [], future: [] })) {
      this.warning = "The browser's storage is full, so Undo will not outlast a reload.";
    } else {
      this.warning = "The browser cannot store this work, so it will not outlast a reload.";
    }
  }

  #tell() {
    for (const listener of this.#listeners) listener();
  }
}

// A step holds the difference between two states, so that an edit of one cell takes little room.

/**
 * A new value, in a list of one; or else a patch for each key or index that differs.
 * @typedef {[any] | {[key: string]: Patch}} Patch
 */

/**
 * @param {any} from
 * @param {any} to
 * @returns {Patch | null} null if they are equal
 */
function difference(from, to) {
  if (from === to) return null;
  if (!haveTheSameKeys(from, to)) return [to];
  const patches = Object.keys(to).map((key) => [key, difference(from[key], to[key])]);
  const needed = patches.filter(([, patch]) => patch);
  return needed.length ? Object.fromEntries(needed) : null;
}

/**
 * @param {any} from which is left as it is
 * @param {Patch | null} patch
 * @returns {any}
 */
export function patched(from, patch) {
  if (!patch) return from;
  if (Array.isArray(patch)) return patch[0];
  /** @param {string | number} key */
  const valueAt = (key) => (Object.hasOwn(patch, key) ? patched(from[key], patch[key]) : from[key]);
  if (Array.isArray(from)) return from.map((_, index) => valueAt(index));
  return Object.fromEntries(Object.keys(from).map((key) => [key, valueAt(key)]));
}

/**
 * @param {any} one
 * @param {any} other
 */
function haveTheSameKeys(one, other) {
  const areObjects = [one, other].every((value) => value && typeof value === "object");
  if (!areObjects || Array.isArray(one) !== Array.isArray(other)) return false;
  const [keys, others] = [Object.keys(one), Object.keys(other)];
  return keys.length === others.length && keys.every((key, place) => key === others[place]);
}
