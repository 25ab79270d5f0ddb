// The whole stage for one program: it keeps the code, the caption and the picture on one step.

import { Canvas } from "./canvas.js";
import { Clock } from "./clock.js";
import { Controls } from "./controls.js";
import { button, element, withCode } from "./dom.js";
import { fitScene } from "./fit.js";
import { drawImages } from "./images.js";
import { lineage } from "./lineage.js";
import { Program } from "./program.js";
import { savePicture } from "./save.js";
import { solidGrids, solids } from "./solid.js";

/** @import {Stop} from "./lineage.js" */
/** @import {Frame, Plotly, Reel, Scene} from "./types.js" */

/**
 * @typedef {object} Options
 * @property {number} start
 * @property {boolean} autoplay
 * @property {boolean} [asImage] Open in the Image view, on the steps that have one.
 * @property {boolean} loop
 * @property {boolean} showCode
 * @property {boolean} [filling] The page sets the height, and the picture fills it.
 * @property {(step: number) => void} [onStep]
 * @property {(step: number) => void} [onMissing] Asks for a reel that has this step's scene.
 */

const MOST_STOPS = 8;
// The bar and the caption take about this much of the window's height.
const CHROME = 270;
const TALLEST = 560;

export class Player {
  /** What is on screen: a step, a kind of view and a width. Empty when it must be drawn again. */
  #drawn = "";
  #visible = false;
  #view = "grid";
  /** @type {Stop[]} */
  #stops = [];
  #badge = element("span", "tt-badge");
  #caption = element("p", "tt-caption");
  #views = element("div", "tt-views");
  #other = element("div", "tt-other");
  #trail = element("div", "tt-trail");

  /**
   * @param {Plotly} plotly
   * @param {Reel} reel At least one frame long.
   * @param {Options} options
   */
  constructor(plotly, reel, options) {
    const { frames, words } = reel;
    this.plotly = plotly;
    this.reel = reel;
    this.options = options;
    if (options.asImage) this.#view = "image";
    this.clock = new Clock(frames, options.loop, () => this.#refresh());
    this.controls = new Controls(reel, this.clock, (format) => this.save(format));
    this.program = new Program(reel, (step) => this.clock.start(step));
    this.canvas = new Canvas(plotly, words, words.hint, (cell) => this.#follow(cell));
    this.#views.setAttribute("role", "group");
    this.#views.setAttribute("aria-label", words.views);
    this.room = element("div", "tt-room", this.canvas.node, this.#other);
    const header = element("div", "tt-header", this.#badge, this.#caption, this.#views);
    const notes = element("div", "tt-notes", this.canvas.readout, this.#trail);
    const main = element("div", "tt-main", header, this.room, notes);
    const side = options.showCode
      ? [this.program.code, this.program.results]
      : [this.program.names];
    this.node = element("div", "tt-player", ...side, main, this.controls.node);
    this.node.classList.toggle("tt-with-code", options.showCode);
    this.node.addEventListener("keydown", (event) => this.#press(event));
    for (const name of ["pointermove", "pointerleave"]) {
      this.canvas.node.addEventListener(name, () => {
        this.clock.hold("pointing", this.canvas.node.classList.contains("tt-pointing"));
      });
    }
    if (options.autoplay && !this.clock.calm.matches) this.clock.start(options.start, true);
    else this.clock.rest(options.start);
  }

  /**
   * Take the scenes of another reel of the same run.
   * @param {Reel} reel
   */
  extend(reel) {
    reel.frames.forEach((frame, step) => Object.assign(this.reel.frames[step], frame));
    this.redraw();
  }

  /** @param {boolean} visible */
  setVisible(visible) {
    this.#visible = visible;
    this.clock.hold("off screen", !visible);
  }

  /** Lay out again, after a change of width or theme. */
  redraw() {
    const [width, height] = this.#size();
    if (!width) return;
    // The code can scroll to its running line only once it has a size.
    this.program.show(this.program.step);
    // One height for every step, so that the page holds still while the stage plays.
    const scenes = this.reel.frames.flatMap(({ scene }) => scene ?? []);
    const tallest = Math.max(...scenes.map((scene) => fitScene(scene, width, height).height));
    if (!this.options.filling) this.room.style.minHeight = `${Math.min(tallest, TALLEST)}px`;
    this.#drawn = "";
    this.#refresh();
  }

  /** Show the next kind of view that this step has. */
  nextView() {
    const buttons = [...this.#views.querySelectorAll("button")];
    const shown = buttons.findIndex((node) => node.getAttribute("aria-pressed") === "true");
    buttons[(shown + 1) % buttons.length]?.click();
  }

  /**
   * Download this step's grid, at rest.
   * @param {"svg" | "png"} format
   */
  async save(format) {
    this.#view = "grid";
    this.clock.rest(this.clock.step);
    const { picture, node } = this.canvas;
    if (picture) await savePicture(picture, node, `step-${this.clock.step + 1}`, format);
  }

  close() {
    this.clock.stop();
    this.canvas.clear();
    this.plotly.purge(this.#other);
  }

  #size() {
    if (this.options.filling) return [this.room.clientWidth, this.room.clientHeight];
    // A page may ask for room on the same screen for what stands above the stage.
    const above = parseFloat(getComputedStyle(this.room).getPropertyValue("--tt-above")) || 0;
    const height = innerHeight - CHROME - above;
    return [this.room.clientWidth, Math.min(Math.max(height, 320), TALLEST)];
  }

  #refresh() {
    const { step, time, atRest } = this.clock;
    const frame = this.reel.frames[step];
    if (step !== this.program.step) this.#announce(step, frame);
    const wanted = `${step} ${this.#view}`;
    if (this.#visible && wanted !== this.#drawn && this.room.clientWidth) {
      this.#drawn = wanted;
      this.#draw(step, frame);
    }
    this.canvas.picture?.paint(atRest ? Infinity : time);
    this.controls.refresh();
    const state = !frame.scene || wanted !== this.#drawn ? "waiting" : atRest ? "rest" : "moving";
    const facts = { step, kind: frame.scene?.kind ?? "", state };
    Object.assign(this.node.parentElement?.dataset ?? {}, facts);
  }

  /**
   * @param {number} step
   * @param {Frame} frame
   */
  #announce(step, frame) {
    this.program.show(step);
    this.#badge.textContent = frame.badge;
    this.#badge.dataset.effect = frame.effect;
    this.#caption.setAttribute("aria-live", this.clock.running ? "off" : "polite");
    this.#caption.replaceChildren(...withCode(frame.caption));
    this.options.onStep?.(step);
  }

  /**
   * @param {number} step
   * @param {Frame} frame
   */
  #draw(step, { scene, images = [] }) {
    const { words } = this.reel;
    const [width, height] = this.#size();
    const view = this.#offerViews(scene, images.length > 0);
    this.plotly.purge(this.#other);
    this.#other.replaceChildren();
    this.canvas.node.hidden = view !== "grid";
    this.#other.hidden = view === "grid";
    if (scene && view === "grid") {
      this.canvas.show(scene, width, height, this.options.filling);
      this.#showTrail();
      return;
    }
    this.canvas.clear();
    let hint = "";
    if (!scene) {
      hint = words.loading;
      this.options.onMissing?.(step);
    } else if (view === "solid") {
      this.#other.append(solids(scene, words, width, height, this.options.filling));
      hint = words.turn;
    } else
      drawImages(
        this.plotly,
        this.#other,
        images,
        width,
        this.options.filling ? height : undefined,
      );
    this.canvas.readout.replaceChildren(element("span", "tt-hint", hint));
  }

  /**
   * Offer the kinds of view that this step has.
   * @param {Scene | undefined} scene
   * @param {boolean} hasImages
   * @returns {string} The one to show.
   */
  #offerViews(scene, hasImages) {
    const views = ["grid"];
    if (scene && solidGrids(scene).length) views.push("solid");
    if (hasImages) views.push("image");
    const shown = views.includes(this.#view) ? this.#view : "grid";
    const hadFocus = this.#views.contains(document.activeElement);
    const buttons = views.map((view) => {
      const choose = () => {
        this.#view = view;
        this.clock.rest(this.clock.step);
      };
      const node = button(`tt-view-${view}`, choose, this.reel.words[view]);
      node.setAttribute("aria-pressed", String(view === shown));
      return node;
    });
    this.#views.replaceChildren(...(views.length > 1 ? buttons : []));
    if (hadFocus) buttons[views.indexOf(shown)].focus();
    return shown;
  }

  /** @param {number | null} cell */
  #follow(cell) {
    this.#stops = cell === null ? [] : lineage(this.reel.frames, this.clock.step, cell);
    if (cell !== null) this.clock.rest(this.clock.step);
    this.#showTrail();
  }

  #showTrail() {
    const { words } = this.reel;
    const here = this.#stops.find((stop) => stop.step === this.clock.step);
    this.canvas.flag("tt-followed", (cell) => here?.cells.has(cell) ?? false);
    const hadFocus = this.#trail.contains(document.activeElement);
    this.#trail.replaceChildren();
    if (!this.#stops.length) return;
    const skipped = this.#stops.length - MOST_STOPS;
    const stops = skipped > 0 ? this.#stops.toSpliced(2, skipped) : this.#stops;
    this.#trail.append(element("span", "tt-note", words.trail));
    stops.forEach((stop, count) => {
      const node = button("tt-stop", () => this.clock.rest(stop.step), stop.name);
      node.setAttribute("aria-pressed", String(stop === here));
      this.#trail.append(count === 2 && skipped > 0 ? "⋯" : count ? "→" : "", node);
      if (hadFocus && stop === here) node.focus();
    });
    this.#trail.append(button("tt-release", () => this.#follow(null), words.release));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const onButton = event.target instanceof HTMLButtonElement;
    if (["ArrowRight", "PageDown"].includes(event.key)) this.clock.move(1);
    else if (["ArrowLeft", "PageUp"].includes(event.key)) this.clock.move(-1);
    else if (event.key === " " && !onButton) this.clock.toggle();
    else return;
    event.preventDefault();
  }
}
