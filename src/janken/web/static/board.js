// Shows a game: the buttons, the last throw, the score and the chart of the lead.

/** @import { Shape, Throw } from "./api.js" */
/** @import { Played } from "./game.js" */
import {
  button,
  byId,
  counted,
  find,
  make,
  setLines,
  setText,
  signed,
  whenChanged,
} from "./dom.js";

const MOST_LARGE_BUTTONS = 9; // one for each digit key
const FEWEST_THROWS = 10; // the chart's axis is at least this long
const HEADLINES = { win: "You win", lose: "You lose", draw: "A draw" };

/** @param {string} name */
const initial = (name) => [...name.toLowerCase()][0];

/**
 * A shape's emoji, or else the start of its name.
 * @param {Shape} shape
 */
function face({ name, aliases }) {
  const emoji = [name, ...aliases].find((text) => /^\p{Extended_Pictographic}\P{L}*$/u.test(text));
  if (emoji) return `${emoji}\ufe0f`;
  return /^\d{1,3}$/.test(name) ? name : initial(name).toUpperCase();
}

/**
 * The shape for each key: its initial if that is unique, and its place. A large game has no keys.
 * @param {Shape[]} shapes
 */
export function keysOf(shapes) {
  /** @type {Map<string, string>} */
  const keys = new Map();
  if (shapes.length > MOST_LARGE_BUTTONS) return keys;
  const initials = shapes.map(({ name }) => initial(name));
  for (const [place, letter] of initials.entries()) {
    const isUnique = initials.indexOf(letter) === initials.lastIndexOf(letter);
    if (isUnique && /[a-z]/.test(letter)) keys.set(letter, shapes[place].name);
    keys.set(`${place + 1}`, shapes[place].name);
  }
  return keys;
}

/**
 * Lay out a button for each shape.
 * @param {Shape[]} shapes
 * @param {(shape: string) => void} tap
 */
export function drawShapes(shapes, tap) {
  const keys = [...keysOf(shapes)];
  const areMany = shapes.length > MOST_LARGE_BUTTONS;
  const buttons = shapes.map((shape) => {
    const isPlain = !areMany && face(shape) === shape.name; // so its face says it all
    const own = keys.filter(([, name]) => name === shape.name).map(([key]) => key);
    const element = button(
      () => tap(shape.name),
      make("span", { class: "face", "aria-hidden": "true" }, face(shape)),
      make("span", { class: isPlain ? "unseen" : "name" }, shape.name),
      make("kbd", { "aria-hidden": "true" }, own[0] ?? ""),
    );
    element.ariaKeyShortcuts = own.join(" ");
    return element;
  });
  byId("shapes").replaceChildren(...buttons);
  byId("shapes").classList.toggle("many", areMany);
  byId("typed-move").hidden = !areMany;
  byId("shape-names").replaceChildren(...shapes.map(({ name }) => make("option", { value: name })));
}

export const drawHands = whenChanged(
  /** @param {string} bot @param {Shape[] | null} shapes @param {Throw} [last] */
  (bot, shapes, last) => {
    setText("bot-name", bot);
    byId("duel").className = `duel ${last?.outcome ?? ""}`;
    for (const [side, name] of Object.entries({ your: last?.you, their: last?.opponent })) {
      const shape = shapes?.find((shape) => shape.name === name);
      setText(`${side}-shape`, name ?? "");
      setText(`${side}-hand`, shape ? face(shape) : "?");
      if (shape && !matchMedia("(prefers-reduced-motion)").matches)
        byId(`${side}-hand`).animate({ scale: [0.8, 1] }, { duration: 140, easing: "ease-out" });
    }
  },
);

/** What just happened: a throw, or a change of game. */
export const drawResult = whenChanged(
  /**
   * @param {string} bot
   * @param {Played | null} played
   * @param {boolean} isBack whether the player has just come back to this game
   * @param {boolean} hasRecent whether other games are kept
   */
  (bot, played, isBack, hasRecent) => {
    /** @param {string} headline @param {string} detail */
    const say = (headline, detail, outcome = "") =>
      byId("result").replaceChildren(make("strong", { class: outcome }, headline), ` ${detail}`);
    if (!played) return say("One moment", `${bot} is not ready yet`);
    const [last, throws] = [played.latest.at(-1), played.leads.length];
    if (!last)
      return say(hasRecent ? "New game, old one kept" : "Your throw", `${bot} has already chosen`);
    if (isBack)
      return say("Back in your game", `against ${bot}, after ${counted(throws, "throw")}`);
    const stake = last.stake && Math.abs(last.stake) !== 1 ? ` (${signed(last.stake)})` : "";
    say(HEADLINES[last.outcome] + stake, last.why, last.outcome);
    byId("result").prepend(
      make("span", { class: "unseen" }, `Throw ${throws}: ${bot} throws ${last.opponent}. `),
    );
  },
);

export const drawStanding = whenChanged((/** @type {Played | null} */ played) => {
  const { score, habit, leads = [], latest = [] } = played ?? {};
  setText(
    "habit",
    habit ? `Your most exploitable habit: ${habit}.` : "No habit shows in your throws.",
  );
  setText("won", `${score?.win ?? "–"}`);
  setText("drawn", `${score?.draw ?? "–"}`);
  setText("lost", `${score?.lose ?? "–"}`);
  setText("lead", score ? signed(score.lead) : "–");
  drawLead(leads);

  const items = latest.map(({ outcome, why }) =>
    make("li", {}, make("b", { class: outcome }, outcome), ` ${why}`),
  );
  byId("latest").setAttribute("start", `${leads.length}`);
  byId("latest").replaceChildren(...items.reverse());
});

/** @param {number[]} leads yours, after each throw */
function drawLead(leads) {
  const reach = leads.reduce((most, lead) => Math.max(most, Math.abs(lead)), 0) || 1;
  const line = `M0,0${leads.map((lead, index) => `L${index + 1},${-lead / reach}`).join("")}`;
  const length = Math.max(leads.length, FEWEST_THROWS);
  find("#chart svg", SVGElement).setAttribute("viewBox", `0 -1.1 ${length} 2.2`);
  for (const [name, path] of Object.entries({ area: `${line}V0Z`, level: `M0,0H${length}`, line }))
    find(`#chart .${name}`, SVGElement).setAttribute("d", path);
  const caption = `Your lead over ${counted(leads.length, "throw")}`;
  setLines("scale", [reach, 0, -reach].map(signed));
  setText("caption", caption);
  byId("chart").ariaLabel = `${caption}, now ${signed(leads.at(-1) ?? 0)}`;
}
