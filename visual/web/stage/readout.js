// What the stage says about one cell: the sum that finds it, and the sum that made it.

import { element, fill } from "./dom.js";
import { nameOf, placeOf } from "./picture.js";

/** @import {Cell, Scene, Words} from "./types.js" */

const DIM_INKS = 6;
const MOST_NAMES = 4;

/**
 * @param {Scene} scene
 * @param {Cell} cell
 * @param {Words} words
 * @returns {HTMLElement[]}
 */
export function describe(scene, cell, words) {
  const value = cell.value ?? cell.text;
  const where = cell.place
    ? fill(words.livesIn, { slot: cell.place[1], storage: scene.storages[cell.place[0]] })
    : "";
  if (cell.grid === undefined && cell.formula) {
    return [element("code", "", `${cell.formula} = ${value}`)];
  }
  if (cell.grid === undefined) {
    const readers = scene.cells.filter((c) => c.grid !== undefined && placeOf(c) === placeOf(cell));
    const use = readers.length ? fill(words.readBy, { cells: list(scene, readers) }) : words.unread;
    return [element("code", "", value), ...(where ? [note(where), note(use)] : [])];
  }
  const [name, strides, offset] = scene.grids[cell.grid];
  const index = cell.index ?? [];
  const subscript = index.flatMap((i, dim) => [dim ? ", " : "[", inked(i, dim)]);
  const made = cell.formula ? ` = ${cell.formula} = ${value}` : ` = ${value}`;
  const slot = index.reduce((sum, i, dim) => sum + i * strides[dim], offset);
  const terms = index.flatMap((i, dim) => [" + ", inked(`${i}×${strides[dim]}`, dim)]);
  const sources = (cell.sources ?? [])
    .map((source) => scene.cells[source])
    .filter((source) => source.place && placeOf(source) !== placeOf(cell));
  return [
    element("code", "", element("b", "", name), ...subscript, index.length ? "]" : "", made),
    ...(sources.length && !cell.formula
      ? [note(fill(words.madeFrom, { cells: list(scene, sources) }))]
      : []),
    note(where, ": ", element("code", "tt-address", String(offset), ...terms, ` = ${slot}`)),
  ];
}

/** @param {...(Node | string)} children */
function note(...children) {
  return element("span", "tt-note", ...children);
}

/**
 * @param {string | number} text
 * @param {number} dim
 */
function inked(text, dim) {
  const node = element("b", "", String(text));
  node.style.color = `var(--tt-dim${dim % DIM_INKS})`;
  return node;
}

/**
 * @param {Scene} scene
 * @param {Cell[]} cells
 */
function list(scene, cells) {
  const names = [...new Set(cells.map((cell) => nameOf(scene, cell)))];
  return names.slice(0, MOST_NAMES).join(", ") + (names.length > MOST_NAMES ? ", …" : "");
}
