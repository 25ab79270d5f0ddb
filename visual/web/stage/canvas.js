// The area that shows a scene, and lights up a cell's relatives under the pointer or the keys.

import { BarPicture } from "./bars.js";
import { element, svgElement, withCode } from "./dom.js";
import { CELL, curve } from "./figure.js";
import { enlargeLabels } from "./enlarging.js";
import { fitScene } from "./fit.js";
import { Picture, placeOf } from "./picture.js";
import { describe } from "./readout.js";
import { reveal } from "./scrolling.js";

/** @import {Plotly, Scene, Spot, Words} from "./types.js" */

const MOST_THREADS = 16;
/** @type {Record<string, Spot>} */
const ARROWS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

export class Canvas {
  /** @type {Picture | BarPicture | null} */
  picture = null;
  /** @type {number | null} The cell or bar under the pointer, or the one that the keys have reached. */
  #current = null;
  /** @type {(Spot & {reach: Spot})[]} The centre of each, and how far it extends from there. */
  #spots = [];
  #plot = element("div", "tt-plot");
  #threads = svgElement("svg", { class: "tt-threads" });

  /**
   * @param {Plotly} plotly
   * @param {Words} words
   * @param {string} hint What the readout says while no cell is lit.
   * @param {(cell: number | null) => void} choose Called on a click, a tap or Enter.
   */
  constructor(plotly, words, hint, choose) {
    this.plotly = plotly;
    this.words = words;
    this.hint = hint;
    this.spoken = element("p", "tt-spoken");
    this.readout = element("div", "tt-readout");
    this.readout.setAttribute("aria-live", "polite");
    this.#plot.setAttribute("aria-hidden", "true");
    this.#threads.setAttribute("aria-hidden", "true");
    this.node = element("div", "tt-canvas", this.#plot, this.#threads, this.spoken);
    this.node.tabIndex = 0;
    this.node.setAttribute("role", "group");
    this.node.setAttribute("aria-label", words.picture);
    this.node.addEventListener("pointermove", (event) => {
      if (event.pointerType !== "touch" || !this.picture?.scene.bars)
        this.#light(this.#under(event));
    });
    this.node.addEventListener("pointerleave", (event) => {
      if (event.pointerType !== "touch") this.#light(null);
    });
    // A finger that scrolls the page is not pointing.
    this.node.addEventListener("pointercancel", () => this.#light(null));
    this.node.addEventListener("blur", () => this.#light(null));
    this.node.addEventListener("click", (event) => {
      const before = this.#current;
      this.#light(this.#under(event));
      // A finger cannot hover, so its first tap on a bar only points at it.
      if (!this.picture?.scene.bars || before === this.#current) choose(this.#current);
    });
    this.node.addEventListener("keydown", (event) => {
      if (event.key in ARROWS) this.#walk(ARROWS[event.key]);
      else if (event.key === "Escape") choose(null);
      else if (["Enter", " "].includes(event.key) && this.#current !== null) choose(this.#current);
      else return;
      event.preventDefault();
      event.stopPropagation();
    });
    this.#explain();
  }

  /**
   * @param {Scene} scene
   * @param {number} width
   * @param {number} height
   * @param {boolean} [filling]
   */
  show(scene, width, height, filling) {
    const fit = fitScene(scene, width, height, filling);
    if (scene.bars) {
      this.picture = new BarPicture(this.#plot, scene, fit);
      this.#spots = this.picture.places.map(({ x, y, width, height }) => {
        const reach = { x: width / 2, y: height / 2 };
        return { x: x + reach.x, y: y + reach.y, reach };
      });
    } else {
      this.picture = new Picture(this.plotly, this.#plot, scene, fit);
      const reach = { x: fit.unit / 2, y: fit.unit / 2 };
      this.#spots = scene.cells.map((cell) => ({ ...fit.spot(cell.at), reach }));
    }
    if (filling) enlargeLabels(this.#plot, this.#spots, fit);
    this.spoken.textContent = scene.description;
    this.#current = null;
    this.#explain();
    return this.picture;
  }

  clear() {
    this.#plot.replaceChildren();
    this.picture = null;
    this.#spots = [];
    this.#current = null;
    this.#explain();
  }

  /**
   * Give some cells a class, and take it from the rest.
   * @param {string} name
   * @param {(cell: number) => boolean} has
   */
  flag(name, has) {
    this.picture?.squares.forEach((square, cell) => square.classList.toggle(name, has(cell)));
  }

  /** @param {MouseEvent} event */
  #under(event) {
    const box = this.#plot.getBoundingClientRect();
    const [x, y] = [event.clientX - box.left, event.clientY - box.top];
    const found = this.#spots.findIndex(
      (s) => Math.abs(s.x - x) <= s.reach.x && Math.abs(s.y - y) <= s.reach.y,
    );
    return found < 0 ? null : found;
  }

  /** @param {Spot} way */
  #walk(way) {
    this.#light(this.#towards(way));
    const room = this.node.parentElement;
    if (this.#current === null || !this.picture || !room) return;
    const [{ y }, { unit }] = [this.#spots[this.#current], this.picture.fit];
    reveal(room, [y - unit, y + unit]);
  }

  /**
   * The nearest cell in a direction, favouring those that are straight ahead.
   * @param {Spot} way
   */
  #towards(way) {
    if (this.#current === null) return this.#spots.length ? 0 : null;
    const here = this.#spots[this.#current];
    const costs = this.#spots.map(({ x, y }) => {
      const ahead = (x - here.x) * way.x + (y - here.y) * way.y;
      const aside = Math.abs((x - here.x) * way.y + (y - here.y) * way.x);
      return ahead > 1 ? ahead + 4 * aside : Infinity;
    });
    const least = Math.min(...costs);
    return least < Infinity ? costs.indexOf(least) : this.#current;
  }

  /** @param {number | null} number */
  #light(number) {
    if (number === this.#current) return;
    this.#current = number;
    this.#explain();
  }

  #explain() {
    const number = this.#current;
    this.node.classList.toggle("tt-pointing", number !== null);
    this.#threads.replaceChildren();
    if (this.picture instanceof BarPicture) {
      this.picture.light(number);
      const about = withCode(number === null ? "" : (this.picture.bars[number].about ?? ""));
      const hint = element("span", "tt-hint", this.words.hintAxes);
      this.readout.replaceChildren(number === null ? hint : element("span", "tt-note", ...about));
      return;
    }
    if (number === null || !this.picture) {
      for (const lit of this.#plot.querySelectorAll(".tt-lit, .tt-source")) {
        lit.classList.remove("tt-lit", "tt-source");
      }
      this.readout.replaceChildren(element("span", "tt-hint", this.hint));
      return;
    }
    const { scene } = this.picture;
    const { cells } = scene;
    const place = placeOf(cells[number]);
    const aliases = place ? [...cells.keys()].filter((n) => placeOf(cells[n]) === place) : [number];
    const sources = new Set(aliases.flatMap((alias) => cells[alias].sources ?? []));
    const sourcePlaces = new Set([...sources].map((source) => placeOf(cells[source])));
    sourcePlaces.delete("");
    /** @param {number} n */
    const isSourceSlot = (n) => cells[n].grid === undefined && sourcePlaces.has(placeOf(cells[n]));
    this.flag("tt-lit", (n) => aliases.includes(n));
    this.flag("tt-source", (n) => sources.has(n) || isSourceSlot(n));
    this.#thread(aliases, this.picture);
    this.readout.replaceChildren(...describe(scene, cells[number], this.words));
  }

  /**
   * Join each element to the slot that holds it.
   * @param {number[]} aliases
   * @param {Picture} picture
   */
  #thread(aliases, { scene, fit }) {
    const slot = aliases.find((alias) => scene.cells[alias].grid === undefined);
    if (slot === undefined) return;
    const half = (CELL * fit.unit) / 2;
    const to = { x: this.#spots[slot].x, y: this.#spots[slot].y - half };
    for (const alias of aliases.filter((n) => n !== slot).slice(0, MOST_THREADS)) {
      const from = { x: this.#spots[alias].x, y: this.#spots[alias].y + half };
      this.#threads.append(svgElement("path", { d: curve(from, to) }));
    }
  }
}
