// Myths and puzzles: one item at a time, over a row of numbers that shows how each one went.

import { button, element } from "../stage/dom.js";
import { Asker } from "./asker.js";
import { Attempt } from "./exercise.js";
import { slot, word } from "./parts.js";
import { lessonLink } from "./practice.js";
import { PredictionCard } from "./prediction.js";

/** @import {LessonLink} from "./practice.js" */
/** @import {Host} from "./types.js" */

/**
 * @typedef {object} Track
 * @property {string} id Of the item to show.
 * @property {string | null} next
 * @property {[id: string, outcome: string][]} items
 * @property {string} key A myth's.
 * @property {string} place A puzzle's, as are the two below.
 * @property {string} tally
 * @property {LessonLink | null} lesson
 */

/** @type {Record<string, string>} */
const MARKS = { right: " ✓", wrong: " ✕", shown: " ·", open: "" };

class TrackCard {
  item = slot("page-stack");
  pager = element("div", "page-pager");
  /** @type {{close: () => void} | null} */
  current = null;

  /**
   * @param {Host} host
   * @param {Track} track
   * @param {string} field The name of an item's id in the address. Its plural is the action.
   */
  constructor(host, track, field) {
    this.host = host;
    this.track = track;
    this.field = field;
    this.asker = new Asker(host);
    this.node = element("div", "page-stack", this.asker.messages, this.item, this.pager);
  }

  close() {
    this.asker.stop();
    this.current?.close();
  }

  /** Shows the item that `track` names. */
  async openItem() {}

  /** Shows what depends on how the items went. */
  drawProgress() {
    const { id: current, items } = this.track;
    const hadFocus = this.pager.contains(document.activeElement);
    const numbers = items.map(([id, outcome], place) => {
      const label = `${place + 1}${MARKS[outcome]}`;
      const node = button(`page-button page-${outcome}`, () => this.go(id), label);
      node.ariaCurrent = String(id === current);
      return node;
    });
    this.pager.replaceChildren(...numbers);
    if (hadFocus) numbers[items.findIndex(([id]) => id === current)].focus({ preventScroll: true });
    this.host.setQuery(String(new URLSearchParams({ [this.field]: current })));
  }

  /** @param {string} id */
  async update(id = this.track.id) {
    const track = await this.asker.ask({ action: `${this.field}s`, id });
    if (!track) return false;
    this.track = track;
    this.drawProgress();
    return true;
  }

  /** @param {string} id */
  async go(id) {
    if (await this.update(id)) await this.openItem();
  }

  /** @param {boolean} isDone */
  nextButton(isDone) {
    const { next } = this.track;
    const style = isDone ? "page-button page-primary" : "page-button";
    return next ? [button(style, () => this.go(next), word(this.host, "nextOne"))] : [];
  }

  get isDone() {
    return this.track.items.some(([id, outcome]) => id === this.track.id && outcome !== "open");
  }
}

export class MythsCard extends TrackCard {
  /** @type {PredictionCard | null} */
  current = null;

  /**
   * @param {Host} host
   * @param {Track} track
   */
  constructor(host, track) {
    super(host, track, "myth");
    this.pager.classList.add("page-measured");
    this.openItem();
  }

  reword() {
    return this.current?.reword();
  }

  async openItem() {
    const posed = await this.asker.ask({ action: "predict", key: this.track.key });
    if (!posed) return;
    this.current?.close();
    this.current = new PredictionCard(this.host, posed);
    this.current.onAnswered = () => this.update();
    this.item.replaceChildren(this.current.node);
    this.drawProgress();
  }

  drawProgress() {
    super.drawProgress();
    this.current?.card.onward.replaceChildren(...(this.isDone ? this.nextButton(true) : []));
  }
}

export class PuzzlesCard extends TrackCard {
  /** @type {Attempt | null} */
  current = null;
  #place = element("p", "page-eyebrow");
  #title = element("h2", "");
  #onward = element("div", "page-row page-apart");
  #tally = element("p", "page-prose page-small");

  /**
   * @param {Host} host
   * @param {Track} track
   */
  constructor(host, track) {
    super(host, track, "puzzle");
    this.item.after(this.#onward, this.#tally);
    this.openItem();
  }

  async reword() {
    const exercise = (await this.update()) && (await this.#exercise());
    if (exercise) await this.current?.reword(exercise);
  }

  async openItem() {
    const exercise = await this.#exercise();
    if (!exercise) return;
    this.current?.close();
    const attempt = new Attempt(this.host, exercise, exercise.task, () => this.update());
    const heading = element("div", "page-prose", this.#place, this.#title);
    const words = element("div", "page-stack", heading, ...attempt.work, ...attempt.helping);
    const pictures = element("div", "page-stack", ...attempt.pictures);
    this.current = attempt;
    this.item.replaceChildren(element("section", "page-puzzle", words, pictures));
    this.drawProgress();
  }

  drawProgress() {
    super.drawProgress();
    const { place, tally, lesson } = this.track;
    this.#place.textContent = place;
    this.#tally.textContent = tally;
    this.#onward.replaceChildren(...lessonLink(this.host, lesson), ...this.nextButton(this.isDone));
  }

  async #exercise() {
    const exercise = await this.asker.ask({ action: "exercise", id: this.track.id });
    if (exercise) this.#title.textContent = exercise.title;
    return exercise;
  }
}
