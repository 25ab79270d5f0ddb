// A 3-D tensor as a block of cubes that can be turned, by dragging or with the arrow keys.
//
// The projection is our own: Plotly's 3-D traces need WebGL, and cannot put a number on a face.

import { element, fill, svgElement } from "./dom.js";

/** @import {Cell, Scene, Words} from "./types.js" */
/** @typedef {[x: number, y: number, z: number]} Vector Rightwards, downwards and away. */
/** @typedef {{yaw: number, pitch: number}} Turn */

const HALF = 0.45;
// Layers stand apart, so that those behind can be read.
const LAYER_PITCH = 2.4;
const LARGEST_UNIT = 52;
const NAME_HEIGHT = 28;
const SIDE_BY_SIDE = 520;
/** @type {[across: Vector, down: Vector][]} Each face's own axes, as seen from outside. */
// prettier-ignore
const FACES = [
  [[1, 0, 0], [0, 1, 0]], [[-1, 0, 0], [0, 1, 0]], [[0, 0, 1], [0, 1, 0]],
  [[0, 0, -1], [0, 1, 0]], [[1, 0, 0], [0, 0, -1]], [[1, 0, 0], [0, 0, 1]],
];
/** @type {Record<string, [number, number]>} */
const KEYS = { ArrowLeft: [-20, 0], ArrowRight: [20, 0], ArrowUp: [0, -20], ArrowDown: [0, 20] };

/**
 * The 3-D tensors of a scene: at most its first, and its last, which is the result if that is one.
 * @param {Scene} scene
 */
export function solidGrids(scene) {
  const grids = scene.cells.flatMap((cell) => (cell.index?.length === 3 ? (cell.grid ?? []) : []));
  return [...new Set([...grids.slice(0, 1), ...grids.slice(-1)])];
}

/**
 * @param {Scene} scene
 * @param {Words} words
 * @param {number} width
 * @param {number} height
 * @param {boolean} [filling] Be as large as the room allows.
 */
export function solids(scene, words, width, height, filling = false) {
  const grids = solidGrids(scene);
  const node = element("div", "tt-solids");
  const turn = { yaw: 0.58, pitch: 0.36 };
  const blocks = grids.map((grid) => scene.cells.filter((cell) => cell.grid === grid));
  const sizes = blocks.map(sizeOf);
  const widths = sizes.map(([across]) => across);
  const span = width > SIDE_BY_SIDE ? widths.reduce((a, b) => a + b) : Math.max(...widths);
  const unit = Math.min(
    filling ? Infinity : LARGEST_UNIT,
    (width - 1) / span,
    // Each block's name stands above it.
    ...sizes.map(([, down]) => Math.min(0.9 * height, height - NAME_HEIGHT) / down),
  );
  const draw = () => {
    const figures = blocks.map((cells, count) => {
      const [across, down] = sizes[count];
      const viewBox = `${-across / 2} ${-down / 2} ${across} ${down}`;
      const svg = svgElement("svg", { viewBox, width: `${across * unit}`, "aria-hidden": "true" });
      svg.append(...drawBlock(cells, turn, words));
      return element("figure", "", element("figcaption", "", scene.grids[grids[count]][0]), svg);
    });
    node.replaceChildren(...figures);
  };
  /** @type {(right: number, down: number) => void} */
  const drag = (right, down) => {
    turn.yaw -= right * 0.01;
    turn.pitch = Math.min(Math.max(turn.pitch + down * 0.01, -1.4), 1.4);
    draw();
  };
  node.tabIndex = 0;
  node.setAttribute("role", "group");
  node.setAttribute("aria-label", words.turn);
  node.addEventListener("pointerdown", (event) => node.setPointerCapture(event.pointerId));
  node.addEventListener("pointermove", (event) => {
    if (node.hasPointerCapture(event.pointerId)) drag(event.movementX, event.movementY);
  });
  node.addEventListener("keydown", (event) => {
    if (!(event.key in KEYS)) return;
    drag(...KEYS[event.key]);
    event.preventDefault();
    event.stopPropagation();
  });
  draw();
  return node;
}

/**
 * The indices that are shown along each dim. An elided tensor's are set evenly.
 * @param {Cell[]} cells
 */
function ticksOf(cells) {
  return [0, 1, 2].map((dim) => [...new Set(cells.map((cell) => cell.index?.[dim] ?? 0))]);
}

/**
 * The width and height that hold a block and its axes as it turns about the upright.
 * @param {Cell[]} cells
 */
function sizeOf(cells) {
  const [deep, tall, wide] = ticksOf(cells).map((ticks) => ticks.length);
  const diagonal = Math.hypot((deep - 1) * LAYER_PITCH + 1, wide);
  return [diagonal + 1.9, tall + 0.4 * diagonal + 2.2];
}

/**
 * @param {Vector} vector
 * @param {Turn} turn
 * @returns {Vector}
 */
function turned([x, y, z], { yaw, pitch }) {
  const away = z * Math.cos(yaw) - x * Math.sin(yaw);
  return [
    x * Math.cos(yaw) + z * Math.sin(yaw),
    y * Math.cos(pitch) - away * Math.sin(pitch),
    y * Math.sin(pitch) + away * Math.cos(pitch),
  ];
}

/**
 * Dim 0 runs away from the viewer, dim 1 downwards and dim 2 to the right.
 * @param {Cell[]} cells
 * @param {Turn} turn
 * @param {Words} words
 */
function drawBlock(cells, turn, words) {
  const ticks = ticksOf(cells);
  const last = ticks.map((along) => along.length - 1);
  /** @param {number[]} counts A position along each dim. */
  const at = (counts) => {
    const [z, y, x] = counts.map((count, dim) => count - last[dim] / 2);
    return turned([x, y, z * LAYER_PITCH], turn);
  };
  const cubes = cells.map((cell) => {
    const centre = at(ticks.map((along, dim) => along.indexOf(cell.index?.[dim] ?? 0)));
    return { depth: centre[2], node: drawCube(cell, centre, turn) };
  });
  // Each dim is numbered along one edge of the block.
  const edges = [
    [0, last[1] + 0.85, last[2] + 0.95],
    [-0.25, 0, -0.95],
    [-0.25, last[1] + 0.95, 0],
  ];
  const labels = ticks.flatMap((along, dim) => {
    /** @type {(text: string, counts: number[]) => {depth: number, node: SVGElement}} */
    const label = (text, counts) => {
      const [x, y, depth] = at(counts);
      const node = svgElement("text", { x: `${x}`, y: `${y}`, fill: `var(--tt-dim${dim})` });
      node.classList.add("tt-tick");
      node.textContent = text;
      return { depth, node };
    };
    const title = [
      [last[0] / 2, last[1] + 1.45, last[2] + 1.45],
      [-0.25, -0.8, -1.15],
      [-0.25, last[1] + 1.5, last[2] / 2],
    ][dim];
    const numbers = along.map((index, count) => label(`${index}`, edges[dim].with(dim, count)));
    return [...numbers, label(fill(words.dim, { dim }), title)];
  });
  return [...cubes, ...labels].sort((a, b) => b.depth - a.depth).map(({ node }) => node);
}

/**
 * The faces that look towards the viewer, with the value on the one that looks most.
 * @param {Cell} cell
 * @param {Vector} centre
 * @param {Turn} turn
 */
function drawCube(cell, [x, y], turn) {
  const faces = FACES.map((axes) => {
    const [a, d] = axes.map((axis) => turned(axis, turn));
    const outwards = [d[1] * a[2] - d[2] * a[1], d[2] * a[0] - d[0] * a[2]];
    const place = [a[0], a[1], d[0], d[1], x + HALF * outwards[0], y + HALF * outwards[1]];
    return { facing: a[0] * d[1] - a[1] * d[0], transform: `matrix(${place.join(" ")})` };
  })
    .filter((face) => face.facing > 0)
    .sort((a, b) => b.facing - a.facing);
  const cube = svgElement("g", { class: `tt-cube tt-${cell.look ?? "solid"}` });
  const [tone, edge] = [`var(--tt-tone${cell.tone})`, `var(--tt-edge${cell.tone})`];
  faces.forEach(({ transform }, rank) => {
    const d = `M${-HALF},${-HALF}H${HALF}V${HALF}H${-HALF}Z`;
    const style = `stroke: ${edge}; fill: color-mix(in srgb, ${edge} ${22 * rank}%, ${tone})`;
    cube.append(svgElement("path", { d, transform, style }));
  });
  const text = svgElement("text", { transform: faces[0].transform, "font-size": `${cell.font}` });
  text.textContent = cell.text.replace("\n", "");
  cube.append(text);
  return cube;
}
