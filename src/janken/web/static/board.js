// Shows a game: the buttons, the last throw and the score.

/** @import { Shape, Throw } from "./api.js" */
/** @import { Played } from "./game.js" */
import { drawLead } from "./chart.js";
import { byId, counted, make, setText, signed, whenChanged } from "./dom.js";

const MOST_LARGE_BUTTONS = 9; // one for each digit key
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

let shapesDrawn = "";

/**
 * Lay out a button for each shape. Buttons that are right already stay, and keep the focus.
 * @param {Shape[]} shapes
 * @param {(shape: string) => void} tap
 */
export function drawShapes(shapes, tap) {
  if (JSON.stringify(shapes) === shapesDrawn) return;
  shapesDrawn = JSON.stringify(shapes);
  const keys = [...keysOf(shapes)];
  const buttons = shapes.map((shape) => {
    const own = keys.filter(([, name]) => name === shape.name).map(([key]) => key);
    const button = make(
      "button",
      { "aria-keyshortcuts": own.join(" ") },
      make("span", { class: "face", "aria-hidden": "true" }, face(shape)),
      make("span", { class: "name" }, shape.name),
      make("kbd", { "aria-hidden": "true" }, own[0] ?? ""),
    );
    button.addEventListener("click", () => tap(shape.name));
    return button;
  });
  const areMany = shapes.length > MOST_LARGE_BUTTONS;
  byId("shapes").replaceChildren(...buttons);
  byId("shapes").classList.toggle("many", areMany);
  byId("typed-move").hidden = !areMany;
  byId("shape-names").replaceChildren(...shapes.map(({ name }) => make("option", { value: name })));
}

export const drawBoard = whenChanged(
  /**
   * @param {string} bot
   * @param {Shape[] | null} shapes
   * @param {Played | null} played
   */
  (bot, shapes, played) => {
    const last = played?.latest.at(-1);
    drawHands(bot, shapes ?? [], last);
    drawScore(played);
    setText(
      "habit",
      played?.habit
        ? `Your most exploitable habit: ${played.habit}.`
        : "No habit shows in your throws.",
    );
  },
);

/**
 * @param {string} bot
 * @param {Shape[]} shapes
 * @param {Throw} [last]
 */
function drawHands(bot, shapes, last) {
  setText("bot-name", bot);
  byId("duel").className = `duel ${last?.outcome ?? ""}`;
  for (const [side, name] of [
    ["your", last?.you],
    ["their", last?.opponent],
  ]) {
    const shape = shapes.find((shape) => shape.name === name);
    setText(`${side}-shape`, name ?? "");
    setText(`${side}-hand`, shape ? face(shape) : "?");
    if (shape && !matchMedia("(prefers-reduced-motion)").matches) {
      byId(`${side}-hand`).animate({ scale: [0.8, 1] }, { duration: 140, easing: "ease-out" });
    }
  }
}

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

/** @param {Played | null} played */
function drawScore(played) {
  const { score, leads = [], latest = [] } = played ?? {};
  setText("won", `${score?.win ?? "–"}`);
  setText("drawn", `${score?.draw ?? "–"}`);
  setText("lost", `${score?.lose ?? "–"}`);
  setText("lead", score ? signed(score.lead) : "–");
  drawLead(byId("chart"), leads);

  const items = latest.map(({ outcome, why }) =>
    make("li", {}, make("b", { class: outcome }, outcome), ` ${why}`),
  );
  byId("latest").setAttribute("start", `${leads.length}`);
  byId("latest").replaceChildren(...items.reverse());
}
