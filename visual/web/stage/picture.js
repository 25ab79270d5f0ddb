// One scene on screen. Plotly draws it once; each frame then moves the nodes that Plotly made.
//
// `Plotly.animate` cannot pause or scrub within a transition, nor start cells one after another,
// and `Plotly.restyle` is a hundred times slower than setting an attribute.

import { themeOf } from "./dom.js";
import { CELL, bareLayout, cellTrace, lineShapes, plotOrCopy, roundedBox } from "./figure.js";
import { cellText, labelText, textLayer } from "./lettering.js";
import { frameAt, progress, spritesOf } from "./motion.js";

/** @import {Cell, Line, Plotly, Scene} from "./types.js" */
/** @import {Fit} from "./fit.js" */
/** @import {Sprite} from "./motion.js" */
/** @typedef {(time: number) => void} Painter */

/**
 * How the learner would write this cell, or "" for one that is no tensor's element.
 * @param {Scene} scene
 * @param {Cell} cell
 */
export function nameOf(scene, cell) {
  if (cell.grid === undefined) return "";
  return scene.grids[cell.grid][0] + (cell.index ? `[${cell.index.join(", ")}]` : "");
}

/** @param {Cell} cell */
export function placeOf(cell) {
  return cell.place?.join(":") ?? "";
}

export class Picture {
  /**
   * @param {Plotly} plotly
   * @param {HTMLElement} node
   * @param {Scene} scene
   * @param {Fit} fit
   */
  constructor(plotly, node, scene, fit) {
    this.scene = scene;
    this.fit = fit;
    /** @type {SVGElement[]} The square of each of the scene's cells. */
    this.squares = [];
    /** @type {Painter[]} */
    this.painters = [];

    const theme = themeOf(node);
    const sprites = spritesOf(scene, fit);
    // Travellers get a trace of their own, so that they pass over the text of cells at rest.
    const layers = [sprites.filter((s) => !s.travels), sprites.filter((s) => s.travels)];
    const shapes = scene.lines.map((line) => lineShapes(line, fit, theme));
    const traces = layers.map((layer, n) => ({
      ...cellTrace(layer, fit, theme),
      uid: `cells${n}`,
    }));
    const layout = { ...bareLayout(fit.width, fit.height), shapes: shapes.flat() };
    plotOrCopy(plotly, node, traces, layout);

    /** @param {string} selector */
    const all = (selector) => /** @type {SVGElement[]} */ ([...node.querySelectorAll(selector)]);
    const half = (CELL * fit.unit) / 2;
    const outline = roundedBox({ x: -half, y: -half }, { x: half, y: half }, half * 0.3);
    layers.forEach((layer, n) => {
      const squares = all(`.tracecells${n} .point`);
      const texts = layer.map((sprite) => cellText(sprite, fit));
      for (const square of squares) square.setAttribute("d", outline);
      layer.forEach((sprite, count) => this.#adopt(sprite, squares[count], texts[count]));
      node.querySelector(`.tracecells${n}`)?.append(textLayer("tt-values", texts));
    });
    const labels = scene.labels.map((label) => {
      const text = labelText(label, fit);
      if (label.enter) this.painters.push((time) => fade(text, progress(label.enter, time)));
      return text;
    });
    // Over the filled cards of a backward pass, and under the cells.
    node.querySelector(".layer-subplot")?.after(textLayer("tt-labels", labels));
    const drawn = all(".shapelayer path");
    const byIndex = new Map(drawn.map((path) => [Number(path.dataset.index), path]));
    let count = 0;
    scene.lines.forEach((line, number) => {
      const paths = shapes[number].map(() => /** @type {SVGElement} */ (byIndex.get(count++)));
      if (line.enter) this.painters.push(linePainter(line, paths[0], paths[1]));
      if (line.shape === "frame") paths[0].classList.add("tt-frame");
      if (!line.stops) return;
      this.painters.push((time) => {
        const [from, to] = frameAt(line, fit, time);
        paths[0].setAttribute("d", roundedBox(from, to, fit.unit * 0.16));
      });
    });
  }

  /** @param {number} time */
  paint(time) {
    for (const painter of this.painters) painter(time);
  }

  /**
   * @param {Sprite} sprite
   * @param {SVGElement} square
   * @param {SVGElement} text
   */
  #adopt(sprite, square, text) {
    const { cell, home, number } = sprite;
    if (cell.look) square.classList.add(`tt-${cell.look}`);
    if (number !== null) {
      this.squares[number] = square;
      square.classList.add("tt-cell");
      square.dataset.name = nameOf(this.scene, cell);
      square.dataset.place = placeOf(cell);
    }
    if (number !== null && !cell.enter && !cell.earlier && !cell.glows) return;
    // Plotly has drawn it at rest.
    let painted = `${home.x} ${home.y} 1 1 false`;
    this.painters.push((time) => {
      const { x, y, scale, opacity } = sprite.pose(time);
      const glowing = cell.glows?.some(([start, end]) => start <= time && time < end) ?? false;
      const state = `${x} ${y} ${scale} ${opacity} ${glowing}`;
      if (state === painted) return;
      painted = state;
      const move = `translate(${x.toFixed(2)},${y.toFixed(2)}) scale(${scale.toFixed(3)})`;
      square.setAttribute("transform", move);
      text.setAttribute("transform", `${move} translate(${-home.x},${-home.y})`);
      square.classList.toggle("tt-glow", glowing);
      fade(square, opacity);
      fade(text, opacity);
    });
  }
}

/**
 * @param {SVGElement} node
 * @param {number} opacity
 */
export function fade(node, opacity) {
  node.style.opacity = String(opacity);
  node.style.visibility = opacity > 0 ? "" : "hidden";
}

/**
 * A line draws itself from its start, and gets its arrowhead as it arrives.
 * @param {Line} line
 * @param {SVGElement} stroke
 * @param {SVGElement | undefined} head
 * @returns {Painter}
 */
function linePainter(line, stroke, head) {
  stroke.setAttribute("pathLength", "1");
  return (time) => {
    const drawn = progress(line.enter, time);
    const left = line.leave === undefined ? 1 : 1 - progress([line.leave, line.leave + 0.2], time);
    stroke.style.strokeDasharray = drawn < 1 ? `${drawn} 1` : "";
    fade(stroke, drawn > 0 ? left : 0);
    if (head) fade(head, drawn > 0.9 ? left : 0);
  };
}
