// A way through a model's steps, by the rows of its shape table: over a layer, or into it.

/** @import {ShapeTable} from "./types.js" */

/** @typedef {{step: number, row: number | null}} Stop A step, and the row to mark at it. */

export class Tour {
  /** @param {ShapeTable} table */
  constructor({ rows, rowOfStep }) {
    this.rows = rows;
    this.rowOfStep = rowOfStep;
    /** The rows whose parts are hidden. */
    this.closed = new Set([...rows.keys()].filter((row) => rows[row].echo));
  }

  /** @param {number} row */
  hasParts(row) {
    return this.rows[row + 1]?.parent === row;
  }

  /**
   * A row and those around it, outermost first.
   * @param {number | null} row
   * @returns {number[]}
   */
  path(row) {
    return row === null ? [] : [...this.path(this.rows[row].parent), row];
  }

  /**
   * The row on screen that stands for this one.
   * @param {number | null} row
   */
  shown(row) {
    return this.path(row).find((each) => this.closed.has(each)) ?? row;
  }

  /**
   * Playing stops once in a closed layer: at its last step, which gives its result.
   * @param {number} step
   */
  skips(step) {
    const row = this.shown(this.rowOfStep[step] ?? null);
    return row !== null && this.closed.has(row) && this.#isIn(step + 1, row);
  }

  /**
   * Where a click on a row leads. Of a loop's turns, it takes the nearest.
   * @param {number} row
   * @param {number} from
   * @returns {Stop}
   */
  visit(row, from) {
    const [first, last] = this.#call(row, from);
    return { step: this.closed.has(row) ? last : first, row };
  }

  /**
   * The end of whatever comes next at this row's level.
   * @param {Stop} from
   * @returns {Stop}
   */
  over({ step, row }) {
    const inside = row !== null && this.hasParts(row);
    const next = (inside ? this.#call(row, step)[1] : step) + 1;
    if (next >= this.rowOfStep.length) return { step: next - 1, row };
    const around = this.path(row).slice(0, -1);
    const target = this.path(this.rowOfStep[next]).find((each) => !around.includes(each));
    if (target === undefined) return { step: next, row: null };
    return { step: this.hasParts(target) ? this.#call(target, next)[1] : next, row: target };
  }

  /**
   * The first part of this row if it has parts, or else the very next step. It opens what it must.
   * @param {Stop} from
   * @returns {Stop}
   */
  into({ step, row }) {
    if (row !== null && this.hasParts(row)) {
      this.closed.delete(row);
      return this.visit(row + 1, this.#call(row, step)[0]);
    }
    const next = Math.min(step + 1, this.rowOfStep.length - 1);
    for (const each of this.path(this.rowOfStep[next]).slice(0, -1)) this.closed.delete(each);
    return { step: next, row: this.rowOfStep[next] };
  }

  /**
   * @param {number} step
   * @param {number} row
   */
  #isIn(step, row) {
    return this.path(this.rowOfStep[step] ?? null).includes(row);
  }

  /**
   * The first and last steps of the row's call that is nearest to a step.
   * @param {number} row
   * @param {number} near
   */
  #call(row, near) {
    const steps = [...this.rowOfStep.keys()].filter((step) => this.#isIn(step, row));
    // The parts of a built-in layer have that layer's one step.
    if (!steps.length) steps.push(Math.min(this.rows[row].start, this.rowOfStep.length - 1));
    let first = steps.reduce((a, b) => (Math.abs(b - near) < Math.abs(a - near) ? b : a));
    let last = first;
    while (this.#isIn(first - 1, row)) first -= 1;
    while (this.#isIn(last + 1, row)) last += 1;
    return [first, last];
  }
}
