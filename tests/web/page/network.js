// Stands between the page and the server in the tests. Playwright's own routes would do, but they
// intercept every script too, which makes a page twice as slow to load.

const send = fetch;
const later = setTimeout;

globalThis.network = {
  isDown: false,
  drawsPictures: false, // they are slow, so they come blank
  impostor: null, // the body and options of an answer that comes in place of the server's
  holding: null, // the start of a route whose requests wait
  held: [],
  isBad: sessionStorage.seed !== undefined,
};

function random() {
  sessionStorage.seed = (sessionStorage.seed * 48271) % 2147483647;
  return sessionStorage.seed / 2147483647;
}

// A bad network delays both requests and answers, and loses some of each.
async function travel() {
  if (network.isBad) await new Promise((resolve) => later(resolve, 120 * random()));
  if (network.isDown || (network.isBad && random() < 0.15)) throw new TypeError("lost");
}

globalThis.fetch = async (address, options) => {
  if (network.holding && address.startsWith(`api/${network.holding}`)) {
    await new Promise((resolve, reject) => {
      network.held.push(resolve);
      options.signal.addEventListener("abort", reject);
    });
  }
  await travel();
  if (network.impostor) return new Response(...network.impostor);
  if (address.endsWith("/svg") && !network.drawsPictures) {
    const blank = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"/>';
    return new Response(new Blob([blank], { type: "image/svg+xml" }));
  }
  const response = await send(address, options);
  await travel();
  return response;
};

// There the page's pauses are short too, so that it gets through.
globalThis.setTimeout = (action, delay) => later(action, network.isBad ? delay / 20 : delay);
