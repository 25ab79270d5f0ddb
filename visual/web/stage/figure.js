// A scene's squares and lines at rest as a Plotly figure, on axes that count pixels.

import { element } from "./dom.js";

/** @import {Line, Plotly, Spot} from "./types.js" */
/** @import {Fit} from "./fit.js" */
/** @import {Sprite} from "./motion.js" */
/** @typedef {(name: string) => string} Theme */

export const CELL = 0.9;

const MOST_DRAWINGS = 12;
/** @type {Map<string, Node>} As Plotly left them, with the one that was last used at the end. */
const drawings = new Map();

/**
 * @param {Sprite[]} sprites
 * @param {Fit} fit
 * @param {Theme} theme
 */
export function cellTrace(sprites, fit, theme) {
  const cells = sprites.map((sprite) => sprite.cell);
  return {
    type: "scatter",
    mode: "markers",
    x: sprites.map((sprite) => sprite.home.x),
    y: sprites.map((sprite) => sprite.home.y),
    marker: {
      symbol: "square",
      size: CELL * fit.unit,
      opacity: 1,
      color: cells.map((cell) => theme(`tone${cell.tone}`)),
      line: { width: 1, color: cells.map((cell) => theme(`edge${cell.tone}`)) },
    },
  };
}

/**
 * A line's stroke, and its arrowhead if it has one.
 * @param {Line} line
 * @param {Fit} fit
 * @param {Theme} theme
 */
export function lineShapes(line, fit, theme) {
  const [from, to] = [fit.spot(line.start), fit.spot(line.end)];
  const { path, heading } = course(line, from, to, fit.unit);
  const boxed = line.shape === "box" || line.shape === "card";
  const ink = line.ink ?? "muted";
  const color = theme(line.shape === "card" ? "rule" : ink);
  const stroke = {
    type: "path",
    path,
    layer: boxed || line.shape === "curve" ? "below" : "above",
    line: { color, width: boxed && ink !== "bad" ? 1 : Math.max(1.2, fit.unit * 0.04) },
    fillcolor: line.shape === "card" ? theme("pane") : "rgba(0,0,0,0)",
  };
  if (line.shape === "frame") stroke.line.width = Math.max(2, fit.unit * 0.07);
  if (!line.arrow) return [stroke];
  const barbs = [0.45, -0.45].map((turn) => ({
    x: to.x - fit.unit * 0.2 * Math.cos(heading + turn),
    y: to.y - fit.unit * 0.2 * Math.sin(heading + turn),
  }));
  const head = `M${xy(to)}L${xy(barbs[0])}L${xy(barbs[1])}Z`;
  return [stroke, { ...stroke, path: head, layer: "above", fillcolor: color }];
}

/** @param {Spot} spot */
function xy(spot) {
  return `${spot.x.toFixed(1)},${spot.y.toFixed(1)}`;
}

/**
 * @param {Line} line
 * @param {Spot} from
 * @param {Spot} to
 * @param {number} unit
 */
function course(line, from, to, unit) {
  /** @param {Spot} last */
  const headingFrom = (last) => Math.atan2(to.y - last.y, to.x - last.x);
  if (line.shape === "arc") {
    const top = { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 - 2 * (line.rise ?? 0) * unit };
    return { path: `M${xy(from)}Q${xy(top)} ${xy(to)}`, heading: headingFrom(top) };
  }
  if (line.shape === "curve") return { path: curve(from, to), heading: Math.PI / 2 };
  if (line.shape === "box" || line.shape === "card" || line.shape === "frame") {
    return { path: roundedBox(from, to, unit * 0.16), heading: 0 };
  }
  return { path: `M${xy(from)}L${xy(to)}`, heading: headingFrom(from) };
}

/**
 * A path that leaves and arrives upright.
 * @param {Spot} from
 * @param {Spot} to
 */
export function curve(from, to) {
  const y = (from.y + to.y) / 2;
  return `M${xy(from)}C${xy({ x: from.x, y })} ${xy({ x: to.x, y })} ${xy(to)}`;
}

/**
 * @param {Spot} from The top left corner.
 * @param {Spot} to The bottom right corner.
 * @param {number} r The corners' radius.
 */
export function roundedBox({ x: left, y: top }, { x: right, y: bottom }, r) {
  /** @type {(x: number, y: number) => string} */
  const at = (x, y) => xy({ x, y });
  return (
    `M${at(left + r, top)}L${at(right - r, top)}Q${at(right, top)} ${at(right, top + r)}` +
    `L${at(right, bottom - r)}Q${at(right, bottom)} ${at(right - r, bottom)}` +
    `L${at(left + r, bottom)}Q${at(left, bottom)} ${at(left, bottom - r)}` +
    `L${at(left, top + r)}Q${at(left, top)} ${at(left + r, top)}Z`
  );
}

/**
 * Draw a figure in place of whatever `parent` holds.
 *
 * Each gets a new element. A static plot listens to nothing, so the old one needs no `purge`,
 * which takes time and fails while the plot's promise is pending.
 * @param {Plotly} plotly
 * @param {HTMLElement} parent
 * @param {object[]} traces
 * @param {object} layout
 */
export function plot(plotly, parent, traces, layout) {
  const node = element("div", "");
  parent.replaceChildren(node);
  plotly.newPlot(node, traces, layout, { staticPlot: true });
}

/**
 * As `plot`, but a figure that was drawn lately is copied. Cells carry no text here, so that serves
 * a step that is seen again, and also a new run in which only values changed.
 * @param {Plotly} plotly
 * @param {HTMLElement} parent
 * @param {object[]} traces
 * @param {object} layout
 */
export function plotOrCopy(plotly, parent, traces, layout) {
  const key = JSON.stringify([traces, layout]);
  let drawing = drawings.get(key);
  if (drawing) parent.replaceChildren(drawing.cloneNode(true));
  else {
    plot(plotly, parent, traces, layout);
    // A clip is found by its id, which copies would share. The picture's own edge does as well.
    for (const part of parent.querySelectorAll("[clip-path]")) part.removeAttribute("clip-path");
    for (const part of parent.querySelectorAll("defs")) part.remove();
    drawing = parent.children[0].cloneNode(true);
  }
  drawings.delete(key);
  drawings.set(key, drawing);
  if (drawings.size > MOST_DRAWINGS) drawings.delete([...drawings.keys()][0]);
}

/**
 * The layout that every picture starts from: no margins, no ground, no legend.
 * @param {number} width
 * @param {number} height
 */
export function bareLayout(width, height) {
  return {
    width,
    height,
    margin: { l: 0, r: 0, t: 0, b: 0, pad: 0 },
    showlegend: false,
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    xaxis: { visible: false, fixedrange: true, range: [0, width] },
    yaxis: { visible: false, fixedrange: true, range: [height, 0] },
  };
}
