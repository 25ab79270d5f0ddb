// For a projector: a picture's small labels grow into the empty room around them.

/** @import {Spot} from "./types.js" */

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/** In rem, which is 30 px on a slide at 1080p. */
const LEGIBLE = 0.8;
const STEP = 1.04;
// In font sizes: half the height of a line's ink, its middle's height above the baseline, and the
// space to keep at each end.
const HALF_INK = 0.48;
const MIDDLE = 0.29;
const GAP = 0.15;

/**
 * @param {Element} plot
 * @param {(Spot & {reach: Spot})[]} spots Cells or bars. A label stays in one, or out of it.
 * @param {{width: number, height: number}} size The picture's.
 */
export function enlargeLabels(plot, spots, { width, height }) {
  const legible = LEGIBLE * parseFloat(getComputedStyle(document.documentElement).fontSize);
  const labels = [...plot.querySelectorAll(".tt-labels text")].map((node) => new Label(node));
  const marks = spots.map(({ x, y, reach }) => around(x, y, reach.x * 0.96, reach.y * 0.92));
  const whole = { left: 0, top: -2, right: width, bottom: height + 2 };

  /** Labels of one size in one row, such as slot numbers, stay alike. @type {Map<string, Label[]>} */
  const rows = new Map();
  for (const label of labels.filter(({ size }) => size < legible)) {
    const key = `${label.size} ${label.isCentred ? label.middle : labels.indexOf(label)}`;
    rows.set(key, [...(rows.get(key) ?? []), label]);
  }
  /** @param {Label} label It may go on touching a label that it replaces. */
  const fits = ({ box, first }) =>
    holds(whole, box) &&
    marks.every((mark) => (meet(mark, first) ? holds(mark, box) : !meet(mark, box))) &&
    labels.every((other) => meet(other.first, first) || !meet(other.box, box));

  for (let growing = [...rows.values()]; growing.length;) {
    growing = growing.filter((row) => {
      const before = row[0].size;
      for (const label of row) label.size = Math.min(before * STEP, legible);
      if (row.every(fits)) return row[0].size < legible;
      for (const label of row) label.size = before;
      return false;
    });
  }
  for (const label of [...rows.values()].flat()) label.draw();
}

class Label {
  /** @param {Element} node */
  constructor(node) {
    this.node = /** @type {SVGTextElement} */ (node);
    this.size = Number(node.getAttribute("font-size"));
    this.x = Number(node.getAttribute("x"));
    this.middle = Number(node.getAttribute("y")) - MIDDLE * this.size;
    this.isCentred = node.hasAttribute("text-anchor");
    this.ems = this.node.getComputedTextLength() / this.size;
    this.first = this.#boxWith(0);
  }

  get box() {
    return this.#boxWith(GAP);
  }

  draw() {
    this.node.setAttribute("font-size", this.size.toFixed(2));
    this.node.setAttribute("y", (this.middle + MIDDLE * this.size).toFixed(2));
  }

  /** @param {number} gap */
  #boxWith(gap) {
    const { x, size, ems, isCentred } = this;
    const half = (ems * size) / 2;
    const box = around(isCentred ? x : x + half, this.middle, half, HALF_INK * size);
    return { ...box, left: box.left - (isCentred ? gap * size : 0), right: box.right + gap * size };
  }
}

/** @type {(x: number, y: number, across: number, down: number) => Box} */
const around = (x, y, across, down) => ({
  left: x - across,
  top: y - down,
  right: x + across,
  bottom: y + down,
});

/** @type {(a: Box, b: Box) => boolean} */
const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** @type {(outer: Box, inner: Box) => boolean} */
const holds = (outer, { left, top, right, bottom }) =>
  outer.left <= left && right <= outer.right && outer.top <= top && bottom <= outer.bottom;
