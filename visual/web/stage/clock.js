// Which step is showing, how far into its motion, and whether time is running.

/** @import {Frame, Scene} from "./types.js" */

// After a stall, motion goes on from where it was, and does not jump.
const LONGEST_TICK = 0.1;
const PAUSE_SECONDS = 1.1;
const LETTERS_A_SECOND = 60;

export class Clock {
  step = 0;
  time = Infinity;
  speed = 1;
  running = false;
  /** @type {(step: number) => boolean} Whether stepping and playing pass this step by. */
  skips = () => false;
  /** Whether the end of a step leads on to the next. */
  #playing = false;
  /** Time stands still while the stage is off screen or a cell is being looked at. */
  #held = new Set(["off screen"]);
  #request = 0;
  #announced = -1;

  /**
   * @param {Frame[]} frames
   * @param {boolean} loop
   * @param {() => void} changed
   * @param {(frame: Frame) => Scene | null | undefined} sceneOf What a step is shown with.
   */
  constructor(frames, loop, changed, sceneOf) {
    this.sceneOf = sceneOf;
    this.frames = frames;
    this.loop = loop;
    this.changed = changed;
    this.calm = matchMedia("(prefers-reduced-motion: reduce)");
  }

  get duration() {
    return this.sceneOf(this.frames[this.step])?.duration ?? 0;
  }

  get atRest() {
    return this.time >= this.duration;
  }

  get finished() {
    return this.atRest && this.step === this.frames.length - 1;
  }

  /** In steps, from 0 to their number. */
  get position() {
    return this.step + (this.atRest ? 1 : this.time / this.duration);
  }

  /**
   * Show a step at rest.
   * @param {number} step
   */
  rest(step) {
    this.step = Math.min(Math.max(step, 0), this.frames.length - 1);
    this.time = Infinity;
    this.#run(false);
  }

  /**
   * Play one step's motion, or all from there on.
   * @param {number} step
   * @param {boolean} onwards
   */
  start(step, onwards = false) {
    this.#enter(Math.min(Math.max(step, 0), this.frames.length - 1));
    this.#playing = onwards;
    this.#run(true);
  }

  /** @param {1 | -1} way */
  move(way) {
    if (way > 0 && this.step < this.frames.length - 1) this.start(this.#beside(1));
    else this.rest(this.#beside(way));
  }

  /** @param {number} position */
  seek(position) {
    this.step = Math.max(Math.ceil(position) - 1, 0);
    this.time = this.duration ? (position - this.step) * this.duration : Infinity;
    this.#run(false);
  }

  toggle() {
    if (this.running) this.#run(false);
    else if (this.atRest) this.start(this.finished ? 0 : this.#beside(1), true);
    else {
      this.#playing = true;
      this.#run(true);
    }
  }

  /**
   * @param {string} reason
   * @param {boolean} held
   */
  hold(reason, held) {
    if (held === this.#held.has(reason)) return;
    if (held) this.#held.add(reason);
    else this.#held.delete(reason);
    this.#run(this.running);
  }

  stop() {
    cancelAnimationFrame(this.#request);
  }

  /** @param {1 | -1} way */
  #beside(way) {
    let step = this.step + way;
    while (step < this.frames.length - 1 && this.skips(step)) step += way;
    return step;
  }

  /** @param {number} step */
  #enter(step) {
    this.step = step;
    this.time = this.calm.matches ? this.duration : 0;
  }

  /** @param {boolean} running */
  #run(running) {
    this.stop();
    this.running = running;
    const [before, step] = [performance.now(), this.#announced];
    this.#announced = this.step;
    this.changed();
    if (!running || this.#held.has("off screen")) return;
    // The time that it takes to draw a new step is no part of its motion.
    const since = step === this.step ? before : performance.now();
    this.#request = requestAnimationFrame(() => {
      const seconds = Math.min((performance.now() - since) / 1000, LONGEST_TICK);
      this.#run(this.#advance(seconds));
    });
  }

  /**
   * @param {number} seconds
   * @returns {boolean} Whether there is more to play.
   */
  #advance(seconds) {
    const frame = this.frames[this.step];
    const { caption, fold } = frame;
    if (!this.sceneOf(frame) || (this.atRest && this.#held.size)) return true;
    this.time += seconds * this.speed;
    if (!this.atRest) return true;
    if (!this.#playing || (this.finished && !this.loop)) return false;
    const reading = Math.max(
      (caption + (fold ?? "")).length / LETTERS_A_SECOND,
      this.calm.matches ? 2 : 0,
    );
    if (this.time > this.duration + PAUSE_SECONDS + reading) {
      this.#enter(this.#beside(1) % this.frames.length);
    }
    return true;
  }
}
