// Scroll one pane, and never the page as `scrollIntoView` does.

import { CHANGE_SECONDS } from "./motion.js";

/** @import {Fit} from "./fit.js" */
/** @import {Scene, Stretch} from "./types.js" */

/** @typedef {[top: number, bottom: number]} Band In pixels, from the top of what is scrolled. */
/** @typedef {{when: Stretch, y: number}} Move */

// In cells: a tensor's heading and indices stand above it, and a slot's number below.
const ABOVE = 3;
const BELOW = 1.1;
// The scrolling sets off this many seconds before the motion that it is to show.
const LEAD = 0.2;

/**
 * The nearest position at which a pane shows a band, or the start of one that is too tall for it.
 * @param {Band} band
 * @param {number} position
 * @param {number} height The pane's.
 */
function nearest([top, bottom], position, height) {
  return Math.max(0, Math.min(top, Math.max(position, bottom - height)));
}

/**
 * @param {HTMLElement} pane
 * @param {Band} band
 */
export function reveal(pane, band) {
  pane.scrollTop = nearest(band, pane.scrollTop, pane.clientHeight);
}

/** Keeps the moving part of a tall picture in view, until the reader scrolls it themselves. */
export class Camera {
  /** @type {Move[][]} What travels, and then what changes where it stands: each by its start. */
  #moves = [];
  #unit = 0;
  #height = 0;
  #aim = 0;

  /** @param {HTMLElement} room */
  constructor(room) {
    this.room = room;
    for (const name of ["wheel", "touchmove", "pointerdown"]) {
      room.addEventListener(name, () => this.release(), { passive: true });
    }
  }

  release() {
    this.#moves = [];
  }

  /**
   * Start on a picture that is taller than the room. At rest, it shows what the step made.
   * @param {Scene} scene
   * @param {Fit} fit
   * @param {boolean} atRest
   */
  watch(scene, fit, atRest) {
    /** @type {(cell: number, when: Stretch) => Move} */
    const move = (cell, when) => ({ when, y: fit.spot(scene.cells[cell].at).y });
    const entries = scene.cells.flatMap(({ enter }, cell) => (enter ? move(cell, enter) : []));
    const changes = scene.cells.flatMap(({ earlier, glows = [] }, cell) => [
      ...(earlier ? [move(cell, [earlier[0], earlier[0] + CHANGE_SECONDS])] : []),
      ...glows.map((glow) => move(cell, glow)),
    ]);
    const flights = scene.flights.map(([, target, start, end]) => move(target, [start, end]));
    const lines = scene.lines.flatMap(({ enter, end }) =>
      enter ? { when: enter, y: fit.spot(end).y } : [],
    );
    const ribbons = (scene.ribbons ?? []).flatMap(({ enter, end, faint }) =>
      enter && !faint ? { when: enter, y: fit.spot(end).y } : [],
    );
    this.#moves = [[...entries, ...flights, ...lines, ...ribbons], changes];
    for (const moves of this.#moves) moves.sort((a, b) => a.when[0] - b.when[0]);
    this.#unit = fit.unit;
    this.#height = this.room.clientHeight;
    const result = scene.cells.filter((cell) => cell.enter && cell.grid !== undefined);
    const bars = (scene.bars ?? []).filter(({ enter, look }) => enter || look === "clash");
    const shown = atRest ? [...result, ...bars.slice(0, 1)].map(({ at }) => fit.spot(at).y) : [];
    this.#aim = shown.length ? nearest(this.#around(shown), 0, this.#height) : 0;
    this.room.scrollTop = this.#aim;
  }

  /**
   * @param {number} time
   * @param {boolean} smoothly
   */
  follow(time, smoothly) {
    /** @type {(moves: Move[], lead: number) => Move[]} */
    const underWay = (moves, lead) =>
      moves.filter(({ when }) => when[0] - lead <= time && time < when[1]);
    const kinds = this.#moves.flatMap((moves) => [underWay(moves, 0), underWay(moves, LEAD)]);
    const moving = kinds.find((moves) => moves.length);
    if (!moving) return;
    const ys = moving.map(({ y }) => y);
    const whole = this.#around(ys);
    // If not all of it fits, the part that set off last is the news.
    const band = whole[1] - whole[0] <= this.#height ? whole : this.#around(ys.slice(-1));
    const aim = nearest(band, this.#aim, this.#height);
    if (aim === this.#aim) return;
    this.#aim = aim;
    this.room.scrollTo({ top: aim, behavior: smoothly ? "smooth" : "instant" });
  }

  /**
   * @param {number[]} ys
   * @returns {Band}
   */
  #around(ys) {
    const above = Math.min(ABOVE * this.#unit, this.#height / 2);
    return [Math.min(...ys) - above, Math.max(...ys) + BELOW * this.#unit];
  }
}
