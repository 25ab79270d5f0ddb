// The app as a host of the cards. Streamlit runs this again whenever a card's data or the theme
// changes. Requests go to a route of their own, so only a change of page needs a rerun.

/** @typedef {typeof import("../../../../visual/web/cards/main.js")} Cards */
/** @typedef {import("../../../../visual/web/cards/main.js").Mount} Mount */
/** @typedef {import("../../../../visual/web/cards/types.js").Host} Host */
/** @typedef {import("../../../../visual/web/stage/types.js").Plotly} Plotly */

/**
 * @typedef {object} Component
 * @property {[any]} data What `cards.py` sent.
 * @property {HTMLElement & {tensorTutor?: {mount?: Mount, component: Component}}} parentElement
 */

/** @type {Window & {Plotly?: Plotly, tensorTutorFiles?: [Promise<Cards>, Promise<Plotly>]}} */
const page = window;

/** A request that is to outlive its page may carry 64 KB. */
const MOST_KEPT_ALIVE = 60_000;

/**
 * Load once for the whole page. Streamlit's own charts replace `window.Plotly`, so keep ours.
 * @param {string} folder
 */
function load(folder) {
  if (page.tensorTutorFiles) return page.tensorTutorFiles;
  const url = new URL(folder, location.origin).href;
  const plotly = new Promise((onload, onerror) => {
    const script = document.createElement("script");
    const src = `${url}stage/plotly.min.js`;
    document.head.append(Object.assign(script, { src, onload, onerror }));
  }).then(() => /** @type {Plotly} */ (page.Plotly));
  addEventListener("submit", unlock);
  return (page.tensorTutorFiles = [import(`${url}cards/main.js`), plotly]);
}

/**
 * The server trades the token in an address for a cookie, and comes back to the rest of it.
 * @param {SubmitEvent} event
 */
function unlock(event) {
  const form = event.target;
  if (!(form instanceof HTMLFormElement && form.matches(".page-unlock"))) return;
  event.preventDefault();
  const url = new URL(location.href);
  url.searchParams.set("token", String(new FormData(form).get("token")));
  location.replace(url);
}

/**
 * @param {string} address
 * @param {Parameters<Host["ask"]>} asked
 */
async function send(address, ...[request, { signal, onWait } = {}]) {
  // A browser's text may hold half of a surrogate pair, which UTF-8 cannot.
  const body = JSON.stringify(request, (_name, value) =>
    typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value,
  );
  const keepalive = request.action === "save" && new Blob([body]).size < MOST_KEPT_ALIVE;
  const response = await fetch(address, { method: "POST", body, signal, keepalive });
  if (response.headers.has("content-length") || !response.body) return response.json();
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part; !(part = await reader.read()).done;) {
    const lines = part.value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const line of lines) onWait?.(JSON.parse(line).waiting);
  }
  return JSON.parse(rest);
}

/**
 * @param {{component: Component}} latest
 * @param {Promise<Plotly>} plotly
 * @returns {Host}
 */
function hostOf(latest, plotly) {
  const { route, root } = latest.component.data[0];
  const path = location.pathname;
  return {
    plotly,
    presents: true,
    get words() {
      return latest.component.data[0].words;
    },
    ask(request, asking) {
      return send(`${route}?lang=${this.words.language}`, request, asking);
    },
    address: (name, query = {}) =>
      `${root}${name}?${new URLSearchParams(query)}`.replace(/\?$/, ""),
    go(name, query) {
      // `st.switch_page` would leave the new query on this page's entry in the history too.
      history.pushState({}, "", this.address(name, query));
      dispatchEvent(new PopStateEvent("popstate"));
    },
    query: () => Object.fromEntries(new URLSearchParams(location.search)),
    setQuery(query) {
      // A card lives on for a moment after its page has been left.
      if (location.pathname !== path || location.search.slice(1) === query) return;
      history.replaceState(history.state, "", query ? `?${query}` : path);
    },
  };
}

/**
 * Light text means a dark page.
 * @param {HTMLElement} node
 */
function themeAround(node) {
  const [red, green, blue] = (getComputedStyle(node).color.match(/[\d.]+/g) ?? []).map(Number);
  return red + green + blue > 384 ? "dark" : "light";
}

/** @param {Component} component */
export default function (component) {
  const { parentElement } = component;
  const [data] = component.data;
  const latest = (parentElement.tensorTutor ??= { component });
  const isReworded = latest.component.data[0].words.language !== data.words.language;
  latest.component = component;
  const [cards, plotly] = load(data.files);
  cards.then(
    ({ Mount, setTheme }) => {
      if (parentElement.tensorTutor !== latest) return;
      setTheme(themeAround(parentElement));
      const reply = () => data.reply && JSON.parse(data.reply);
      latest.mount ??= new Mount(parentElement, hostOf(latest, plotly), data.request, reply());
      if (isReworded) latest.mount?.reword();
    },
    () => (parentElement.textContent = data.words.unloaded),
  );
  return () => {
    latest.mount?.close();
    delete parentElement.tensorTutor;
  };
}
