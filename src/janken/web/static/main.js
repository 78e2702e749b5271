// Shows the view that the address names, and sets each up when it is first seen.

/** @import { Choices } from "./api.js" */
import { ask } from "./api.js";
import { byId, find } from "./dom.js";
import { GuideView } from "./guide.js";
import { withCycles } from "./menus.js";
import { PlayView } from "./play.js";
import { RulesView } from "./rules.js";

/** @type {Promise<Choices>} */
const choices = ask("choices").then((known) => ({ ...known, rules: withCycles(known.rules) }));
const playView = choices.then((known) => new PlayView(known));

async function playEdited() {
  (await playView).chooseRules();
  location.hash = "play";
}

/** @type {Record<string, () => Promise<unknown>>} how to set up each view that is yet unseen */
const unseen = {
  play: () => playView,
  rules: async () => new RulesView(await choices, playEdited),
  guide: async () => new GuideView(),
};

/** @param {Element} link */
const viewOf = (link) => link.getAttribute("href")?.slice(1) ?? "";

async function showView() {
  const links = [...document.querySelectorAll("nav a")];
  const current = links.find((link) => link.getAttribute("href") === location.hash) ?? links[0];
  for (const link of links) {
    link.ariaCurrent = link === current ? "page" : null;
    byId(`${viewOf(link)}-view`).hidden = link !== current;
  }
  document.title = `${current.textContent} · janken`;

  const view = viewOf(current);
  const setUp = unseen[view];
  delete unseen[view];
  if (setUp) {
    await setUp();
    byId(`${view}-view`).inert = false;
  }
  // At the foot of the screen, the strip could cover a shape's button.
  (byId("play-view").hidden ? find("main", HTMLElement) : byId("hands")).append(byId("waiting"));
  return view;
}

addEventListener("hashchange", async () => byId(`${await showView()}-title`).focus());
showView();
