// The text of a picture, as SVG nodes that go over Plotly's marks.
//
// Plotly parses and styles each string twice, which took three quarters of the time to draw a step.

import { svgElement } from "./dom.js";

/** @import {Label} from "./types.js" */
/** @import {Fit} from "./fit.js" */
/** @import {Sprite} from "./motion.js" */

// In font sizes: how far a baseline lies below the middle of its text, and below the line above.
const CELL_DROP = 0.33;
const LABEL_DROP = 0.25;
const LINE_PITCH = 1.3;

/**
 * @param {Sprite} sprite
 * @param {Fit} fit
 */
export function cellText({ cell, home }, fit) {
  const size = Math.max(1, cell.font * fit.unit);
  const lines = cell.text.split("\n");
  const top = home.y + size * (CELL_DROP - (LINE_PITCH * (lines.length - 1)) / 2);
  const node = textAt(home.x, top, size);
  if (cell.look) node.setAttribute("class", `tt-${cell.look}`);
  node.textContent = lines[0];
  for (const line of lines.slice(1)) {
    const span = svgElement("tspan", { x: home.x.toFixed(2), dy: `${LINE_PITCH}em` });
    span.textContent = line;
    node.append(span);
  }
  return node;
}

/**
 * @param {Label} label
 * @param {Fit} fit
 */
export function labelText(label, fit) {
  const size = Math.max(1, label.font * fit.unit);
  const { x, y } = fit.spot(label.at);
  const node = textAt(x, y + size * LABEL_DROP, size);
  if (label.centred) node.setAttribute("text-anchor", "middle");
  if (label.prose) node.setAttribute("class", "tt-prose");
  for (const [text, ink] of label.runs) {
    const run = label.runs.length > 1 ? node.appendChild(svgElement("tspan", {})) : node;
    run.textContent = text;
    if (ink !== "text") run.style.fill = `var(--tt-${ink})`;
    if (ink !== "text" && ink !== "muted") run.setAttribute("font-weight", "bold");
  }
  return node;
}

/**
 * @param {string} className
 * @param {SVGElement[]} texts
 */
export function textLayer(className, texts) {
  const layer = svgElement("g", { class: className });
  layer.append(...texts);
  return layer;
}

/**
 * @param {number} x
 * @param {number} y
 * @param {number} size
 */
function textAt(x, y, size) {
  return svgElement("text", { x: x.toFixed(2), y: y.toFixed(2), "font-size": size.toFixed(2) });
}
