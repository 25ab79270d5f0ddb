// Choose the arrangement and the scale that suit the room on screen.

/** @import {Arrangement, Point, Scene, Spot} from "./types.js" */

const LARGEST_UNIT = 48;
// When it fills a screen, a small picture stops at a cell of this share of width plus height.
const LARGEST_SHARE = 1 / 18;
// Below this many pixels a cell, a picture grows taller instead of smaller.
const COMFORTABLE_UNIT = 38;

/**
 * @typedef {object} Fit
 * @property {number} unit Pixels for each cell's pitch.
 * @property {number} width
 * @property {number} height
 * @property {number} left The empty margin on either side.
 * @property {(point: Point) => Spot} spot
 */

/**
 * @param {Scene} scene
 * @param {number} width
 * @param {number} height The height to stay within, if the cells can stay comfortable.
 * @param {boolean} [filling] Be as large as the room allows, and never larger.
 * @returns {Fit}
 */
export function fitScene(scene, width, height, filling = false) {
  /** @param {Arrangement} arrangement */
  const unitOf = ([across, down]) =>
    filling
      ? Math.min(width / across, height / down, (width + height) * LARGEST_SHARE)
      : Math.min(LARGEST_UNIT, width / across, Math.max(height / down, COMFORTABLE_UNIT));
  /** Large cells come first, but slightly smaller ones are worth a much shorter picture.
   * @param {Arrangement} arrangement */
  const worth = (arrangement) => unitOf(arrangement) / arrangement[1] ** (filling ? 0.05 : 0.55);
  const best = scene.arrangements.reduce((a, b) => (worth(b) > worth(a) ? b : a));
  const unit = unitOf(best);
  const [across, down, origins] = best;
  const left = (width - across * unit) / 2;
  return {
    unit,
    width,
    left,
    height: Math.max(Math.ceil(down * unit), 10),
    spot: ([piece, x, y]) => ({
      x: left + (origins[piece][0] + x) * unit,
      y: (origins[piece][1] + y) * unit,
    }),
  };
}
