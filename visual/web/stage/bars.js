// The axes view on screen: bars, and the ribbons that carry them from one row to the next.

import { svgElement, themeOf } from "./dom.js";
import { lineShapes, roundedBox } from "./figure.js";
import { labelText, textLayer } from "./lettering.js";
import { ease, progress } from "./motion.js";
import { fade } from "./picture.js";

/** @import {Bar, Ribbon, Scene} from "./types.js" */
/** @import {Fit} from "./fit.js" */
/** @typedef {(time: number) => void} Painter */
/** @typedef {{x: number, y: number, width: number, height: number}} Rectangle In pixels. */

const RADIUS = 0.15;
/** A ribbon starts and ends this far under its bars, to fill their round corners. */
const TUCK = 0.15;
const LANDING_SECONDS = 0.25;
const SAMPLES = 24;

export class BarPicture {
  /** @type {SVGElement[]} The outline of each of the scene's bars. */
  squares = [];
  /** @type {Painter[]} */
  #painters = [];
  /** @type {SVGElement[]} */
  #ribbons;

  /**
   * @param {HTMLElement} node
   * @param {Scene} scene
   * @param {Fit} fit
   */
  constructor(node, scene, fit) {
    this.scene = scene;
    this.fit = fit;
    this.bars = scene.bars ?? [];
    this.places = this.bars.map((bar) => ({
      ...fit.spot(bar.at),
      width: bar.width * fit.unit,
      height: bar.height * fit.unit,
    }));
    const [width, height] = [String(fit.width), String(fit.height)];
    const svg = svgElement("svg", { class: "main-svg tt-axes", width, height });
    svg.style.setProperty("--tt-stroke", `${Math.max(1, fit.unit / 46).toFixed(2)}px`);
    const riders = textLayer("tt-labels", []);
    this.#ribbons = (scene.ribbons ?? []).map((ribbon) => this.#ribbon(ribbon, riders));
    const theme = themeOf(node);
    const lines = scene.lines.map((line) => {
      const [{ path, line: stroke, fillcolor }] = lineShapes(line, fit, theme);
      const mark = svgElement("path", { d: path, fill: fillcolor, stroke: stroke.color });
      mark.setAttribute("stroke-width", String(stroke.width));
      return this.#entering(mark, line.enter);
    });
    const labels = scene.labels.map((label) => this.#entering(labelText(label, fit), label.enter));
    const bars = this.bars.map((bar, number) => this.#bar(bar, this.places[number]));
    svg.append(...this.#ribbons, ...lines, textLayer("tt-labels", [...labels, ...bars]), riders);
    node.replaceChildren(svg);
  }

  /** @param {number} time */
  paint(time) {
    for (const painter of this.#painters) painter(time);
  }

  /**
   * Light every bar of one bar's axis, and the ribbons that touch them.
   * @param {number | null} number
   */
  light(number) {
    const axis = number === null ? undefined : this.bars[number].axis;
    /** @param {number | null | undefined} bar */
    const isLit = (bar) =>
      typeof bar === "number" &&
      (bar === number || (axis !== undefined && this.bars[bar].axis === axis));
    this.squares.forEach((square, bar) => square.classList.toggle("tt-lit", isLit(bar)));
    this.scene.ribbons?.forEach(({ source, target }, count) => {
      this.#ribbons[count].classList.toggle("tt-lit", isLit(source) || isLit(target));
    });
  }

  /**
   * @param {SVGElement} mark
   * @param {Bar["enter"]} enter
   */
  #entering(mark, enter) {
    if (enter) this.#painters.push((time) => fade(mark, progress(enter, time)));
    return mark;
  }

  /**
   * @param {Bar} bar
   * @param {Rectangle} place
   */
  #bar(bar, place) {
    const { unit } = this.fit;
    const ground = svgElement("path", { class: "tt-ground" });
    const body = this.#body(bar.tone, `tt-bar tt-${bar.look ?? "solid"}`);
    const patches = (bar.patches ?? []).map(([ink, left, top, width, height]) => {
      const [x, y] = [place.x + left * unit, place.y + top * unit];
      const d = this.#outline({ x, y, width: width * unit, height: height * unit }, 0.11);
      return svgElement("path", { d, style: `fill: var(--tt-${ink})` });
    });
    const group = svgElement("g", {});
    group.append(ground, body, ...patches, this.#words(bar));
    this.squares.push(body);
    /** @param {number} part */
    const size = (part) => {
      const width = place.width * (0.2 + 0.8 * part);
      const d = this.#outline({ ...place, x: place.x + (place.width - width) / 2, width });
      for (const path of [ground, body]) path.setAttribute("d", d);
    };
    size(1);
    if (bar.grows) this.#painters.push((time) => size(ease(progress(bar.enter, time))));
    return this.#entering(group, bar.enter);
  }

  /**
   * @param {number} tone
   * @param {string} className
   */
  #body(tone, className) {
    const style = `--fill: var(--tt-tone${tone}); --edge: var(--tt-edge${tone})`;
    return svgElement("path", { class: className, style });
  }

  /** @param {Bar} bar */
  #words({ at: [piece, x, y], width, texts }) {
    const lines = texts.map(([text, ink, font, drop]) =>
      labelText(
        {
          at: [piece, x + width / 2, y + drop + 0.08 * font],
          runs: [[text, ink]],
          font,
          centred: true,
        },
        this.fit,
      ),
    );
    return textLayer("", lines);
  }

  /** @param {Rectangle} rectangle */
  #outline({ x, y, width, height }, radius = RADIUS) {
    const round = Math.min(radius * this.fit.unit, width / 2, height / 2);
    return roundedBox({ x, y }, { x: x + width, y: y + height }, round);
  }

  /**
   * @param {Ribbon} ribbon
   * @param {SVGElement} riders
   */
  #ribbon(ribbon, riders) {
    const { unit, spot } = this.fit;
    const [from, to] = [spot(ribbon.start), spot(ribbon.end)];
    const bend = ribbon.bend ? spot(ribbon.bend).y : from.y;
    const [first, last] = ribbon.widths.map((width) => width * unit);
    /** Its left edge and its width at a height. @param {number} y */
    const across = (y) => {
      const down = Math.min(Math.max((y - bend) / (to.y - bend), 0), 1);
      const part = down * down * (3 - 2 * down);
      return { x: from.x + (to.x - from.x) * part, width: first + (last - first) * part };
    };
    const source = this.bars[ribbon.source];
    const isDashed = this.bars[ribbon.target ?? ribbon.source].look === "ghost";
    const path = this.#body(source.tone, `tt-ribbon ${ribbon.faint || isDashed ? "tt-faint" : ""}`);
    const lift = ribbon.carries ? this.places[ribbon.source].height : 0;
    const ride = ribbon.carries ? this.#rider(ribbon, riders) : null;
    let painted = -1;
    /** @type {Painter} */
    const paint = (time) => {
      const part = ease(progress(ribbon.enter, time));
      fade(path, part > 0 ? 1 : 0);
      const front = from.y - lift + (to.y - from.y + lift) * part;
      ride?.(time, part, { ...across(front), y: front });
      if (part === painted) return;
      painted = part;
      const ys = [...Array(SAMPLES + 1).keys()].map((n) => bend + ((to.y - bend) * n) / SAMPLES);
      const end = front + (last && (ribbon.carries || part === 1) ? TUCK * unit : 0);
      const levels = [from.y - TUCK * unit, ...ys.filter((y) => y <= front), end];
      const edges = levels.map((y) => ({ ...across(y), y: y.toFixed(1) }));
      const left = edges.map(({ x, y }) => `${x.toFixed(1)},${y}`);
      const right = edges.map(({ x, y, width }) => `${(x + width).toFixed(1)},${y}`).reverse();
      path.setAttribute(
        "d",
        front > from.y - TUCK * unit ? `M${[...left, ...right].join("L")}Z` : "",
      );
    };
    paint(Infinity);
    this.#painters.push(paint);
    return path;
  }

  /**
   * The piece of a bar that travels at a ribbon's front. It bears the words of whichever end it
   * fills.
   * @param {Ribbon} ribbon
   * @param {SVGElement} riders
   * @returns {(time: number, part: number, front: {x: number, y: number, width: number}) => void}
   */
  #rider({ source, target, widths, enter = [0, 0] }, riders) {
    const from = this.places[source];
    const height = target === undefined ? 0 : this.places[target].height;
    const bearer = [source, target].find(
      (bar, end) => bar !== undefined && Math.abs(this.bars[bar].width - widths[end]) < 0.01,
    );
    const body = this.#body(this.bars[source].tone, "tt-rider");
    const words = bearer === undefined ? textLayer("", []) : this.#words(this.bars[bearer]);
    const home = this.places[bearer ?? source];
    const group = svgElement("g", {});
    group.append(body, words);
    riders.append(group);
    return (time, part, front) => {
      const left = 1 - progress([enter[1], enter[1] + LANDING_SECONDS], time);
      fade(group, Math.min(left, 8 * progress(enter, time)));
      if (!left) return;
      const place = { ...front, height: from.height + (height - from.height) * part ** 2 };
      body.setAttribute("d", this.#outline(place));
      const scale = Math.min(1, (1.15 * place.width) / home.width, place.height / home.height);
      const [x, y] = [place.x + place.width / 2, place.y + place.height / 2];
      const back = `translate(${-home.x - home.width / 2},${-home.y - home.height / 2})`;
      words.setAttribute("transform", `translate(${x},${y}) scale(${scale}) ${back}`);
    };
  }
}
