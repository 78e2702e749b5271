// Shows the view that the address names, and sets each up when it is first seen.

/** @import { Choices } from "./api.js" */
import { ask } from "./api.js";
import { byId, find } from "./dom.js";
import { GuideView } from "./guide.js";
import { PlayView } from "./play.js";
import { RulesView } from "./rules.js";

/** @type {Promise<Choices>} */
const choices = ask("choices");
const playView = choices.then((known) => new PlayView(known));

async function playEdited() {
  (await playView).playEdited();
  location.hash = "play";
}

/** @type {Map<string, () => Promise<unknown>>} the views that are yet to be set up */
const unseen = new Map(
  Object.entries({
    play: () => playView,
    rules: async () => new RulesView(await choices, playEdited),
    guide: async () => new GuideView(),
  }),
);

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
  const setUp = unseen.get(view);
  unseen.delete(view);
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
