// Where the site is, and the little that it keeps at hand.

/** This file is at static/<version>/hosts/site/web. */
export const ROOT = new URL("../../../../../", import.meta.url);

/** Sites that share an origin, such as one person's on GitHub Pages, keep their own. */
export const STORAGE = `tensor-tutor ${ROOT.pathname}`;

/**
 * What documents.py wrote into a page.
 * @typedef {object} PageData
 * @property {string} page
 * @property {Record<string, [address: string, size: number]>} packs
 * @property {Record<string, string>} words
 * @property {Record<string, CardData>} cards By their place among the page's parts.
 */

/**
 * @typedef {object} CardData
 * @property {string} key Under which the learner's work on it is stored; empty if any may matter.
 * @property {import("../../../visual/web/cards/types.js").Request} request
 * @property {any} reply For a new learner.
 * @property {boolean} isPartial Whether the reply lacks scenes, which only a run here can give.
 */

/** @returns {PageData} */
export function pageData() {
  return JSON.parse(document.getElementById("data")?.textContent ?? "");
}

/**
 * As `folder_of` in browser/links.py.
 * @param {string} page
 * @param {Record<string, string>} [query]
 */
export function address(page, query = {}) {
  const { lang } = document.documentElement;
  const path = `${lang === "en" ? "" : `${lang}/`}${page === "home" ? "" : `${page}/`}`;
  return Object.assign(new URL(path, ROOT), { search: new URLSearchParams(query) }).href;
}

/** Texts that are stored at once, even by a page that is closing. A browser may refuse them. */
export const notes = {
  /** @param {string} name */
  get: (name) => attempt(() => localStorage.getItem(`${STORAGE} ${name}`)),
  /** @type {(name: string, text: string) => unknown} */
  set: (name, text) => attempt(() => localStorage.setItem(`${STORAGE} ${name}`, text)),
  /** @param {string} name */
  remove: (name) => attempt(() => localStorage.removeItem(`${STORAGE} ${name}`)),
  /** @param {string} start @returns {string[]} The rest of each name that starts so. */
  after(start) {
    const prefix = `${STORAGE} ${start}`;
    const names = attempt(() => Object.keys(localStorage)) ?? [];
    return names.filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));
  },
};

/**
 * @template Result
 * @param {() => Result} action
 */
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

/** @returns {Promise<import("../../../visual/web/stage/types.js").Plotly>} */
export function loadPlotly() {
  return new Promise((resolve, onerror) => {
    const onload = () => resolve(/** @type {any} */ (window).Plotly);
    const script = Object.assign(document.createElement("script"), { onload, onerror });
    document.head.append(Object.assign(script, { src: PLOTLY }));
  });
}

export const PLOTLY = new URL("../../../visual/web/stage/plotly.min.js", import.meta.url);

/** @param {{name: string, text: string}} file */
export function download({ name, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** From now on the site opens with no network. Browsers allow that on HTTPS and on loopback. */
export async function keepOffline() {
  try {
    await navigator.serviceWorker.register(new URL("keeper.js", ROOT), { updateViaCache: "none" });
  } catch {
    // The site works all the same, while there is a network.
  }
}
