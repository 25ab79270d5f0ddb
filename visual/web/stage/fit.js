// Choose the arrangement and the scale that suit the room on screen.

/** @import {Arrangement, Frame, Point, Scene, Spot} from "./types.js" */

const LARGEST_UNIT = 48;
const LARGEST_AXES_UNIT = 68;
// When it fills a screen, a small picture stops at a cell of this share of width plus height.
const LARGEST_SHARE = 1 / 18;
// Below this many pixels a cell, a tall picture scrolls instead of shrinking.
const LEGIBLE_UNIT = 30;
// A frame and the cell that it makes must be seen together, which is worth smaller cells.
const LEGIBLE_FRAMED = 24;
const LEGIBLE_BARS = 38;
// A picture that nearly fits shrinks this much more: a scroll of a few pixels swallows a swipe.
const SQUEEZE = 0.9;

/**
 * @typedef {object} Fit
 * @property {number} unit Pixels for each cell's pitch.
 * @property {number} width
 * @property {number} height
 * @property {number} left The empty margin on either side.
 * @property {(point: Point) => Spot} spot
 */

/**
 * The scene that a step opens with.
 * @param {Frame} frame
 */
export function usualScene({ large, axes, scene }) {
  return large ? (axes ?? scene) : scene;
}

/**
 * @param {Scene} scene
 * @param {number} width
 * @param {number} height The height to stay within, if the cells can stay legible.
 * @param {boolean} [filling] Be as large as the room allows, and never larger.
 * @returns {Fit}
 */
export function fitScene(scene, width, height, filling = false) {
  const largest = scene.bars ? LARGEST_AXES_UNIT : LARGEST_UNIT;
  const least = scene.lines.some(({ shape }) => shape === "frame") ? LEGIBLE_FRAMED : LEGIBLE_UNIT;
  /** @param {Arrangement} arrangement */
  const unitOf = ([across, down]) =>
    filling
      ? Math.min(width / across, height / down, (width + height) * LARGEST_SHARE)
      : Math.min(largest, width / across, Math.max(height / down, least));
  /** Large cells come first, but slightly smaller ones are worth a much shorter picture.
   * @param {Arrangement} arrangement */
  const worth = (arrangement) => {
    const [unit, down] = [unitOf(arrangement), arrangement[1]];
    if (filling) return unit / down ** 0.05;
    return (unit * Math.min(1, unit / LEGIBLE_UNIT) ** 2) / down ** 0.55;
  };
  // Titles stay beside their bars while that is legible, so that rows do not move between steps.
  const steady =
    scene.bars && scene.arrangements.findLast(([across]) => width / across >= LEGIBLE_BARS);
  const best = steady ?? scene.arrangements.reduce((a, b) => (worth(b) > worth(a) ? b : a));
  const [across, down, origins] = best;
  const unit = Math.min(unitOf(best), height / down > least * SQUEEZE ? height / down : Infinity);
  const left = (width - across * unit) / 2;
  return {
    unit,
    width,
    left,
    height: Math.max(Math.ceil(down * unit - 0.01), 10),
    spot: ([piece, x, y]) => ({
      x: left + (origins[piece][0] + x) * unit,
      y: (origins[piece][1] + y) * unit,
    }),
  };
}
