// A 3-D tensor as a block of cells that can be turned.

import { fill, plotlyText, themeOf } from "./dom.js";
import { bareLayout } from "./figure.js";

/** @import {Plotly, Scene, Words} from "./types.js" */

/**
 * The last 3-D tensor in a scene, which is its result if that is one.
 * @param {Scene} scene
 */
export function solidGrid(scene) {
  return scene.cells.findLast((cell) => cell.index?.length === 3)?.grid;
}

/**
 * Dim 0 runs away from the viewer, dim 1 downwards and dim 2 to the right.
 * @param {Plotly} plotly
 * @param {HTMLElement} node
 * @param {Scene} scene
 * @param {Words} words
 * @param {number} width
 * @param {number} height
 */
export function drawSolid(plotly, node, scene, words, width, height) {
  const theme = themeOf(node);
  const grid = solidGrid(scene);
  const cells = scene.cells.filter((cell) => cell.grid === grid);
  const indices = [0, 1, 2].map((dim) => cells.map((cell) => cell.index?.[dim] ?? 0));
  // An elided tensor keeps its true indices as labels, evenly spaced.
  const ticks = indices.map((along) => [...new Set(along)]);
  const [x, y, z] = indices.map((along, dim) => along.map((i) => ticks[dim].indexOf(i)));
  const longest = Math.max(...ticks.map((along) => along.length), 3);
  const size = Math.min(22, (0.17 * Math.min(width, height)) / longest);
  /** @param {number} dim */
  const axis = (dim) => ({
    title: { text: fill(words.dim, { dim }), font: { color: theme(`dim${dim}`), size: 15 } },
    tickvals: [...ticks[dim].keys()],
    ticktext: ticks[dim].map(String),
    tickfont: { color: theme(`dim${dim}`), size: 13 },
    range: dim === 2 ? [-0.5, ticks[dim].length - 0.5] : [ticks[dim].length - 0.5, -0.5],
    gridcolor: theme("rule"),
    zeroline: false,
    showspikes: false,
  });
  const trace = {
    type: "scatter3d",
    mode: "markers+text",
    x,
    y: z,
    z: y,
    text: cells.map((cell) => plotlyText(cell.text)),
    textposition: "top center",
    textfont: { family: theme("mono"), color: theme("text"), size: Math.max(9, size * 0.65) },
    hoverinfo: "skip",
    marker: { symbol: "square", size, color: cells.map((cell) => theme(`edge${cell.tone}`)) },
  };
  const [deep, tall, wide] = ticks.map((along) => (1.35 * along.length) / longest);
  const view = {
    xaxis: axis(0),
    yaxis: axis(2),
    zaxis: axis(1),
    aspectratio: { x: 1.5 * deep, y: wide, z: tall },
    camera: { eye: { x: 1.75, y: 1.1, z: 0.55 } },
  };
  const layout = { ...bareLayout(width, height), font: { family: theme("sans") }, scene: view };
  plotly.newPlot(node, [trace], layout, { displayModeBar: false, scrollZoom: false });
}
