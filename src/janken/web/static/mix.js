// What the server makes of the grid: the mix, the advice and the picture.

/** @import { Analysis } from "./api.js" */
import {
  byId,
  counted,
  find,
  make,
  onClick,
  percent,
  setLines,
  signed,
  tableRow,
  whenChanged,
} from "./dom.js";

const ENLARGED = { least: 900, forEachShape: 28 }; // pixels
const MOST_IN_A_CIRCLE = 7; // shapes; a larger game is drawn as a heat map

export const drawMix = whenChanged(
  /** @param {Analysis} [analysis] */
  (analysis) => {
    const { shapes = [], advice = [] } = analysis ?? {};
    setLines("advice", advice);
    const largest = Math.max(...shapes.map(({ share }) => share));
    const rows = shapes.flatMap(({ name, share, strength, against_mix, confidence }) => {
      const bar = make("span", { class: "share" }, percent(share));
      bar.style.setProperty("--share", `${(100 * share) / largest}%`);
      const row = tableRow([name, bar, signed(strength), signed(against_mix)]);
      if (!confidence) return row;
      const { games, low, high, in_mix } = confidence;
      const range = `${percent(low)} to ${percent(high)} from ${counted(games, "game")}`;
      const sure = `${range}; in the mix with a chance of ${Math.round(100 * in_mix)}%`;
      return [row, make("tr", { class: "interval" }, make("td", { colspan: "4" }, sure))];
    });
    byId("mix").replaceChildren(...rows);
    byId("about-intervals").hidden = !shapes[0]?.confidence;
  },
);

export const drawPicture = whenChanged(
  /**
   * @param {Blob | undefined} drawing
   * @param {number} shapes
   */
  (drawing, shapes) => {
    const [picture, enlarged] = ["#picture", "#enlarged img"].map((id) =>
      find(id, HTMLImageElement),
    );
    // Only unseen, so that it keeps its room until the next one comes.
    byId("picture-box").classList.toggle("gone", !drawing);
    if (!drawing) return find("#enlarged", HTMLDialogElement).close();
    URL.revokeObjectURL(picture.src);
    picture.src = enlarged.src = URL.createObjectURL(drawing);
    enlarged.style.width = `${Math.max(ENLARGED.least, ENLARGED.forEachShape * shapes)}px`;
    enlarged.classList.toggle("circle", shapes <= MOST_IN_A_CIRCLE);
  },
);

for (const id of ["enlarge", "picture"]) {
  onClick(id, () => {
    find("#enlarged", HTMLDialogElement).showModal();
    const box = find("#enlarged .scroller", HTMLElement);
    // A heat map's names are in its corner.
    box.scrollTo(box.querySelector(".circle") ? (box.scrollWidth - box.clientWidth) / 2 : 0, 0);
  });
}
// The Back button would hide the picture with its view, and leave the page locked behind it.
addEventListener("hashchange", () => find("#enlarged", HTMLDialogElement).close());
