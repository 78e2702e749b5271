// Shows a game: the buttons, the last throw and the score.

/** @import { Game, Shape, Throw } from "./api.js" */
import { drawLead } from "./chart.js";
import { byId, make, signed } from "./dom.js";

const MOST_LARGE_BUTTONS = 9; // one for each digit key
const LATEST = 6;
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
 * Lay out a button for each shape.
 * @param {Shape[]} shapes
 * @param {(shape: string) => void} tap
 * @returns {Map<string, string>} the shape for each key: its place, and its initial if that is unique
 */
export function showShapes(shapes, tap) {
  const many = shapes.length > MOST_LARGE_BUTTONS;
  const keys = new Map();
  const buttons = shapes.map((shape, place) => {
    const letter = initial(shape.name);
    const unique = shapes.filter(({ name }) => initial(name) === letter).length === 1;
    const own = many ? [] : [...(unique && /[a-z]/.test(letter) ? [letter] : []), `${place + 1}`];
    for (const key of own) keys.set(key, shape.name);
    const button = make(
      "button",
      { "aria-keyshortcuts": own.join(" ") },
      make("span", { class: "face", "aria-hidden": "true" }, face(shape)),
      shape.name,
      make("kbd", { "aria-hidden": "true" }, own[0] ?? ""),
    );
    button.addEventListener("click", () => tap(shape.name));
    return button;
  });
  byId("shapes").replaceChildren(...buttons);
  byId("shapes").classList.toggle("many", many);
  byId("typed-move").hidden = !many;
  byId("shape-names").replaceChildren(...shapes.map(({ name }) => make("option", { value: name })));
  return keys;
}

/** @param {Game} game */
export function showGame(game) {
  const { score, throws } = game;
  showThrow(game, throws.at(-1));
  byId("won").textContent = `${score.win}`;
  byId("drawn").textContent = `${score.draw}`;
  byId("lost").textContent = `${score.lose}`;
  byId("lead").textContent = signed(score.lead);
  drawLead(byId("chart"), throws.map(({ lead }) => lead));
  const habit = game.habit ? `Your most exploitable habit: ${game.habit}.` : "";
  if (byId("habit").textContent !== habit) byId("habit").textContent = habit;

  const latest = throws.slice(-LATEST).reverse();
  byId("no-throws").hidden = throws.length > 0;
  byId("latest").setAttribute("start", `${throws.length}`);
  byId("latest").replaceChildren(
    ...latest.map(({ outcome, why }) => make("li", {}, make("b", { class: outcome }, outcome), ` ${why}`)),
  );
}

/**
 * @param {Game} game
 * @param {Throw} [last]
 */
function showThrow({ bot, shapes, throws }, last) {
  byId("bot-name").textContent = bot;
  byId("duel").className = `duel ${last?.outcome ?? ""}`;
  for (const [side, name] of [["your", last?.you], ["their", last?.opponent]]) {
    const shape = shapes.find((shape) => shape.name === name);
    byId(`${side}-shape`).textContent = name ?? "";
    byId(`${side}-hand`).textContent = shape ? face(shape) : "?";
    if (shape && !matchMedia("(prefers-reduced-motion)").matches) {
      byId(`${side}-hand`).animate({ scale: [0.8, 1] }, { duration: 140, easing: "ease-out" });
    }
  }
  if (!last) {
    return byId("result").replaceChildren(make("strong", {}, "Your throw"), `${bot} has already chosen`);
  }
  const stake = last.stake && Math.abs(last.stake) !== 1 ? ` (${signed(last.stake)})` : "";
  byId("result").replaceChildren(
    make("span", { class: "unseen" }, `Throw ${throws.length}: ${bot} throws ${last.opponent}. `),
    make("strong", { class: last.outcome }, HEADLINES[last.outcome] + stake),
    ` ${last.why}`,
  );
}
