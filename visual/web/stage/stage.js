// The stage's entry point: put a program, a still picture or a cell picker into a page.

import { Canvas } from "./canvas.js";
import { element } from "./dom.js";
import { Player } from "./player.js";
import { Program } from "./program.js";

/** @import {Options} from "./player.js" */
/** @import {Plotly, Reel, Scene, Words} from "./types.js" */

/**
 * @typedef {object} Content
 * @property {HTMLElement} node
 * @property {() => void} [redraw]
 * @property {(visible: boolean) => void} [setVisible]
 * @property {() => void} [close]
 */

/**
 * @param {Plotly} plotly
 * @param {Reel} reel
 * @param {Options} options
 * @returns {Content}
 */
export function program(plotly, reel, options) {
  if (reel.frames.length) return new Player(plotly, reel, options);
  const { code, results } = new Program(reel, () => {});
  const note = element("p", "tt-empty", reel.words.noSteps);
  return { node: element("div", "tt-bare", ...(reel.error ? [code] : []), results, note) };
}

/**
 * A picture at rest.
 * @param {Plotly} plotly
 * @param {{scene: Scene, words: Words}} picture
 * @returns {Content}
 */
export function still(plotly, { scene, words }) {
  const canvas = new Canvas(plotly, words, words.hintStill, () => {});
  const room = element("div", "tt-room", canvas.node);
  const notes = element("div", "tt-notes", canvas.readout);
  return {
    node: element("div", "tt-fitted tt-still", element("div", "tt-main", room, notes)),
    redraw() {
      room.style.removeProperty("height");
      if (!room.clientWidth) return;
      const { fit } = canvas.show(scene, room.clientWidth, room.clientHeight);
      room.style.height = `${fit.height}px`;
    },
  };
}

/**
 * The card that holds some content, and tells it of its size, its theme and being on screen.
 *
 * It is never taller than the length `--tt-stage-height`, which an ancestor may set. In a parent
 * of class `tt-fill` it is exactly that tall.
 */
export class Stage {
  /** @type {Content | null} */
  content = null;
  node = element("div", "tt-stage tt-framed");
  /** As wide as the card, and as tall as the card may be. */
  #gauge = element("div", "tt-gauge");
  #laidOutFor = "";
  #visible = false;
  #request = 0;
  #later = () => {
    cancelAnimationFrame(this.#request);
    this.#request = requestAnimationFrame(() => this.#layOut());
  };
  #resizes = new ResizeObserver(() => this.#size() === this.#laidOutFor || this.#later());
  #sightings = new IntersectionObserver((entries) => {
    this.#visible = entries.at(-1)?.isIntersecting ?? false;
    this.content?.setVisible?.(this.#visible);
  });

  /** @param {Element | ShadowRoot} parent */
  constructor(parent) {
    parent.append(this.node);
    this.node.append(this.#gauge);
    this.#resizes.observe(this.#gauge);
    document.fonts.addEventListener("loadingdone", this.#later);
    this.#sightings.observe(this.node);
  }

  /** @param {Content} content */
  show(content) {
    this.content?.node.remove();
    this.content?.close?.();
    this.content = content;
    for (const name of ["step", "kind", "state"]) delete this.node.dataset[name];
    this.node.append(content.node);
    this.#layOut();
    content.setVisible?.(this.#visible);
  }

  /** @param {string} theme `light` or `dark`. */
  setTheme(theme) {
    if (theme === this.node.dataset.theme) return;
    this.node.dataset.theme = theme;
    this.#layOut();
    // JupyterLab hides its whole page for a moment as it changes theme.
    if (!this.#gauge.offsetWidth) this.#later();
  }

  close() {
    cancelAnimationFrame(this.#request);
    document.fonts.removeEventListener("loadingdone", this.#later);
    this.#resizes.disconnect();
    this.#sightings.disconnect();
    this.content?.close?.();
    this.content = null;
    this.node.remove();
  }

  #size() {
    return `${this.#gauge.offsetWidth} ${this.#gauge.offsetHeight}`;
  }

  #layOut() {
    this.content?.redraw?.();
    this.#laidOutFor = this.#size();
  }
}
