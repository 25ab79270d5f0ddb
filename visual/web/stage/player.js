// The whole stage for one program: it keeps the code, the caption and the picture on one step.

import { Canvas } from "./canvas.js";
import { Clock } from "./clock.js";
import { Controls } from "./controls.js";
import { button, element } from "./dom.js";
import { fitScene, usualScene } from "./fit.js";
import { Header } from "./header.js";
import { IMAGE_HEIGHT, drawImages } from "./images.js";
import { lineage } from "./lineage.js";
import { Program } from "./program.js";
import { savePicture } from "./save.js";
import { Camera } from "./scrolling.js";
import { solids } from "./solid.js";
import { Table } from "./table.js";

/** @import {Stop} from "./lineage.js" */
/** @import {Frame, Plotly, Reel} from "./types.js" */

/**
 * @typedef {object} Options
 * @property {number} start
 * @property {boolean} autoplay
 * @property {boolean} [asImage] Open in the Image view, on the steps that have one.
 * @property {boolean} loop
 * @property {boolean} showCode
 * @property {boolean} [filling] The page sets the height, and the picture fills it.
 * @property {(step: number) => void} [onStep]
 * @property {(step: number) => Promise<More>} [onMissing] Asks for all of this step's scenes.
 */

/** @typedef {{reel: Reel} | {reason: string}} More Another reel of the run, or why there is none. */

const MOST_STOPS = 8;

export class Player {
  /** What is on screen: a step, a kind of view and a width. Empty when it must be drawn again. */
  #drawn = "";
  /** The step whose picture is on screen, in whichever view. */
  #pictured = -1;
  /** @type {Promise<void> | undefined} The one request for scenes that is under way. */
  #asking;
  #visible = false;
  /** The kind of view that is chosen for small tensors, and the one for large. */
  #views = ["grid", "axes"];
  /** @type {Stop[]} */
  #stops = [];
  /** The most that a picture can have without scrolling. */
  #space = { width: 0, height: 0 };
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
    if (options.asImage) this.#views.fill("image");
    this.clock = new Clock(
      frames,
      options.loop,
      () => this.#refresh(),
      (frame) => this.#sceneOf(frame),
    );
    this.controls = new Controls(reel, this.clock, (format) => this.save(format));
    this.program = new Program(reel, (step) => this.clock.start(step), options.showCode);
    this.canvas = new Canvas(plotly, words, words.hint, (cell) => this.#follow(cell));
    this.header = new Header(words, (view) => {
      this.#views[Number(frames[this.clock.step].large)] = view;
      this.clock.rest(this.clock.step);
    });
    this.room = element("div", "tt-room", this.canvas.node, this.#other);
    this.camera = new Camera(this.room);
    const notes = element("div", "tt-notes", this.#trail, this.canvas.readout);
    const main = element("div", "tt-main", this.header.node, this.room, notes);
    /** @param {number} step */
    const visit = (step) => {
      this.clock.start(step);
      return this.clock.step;
    };
    this.table = reel.table && new Table(reel.table, words, main, visit);
    this.clock.skips = (step) => this.table?.tour.skips(step) ?? false;
    const code = options.showCode ? [this.program.code] : [];
    this.node = element(
      "div",
      "tt-player",
      ...code,
      this.program.results,
      this.table?.node ?? main,
      this.controls.node,
    );
    this.node.classList.toggle("tt-with-code", options.showCode);
    this.node.classList.toggle("tt-fitted", !options.filling);
    this.node.addEventListener("keydown", (event) => this.#press(event));
    for (const name of ["pointermove", "pointerleave", "pointercancel"]) {
      this.canvas.node.addEventListener(name, () => {
        this.clock.hold("pointing", this.canvas.node.classList.contains("tt-pointing"));
      });
    }
    if (options.autoplay && !this.clock.calm.matches) this.clock.start(options.start, true);
    else this.clock.rest(options.start);
  }

  /** @param {boolean} visible */
  setVisible(visible) {
    this.#visible = visible;
    this.clock.hold("off screen", !visible);
  }

  /** Lay out again, after a change of size or theme. */
  redraw() {
    this.table?.layOut();
    if (!this.options.filling) this.#reserve();
    // The code can scroll to its running line only once it has a size.
    this.program.show(this.program.step);
    this.table?.show(this.clock.step);
    this.#drawn = "";
    this.#refresh();
  }

  /** Show the next kind of view that this step has. */
  nextView() {
    this.header.nextView();
  }

  /**
   * Download this step's grid or axes, at rest.
   * @param {"svg" | "png"} format
   */
  async save(format) {
    this.clock.rest(this.clock.step);
    while (this.#asking && this.#isWaiting()) await this.#asking;
    const frame = this.reel.frames[this.clock.step];
    if (!this.canvas.picture) this.#views[Number(frame.large)] = frame.large ? "axes" : "grid";
    this.clock.rest(this.clock.step);
    const { picture, node } = this.canvas;
    if (picture) await savePicture(picture, node, `step-${this.clock.step + 1}`, format);
  }

  close() {
    this.clock.stop();
  }

  /** @param {Frame} frame */
  #sceneOf(frame) {
    const view = this.#views[Number(frame.large)];
    if (view === "axes") return frame.axes === undefined ? frame.scene : frame.axes;
    return view === "image" && !frame.images?.length ? usualScene(frame) : frame.scene;
  }

  #isWaiting() {
    return !this.#sceneOf(this.reel.frames[this.clock.step]);
  }

  /** @param {More} more */
  #receive(more) {
    const { frames } = this.reel;
    this.#asking = undefined;
    if ("reel" in more) {
      more.reel.frames.forEach((frame, step) => Object.assign(frames[step], frame));
      this.redraw();
    } else if (this.#isWaiting()) {
      // If only the axes are missing, the run can still be played on its grids.
      if (frames[this.clock.step].scene) this.#views[0] = "grid";
      this.clock.rest(this.clock.step);
      this.canvas.readout.replaceChildren(element("span", "", more.reason));
    }
  }

  /** Give each part the height that it needs at its fullest, so that none moves between steps. */
  #reserve() {
    const { frames } = this.reel;
    /** @type {(part: string, pixels: number) => void} */
    const reserve = (part, pixels) => this.node.style.setProperty(`--tt-${part}`, `${pixels}px`);
    this.room.style.removeProperty("height");
    this.program.showFullest();
    const [header, results] = [this.header.tallest(frames), this.program.resultsHeight()];
    reserve("header", header);
    reserve("results", results);
    const [width, height] = [this.room.clientWidth, this.room.clientHeight];
    this.#space = { width, height };
    if (!width) return;
    const heights = frames.map((frame) => {
      const scene = usualScene(frame);
      if (!scene) return height;
      const image = frame.images?.length ? IMAGE_HEIGHT : 0;
      return Math.max(fitScene(scene, width, height).height, image);
    });
    this.room.style.height = `${Math.max(...heights)}px`;
  }

  #refresh() {
    const { step, time, atRest } = this.clock;
    const frame = this.reel.frames[step];
    if (step !== this.program.step) this.#announce(step, frame);
    const wanted = `${step} ${this.#views}`;
    if (this.#visible && wanted !== this.#drawn) {
      const { room, options } = this;
      if (options.filling) this.#space = { width: room.clientWidth, height: room.clientHeight };
      if (this.#space.width) {
        this.#drawn = wanted;
        this.#draw(step, frame);
      }
    }
    this.camera.follow(time, this.clock.running && !this.clock.calm.matches);
    this.canvas.picture?.paint(atRest ? Infinity : time);
    this.controls.refresh();
    const scene = this.#sceneOf(frame);
    const state = !scene || wanted !== this.#drawn ? "waiting" : atRest ? "rest" : "moving";
    const facts = { step, kind: scene?.kind ?? "", state };
    Object.assign(this.node.parentElement?.dataset ?? {}, facts);
  }

  /**
   * @param {number} step
   * @param {Frame} frame
   */
  #announce(step, frame) {
    this.program.show(step);
    this.table?.show(step);
    this.header.announce(frame, !this.clock.running);
    this.options.onStep?.(step);
  }

  /**
   * @param {number} step
   * @param {Frame} frame
   */
  #draw(step, frame) {
    const { images = [] } = frame;
    const { words } = this.reel;
    const { filling } = this.options;
    const { width, height } = this.#space;
    const view = this.header.offerViews(frame, this.#views[Number(frame.large)]);
    const scene = view === "axes" ? frame.axes : frame.scene;
    const isFlat = view === "grid" || view === "axes";
    if (!scene) {
      this.#asking ??= this.options.onMissing?.(step).then((more) => this.#receive(more));
      // The step's other view stays until this one has come: an empty room would flash.
      if (step === this.#pictured) return this.#hint(words.loading);
    }
    this.#pictured = step;
    this.#other.replaceChildren();
    this.camera.release();
    this.canvas.node.hidden = !isFlat;
    this.#other.hidden = isFlat;
    if (scene && isFlat) {
      // No room was kept for a view that is not the step's usual one.
      const room = scene === usualScene(frame) ? height : this.room.clientHeight;
      const picture = this.canvas.show(scene, width, room, filling);
      const { fit } = picture;
      this.#showTrail();
      // Scrolling lays the picture out, so it comes after the last change to it.
      picture.paint(this.clock.atRest ? Infinity : this.clock.time);
      if (!filling && fit.height > height) this.camera.watch(scene, fit, this.clock.atRest);
      return;
    }
    this.canvas.clear();
    let hint = "";
    if (!scene) {
      hint = words.loading;
    } else if (view === "solid") {
      this.#other.append(solids(scene, words, width, this.room.clientHeight, filling));
      hint = words.turn;
    } else {
      const tall = filling ? height : Math.min(height, IMAGE_HEIGHT);
      drawImages(this.plotly, this.#other, images, width, tall);
    }
    this.#hint(hint);
  }

  /** @param {string} text */
  #hint(text) {
    this.canvas.readout.replaceChildren(element("span", "tt-hint", text));
  }

  /** @param {number | null} cell */
  #follow(cell) {
    const bars = this.canvas.picture?.scene.bars;
    if (bars && cell !== null) {
      this.clock.start(bars[cell].step ?? this.clock.step);
      return;
    }
    this.#stops = cell === null ? [] : lineage(this.reel.frames, this.clock.step, cell);
    if (cell !== null) this.clock.rest(this.clock.step);
    this.#showTrail();
  }

  #showTrail() {
    const { words } = this.reel;
    if (this.canvas.picture?.scene.bars) this.#stops = [];
    const here = this.#stops.find((stop) => stop.step === this.clock.step);
    this.canvas.flag("tt-followed", (cell) => here?.cells.has(cell) ?? false);
    const hadFocus = this.#trail.contains(document.activeElement);
    this.#trail.replaceChildren();
    this.room.classList.toggle("tt-following", this.#stops.length > 0);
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
