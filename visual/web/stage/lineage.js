// Follow one cell back through the earlier steps, to the inputs that it came from.

import { nameOf, placeOf } from "./picture.js";

/** @import {Frame} from "./types.js" */

/**
 * @typedef {object} Stop A step that the cell, or something that went into it, passed through.
 * @property {number} step
 * @property {Set<number>} cells
 * @property {string} name
 */

/**
 * @param {Frame[]} frames
 * @param {number} last The step in which the cell was chosen.
 * @param {number} chosen
 * @returns {Stop[]} Earliest first.
 */
export function lineage(frames, last, chosen) {
  const start = frames[last].scene?.cells[chosen];
  const wanted = new Set(start?.place ? [placeOf(start)] : []);
  /** @type {Stop[]} */
  const stops = [];
  for (let step = last; step >= 0; step--) {
    const { scene } = frames[step];
    if (!scene) break;
    const holders = () =>
      [...scene.cells.keys()].filter((n) => wanted.has(placeOf(scene.cells[n])));
    const after = holders();
    const elements = after.map((n) => scene.cells[n]).filter((cell) => cell.grid !== undefined);
    const results = elements.filter((cell) => cell.enter || cell.sources);
    if (!results.length && step < last) continue;
    const made = results.filter((cell) => cell.sources);
    for (const cell of made) wanted.delete(placeOf(cell));
    for (const source of made.flatMap((cell) => cell.sources ?? [])) {
      if (scene.cells[source].place) wanted.add(placeOf(scene.cells[source]));
    }
    const named = [...new Set((results.length ? results : elements).map((c) => nameOf(scene, c)))];
    const name = (named.at(-1) ?? "") + (named.length > 1 ? ` +${named.length - 1}` : "");
    if (name) stops.unshift({ step, cells: new Set([...after, ...holders()]), name });
  }
  return stops;
}
