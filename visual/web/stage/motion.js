// Where everything in a scene is at a given time.

/** @import {Cell, Line, Scene, Spot, Stretch} from "./types.js" */
/** @import {Fit} from "./fit.js" */

export const CHANGE_SECONDS = 0.3;

/** @typedef {{x: number, y: number, scale: number, opacity: number}} Pose */

/**
 * A square on screen: a cell, a cell's earlier self, or a passing copy of one.
 * @typedef {object} Sprite
 * @property {Cell} cell How it looks.
 * @property {number | null} number Its place in `Scene.cells`, if it is the cell itself.
 * @property {Spot} home
 * @property {boolean} travels
 * @property {(time: number) => Pose} pose
 */

/**
 * How far through `stretch` the clock is, from 0 to 1.
 * @param {Stretch | undefined} stretch
 * @param {number} time
 */
export function progress(stretch, time) {
  if (!stretch || time >= stretch[1]) return 1;
  return Math.max(0, (time - stretch[0]) / (stretch[1] - stretch[0]));
}

/** @param {number} part */
export function ease(part) {
  return part < 0.5 ? 4 * part ** 3 : 1 - (2 - 2 * part) ** 3 / 2;
}

/**
 * A path that bows upwards, so that cells on one row pass over their neighbours.
 * @param {Spot} from
 * @param {Spot} to
 * @param {number} part
 * @param {number} unit
 * @returns {Spot}
 */
function glide(from, to, part, unit) {
  if (part === 1) return to;
  const along = ease(part);
  const bow = Math.min(Math.abs(to.x - from.x) * 0.14, unit * 0.9) * Math.sin(Math.PI * along);
  return { x: from.x + (to.x - from.x) * along, y: from.y + (to.y - from.y) * along - bow };
}

/**
 * The opposite corners of a frame, which glides to each of its stops in turn.
 * @param {Line} line
 * @param {Fit} fit
 * @param {number} time
 * @returns {Spot[]}
 */
export function frameAt({ start, end, stops = [] }, fit, time) {
  const last = stops.findLastIndex(([setOff]) => setOff <= time);
  if (last < 0) return [start, end].map(fit.spot);
  const [setOff, ...target] = stops[last];
  const [, ...origin] = stops[last - 1] ?? [0, start, end];
  const arrival = Math.min(setOff + CHANGE_SECONDS, stops[last + 1]?.[0] ?? Infinity);
  const along = ease(progress([setOff, arrival], time));
  return target.map((corner, n) => {
    const [from, to] = [fit.spot(origin[n]), fit.spot(corner)];
    return { x: from.x + (to.x - from.x) * along, y: from.y + (to.y - from.y) * along };
  });
}

/**
 * @param {Scene} scene
 * @param {Fit} fit
 * @returns {Sprite[]}
 */
export function spritesOf(scene, fit) {
  const homes = scene.cells.map((cell) => fit.spot(cell.at));
  const cells = scene.cells.flatMap((cell, number) => {
    const from = cell.origin === undefined ? null : homes[cell.origin];
    return cellSprites(cell, number, homes[number], from, fit.unit);
  });
  const flights = scene.flights.map(([origin, target, start, end]) => ({
    cell: { ...scene.cells[origin], look: undefined, glows: undefined },
    number: null,
    home: homes[target],
    travels: true,
    /** @param {number} time */
    pose(time) {
      const part = progress([start, end], time);
      const spot = glide(homes[origin], homes[target], part, fit.unit);
      return { ...spot, scale: 1 - 0.15 * part, opacity: Math.min(0.95, 8 * part, 6 - 6 * part) };
    },
  }));
  return [...cells, ...flights];
}

/**
 * @param {Cell} cell
 * @param {number} number
 * @param {Spot} home
 * @param {Spot | null} from
 * @param {number} unit
 * @returns {Sprite[]}
 */
function cellSprites(cell, number, home, from, unit) {
  /** @param {number} time */
  const entering = (time) => {
    const part = progress(cell.enter, time);
    if (from)
      return { ...glide(from, home, part, unit), scale: 1, opacity: Math.min(1, 12 * part) };
    return { ...home, scale: 1 - 0.5 * (1 - part) ** 2, opacity: Math.min(1, 2 * part) };
  };
  const itself = { cell, number, home, travels: from !== null, pose: entering };
  if (!cell.earlier) return [itself];
  const [until, text, tone, look] = cell.earlier;
  /**
   * @param {(changed: number) => number} share
   * @returns {Sprite["pose"]}
   */
  const crossing = (share) => (time) => {
    const pose = entering(time);
    const changed = progress([until, until + CHANGE_SECONDS], time);
    return { ...pose, opacity: pose.opacity * share(changed) };
  };
  const before = { ...cell, text, tone, look };
  return [
    { ...itself, cell: before, number: null, pose: crossing((changed) => 1 - changed) },
    { ...itself, pose: crossing((changed) => changed) },
  ];
}
