// Where the talk is: a slide, a beat of it, and perhaps a "what if?" in the slide's place.

import { element } from "../stage/dom.js";
import { recall, remember } from "./memory.js";
import { beatsOf, viewOf } from "./views.js";

/** @import {Plotly, Words} from "../stage/types.js" */
/** @import {Deck, Place, View} from "./types.js" */

const DETOUR = `detour ${location.search || location.pathname}`;

export class Show {
  number = 0;
  beat = 0;
  /** @type {View | null} */
  view = null;
  node = element("main", "talk-slide");
  /** @type {{deck: Deck, from: number} | null} A deck of one slide, and the beat to go back to. */
  detour = null;
  /** @type {unknown} The slide that `view` shows. */
  #viewed = null;

  /**
   * @param {Deck} deck
   * @param {Plotly} plotly
   * @param {Words} words
   * @param {() => void} moved
   */
  constructor(deck, plotly, words, moved) {
    this.deck = deck;
    this.moved = moved;
    this.setting = { plotly, words, onBeat: (/** @type {number} */ beat) => this.#enter(beat) };
  }

  get slide() {
    return this.detour?.deck.slides[0] ?? this.deck.slides[this.number];
  }

  /** @returns {Place} */
  get place() {
    const { detour, deck, number, beat } = this;
    return { deck: (detour?.deck ?? deck).id, slide: detour ? 0 : number, beat };
  }

  /** Go to the place that the address names, as `#slide.beat`, both counted from 1. */
  resume() {
    const [, slide, beat, detoured] = /^#(\d+)(?:\.(\d+))?(-what-if)?$/.exec(location.hash) ?? [];
    this.number = Math.min(Math.max(Number(slide ?? 1), 1), this.deck.slides.length) - 1;
    const kept = recall("sessionStorage", DETOUR);
    this.detour = detoured && kept?.number === this.number ? kept : null;
    const { first, last } = beatsOf(this.slide);
    const isKnown = beat && Boolean(detoured) === Boolean(this.detour);
    this.#enter(isKnown ? Math.min(Math.max(Number(beat) - 1, 0), last) : first, !isKnown);
  }

  next() {
    if (this.beat < beatsOf(this.slide).last) this.#enter(this.beat + 1, true);
    else if (this.detour) this.leaveDetour();
    else this.turnTo(this.number + 1);
  }

  previous() {
    const first = this.detour ? 0 : beatsOf(this.slide).first;
    if (this.beat > first) this.#enter(this.beat - 1);
    else if (this.detour) this.leaveDetour();
    else if (this.number > 0) {
      this.number -= 1;
      this.#enter(beatsOf(this.slide).last);
    }
  }

  /** @param {number} number */
  turnTo(number) {
    if (!this.deck.slides[number]) return;
    this.detour = null;
    this.number = number;
    this.#enter(beatsOf(this.slide).first, true);
  }

  replay() {
    const steps = this.view?.player?.reel.frames.length;
    if (steps) this.#enter(Math.min(this.beat, steps - 1), true);
  }

  /** @param {Deck} deck The result of running changed code. */
  takeDetour(deck) {
    if (this.slide.kind === "unrun") this.deck = { ...deck, title: this.deck.title };
    else {
      this.detour = { deck, from: this.detour?.from ?? this.beat };
      remember("sessionStorage", DETOUR, { ...this.detour, number: this.number });
    }
    this.#enter(beatsOf(this.slide).first, true);
  }

  leaveDetour() {
    if (!this.detour) return;
    const { from } = this.detour;
    this.detour = null;
    this.#enter(Math.min(from, beatsOf(this.slide).last));
  }

  /**
   * @param {number} beat
   * @param {boolean} moving Whether to play the beat's motion.
   */
  #enter(beat, moving = false) {
    this.beat = beat;
    if (!this.view || this.#viewed !== this.slide) {
      this.view?.player?.close();
      this.#viewed = this.slide;
      this.view = viewOf(this.slide, this.setting);
      this.node.replaceChildren(this.view.node);
      this.view.layOut?.();
    }
    this.view.show(beat, moving);
    Object.assign(this.node.dataset, { slide: this.number, beat, kind: this.slide.kind });
    this.moved();
    const hash = `#${this.number + 1}.${beat + 1}${this.detour ? "-what-if" : ""}`;
    history.replaceState(null, "", hash);
  }
}
