// The Streamlit component that hosts the stage. It runs again whenever its data or the theme changes.

/** @typedef {typeof import("../../../visual/web/stage/stage.js")} Module */
/** @typedef {import("../../../visual/web/stage/stage.js").Stage} Stage */
/** @typedef {import("../../../visual/web/stage/types.js").Plotly} Plotly */
/** @typedef {{stage?: Stage, identity?: string, closed?: boolean}} Mount */

/**
 * @typedef {object} Component
 * @property {any} data What `stage.py` sent.
 * @property {HTMLElement & {tensorTutor?: Mount}} parentElement
 * @property {(name: string, value: unknown) => void} setStateValue
 */

/** @type {Window & {Plotly?: Plotly, tensorTutorStage?: Promise<[Module, Plotly, unknown]>}} */
const page = window;

/**
 * @param {"script" | "link"} tag
 * @param {Record<string, string>} attributes
 * @returns {Promise<unknown>}
 */
function fetchInto(tag, attributes) {
  return new Promise((onload, onerror) => {
    document.head.append(
      Object.assign(document.createElement(tag), attributes, { onload, onerror }),
    );
  });
}

/**
 * Load once for the whole page. Streamlit's own charts replace `window.Plotly`, so keep ours.
 * @param {string} folder
 */
function load(folder) {
  const url = new URL(folder, location.origin).href;
  page.tensorTutorStage ??= Promise.all([
    import(`${url}stage.js`),
    fetchInto("script", { src: `${url}plotly.min.js` }).then(
      () => /** @type {Plotly} */ (page.Plotly),
    ),
    fetchInto("link", { rel: "stylesheet", href: `${url}stage.css` }),
  ]);
  return page.tensorTutorStage;
}

/**
 * Light text means a dark page.
 * @param {HTMLElement} node
 */
function themeAround(node) {
  const [red, green, blue] = (getComputedStyle(node).color.match(/[\d.]+/g) ?? []).map(Number);
  return red + green + blue > 384 ? "dark" : "light";
}

/** @param {number} step */
function keepInAddress(step) {
  const url = new URL(location.href);
  url.searchParams.set("step", String(step + 1));
  history.replaceState(history.state, "", url.href.replaceAll("%2C", ","));
}

/**
 * @param {Module} module
 * @param {Plotly} plotly
 * @param {Component} component
 */
function contentOf(module, plotly, { data, setStateValue }) {
  if (data.reel) {
    return module.program(plotly, JSON.parse(data.reel), {
      ...data.options,
      onStep: data.stepInUrl ? keepInAddress : undefined,
      onMissing: (step) => setStateValue("wanted", [data.identity, step]),
    });
  }
  /** @param {number[][]} chosen */
  const report = (chosen) => setStateValue("chosen", chosen);
  const picking = data.chosen && { chosen: data.chosen, onChange: report };
  return module.still(plotly, data.still, picking);
}

/** @param {Component} component */
export default function (component) {
  const { data, parentElement } = component;
  const mount = (parentElement.tensorTutor ??= {});
  load(data.folder).then(
    ([module, plotly]) => {
      if (mount.closed) return;
      const stage = (mount.stage ??= new module.Stage(parentElement));
      stage.setTheme(themeAround(parentElement));
      if (mount.identity !== data.identity) stage.show(contentOf(module, plotly, component));
      else if (data.reel) stage.content?.extend?.(JSON.parse(data.reel));
      mount.identity = data.identity;
    },
    () => {
      page.tensorTutorStage = undefined;
      parentElement.textContent = data.unloaded;
    },
  );
  return () => {
    mount.closed = true;
    mount.stage?.close();
    delete parentElement.tensorTutor;
  };
}
