// Shows the view that the address names, and sets each up when it is first seen.

import { ask } from "./api.js";
import { byId, showProblem } from "./dom.js";
import { setUpGuide } from "./guide.js";
import { EDITED, setUpPlay } from "./play.js";
import { editedRules, setUpRules } from "./rules.js";

/** @param {import("./api.js").Choices} choices */
function setUp(choices) {
  const newGame = setUpPlay(choices, editedRules);
  const playEdited = () => {
    newGame(EDITED);
    location.hash = "play";
  };
  const waiting = new Map([
    ["rules", () => void setUpRules(choices, playEdited)],
    ["guide", setUpGuide],
  ]);

  function showView() {
    const links = [...document.querySelectorAll("nav a")];
    const current = links.find((link) => link.getAttribute("href") === location.hash) ?? links[0];
    /** @param {Element} link */
    const viewOf = (link) => link.getAttribute("href")?.slice(1) ?? "";
    for (const link of links) {
      link.ariaCurrent = link === current ? "page" : null;
      byId(`${viewOf(link)}-view`).hidden = link !== current;
    }
    const view = viewOf(current);
    document.title = `${current.textContent} · janken`;
    waiting.get(view)?.();
    waiting.delete(view);
    return view;
  }
  addEventListener("hashchange", () => byId(`${showView()}-title`).focus());
  showView();
}

ask("choices").then(setUp, (error) => showProblem("page-problem", error));
