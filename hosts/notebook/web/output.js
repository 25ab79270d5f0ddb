// The notebook as a host of the cards: one output, in the notebook's theme, with keys of its own.

import { Mount, setTheme } from "../../../visual/web/cards/main.js";
import { Picture } from "../../../visual/web/cards/picture.js";
import { element } from "../../../visual/web/stage/dom.js";

/** @import {CallPicture, Host, Request, RunPicture} from "../../../visual/web/cards/types.js" */
/** @typedef {import("../../../visual/web/stage/types.js").Plotly} Plotly */

/**
 * @typedef {object} Content
 * @property {{html?: string, request?: Request, picture?: RunPicture, call?: CallPicture}[]} parts
 * @property {Host["words"]} words
 * @property {string} [still] The class of the saved output that this one stands in for.
 * @property {boolean} [isLesson]
 */

const STAGE_KEYS = /^(Arrow\w+|Page\w+|Home|End|Enter| )$/;

/** It has the colour of the notebook's text, and a transition tells when that changes. */
const probe = element("i", "tt-theme-probe");
probe.addEventListener("transitionend", followTheme);
document.body.append(probe);

function followTheme() {
  const [red, green, blue] = (getComputedStyle(probe).color.match(/[\d.]+/g) ?? []).map(Number);
  const theme = red + green + blue > 384 ? "dark" : "light";
  document.documentElement.dataset.tensorTutorTheme = theme;
  setTheme(theme);
}

/**
 * Whether a key is for what has the focus. The others, such as Shift+Enter and Ctrl+S, stay the
 * notebook's.
 * @param {KeyboardEvent} event
 */
function isOurs({ target, key, ctrlKey, metaKey, shiftKey, altKey }) {
  const isTyping = target instanceof Element && target.matches("textarea, input[type=text]");
  if (isTyping) return !((ctrlKey || metaKey) && key === "s");
  return STAGE_KEYS.test(key) && !(ctrlKey || metaKey || shiftKey || altKey);
}

// JupyterLab listens on the document, and leaves alone a key from inside this attribute.
addEventListener(
  "keydown",
  (event) => {
    const output = event.target instanceof Element && event.target.closest(".tt-notebook");
    if (output) output.toggleAttribute("data-lm-suppress-shortcuts", isOurs(event));
  },
  { capture: true },
);

/**
 * @param {HTMLElement} parent
 * @param {Content} content
 * @param {Host["ask"]} ask
 * @param {Plotly} plotly
 * @returns {() => void} Closes it.
 */
export function mount(parent, { parts, words, still, isLesson }, ask, plotly) {
  /** @type {Host} */
  const host = {
    ask,
    words,
    plotly: Promise.resolve(plotly),
    presents: false,
    address: () => "",
    go() {},
    query: () => ({}),
    setQuery() {},
  };
  const node = element("div", `tt-notebook page-cards${isLesson ? " tt-lesson" : ""}`);
  node.addEventListener("keydown", (event) => isOurs(event) && event.stopPropagation());
  if (still) node.append(element("style", "", `.${still} { display: none }`));
  followTheme();
  parent.append(node);
  /** @type {{close: () => void}[]} */
  const cards = [];
  for (const { html, request, picture, call } of parts) {
    if (html) node.insertAdjacentHTML("beforeend", html);
    else if (request) cards.push(new Mount(node, host, request));
    else {
      const card = new Picture(host);
      node.append(card.node);
      cards.push(card);
      if (picture) card.play(picture);
      else card.showCall(call ?? null);
    }
  }
  return () => {
    for (const card of cards) card.close();
    node.remove();
  };
}
