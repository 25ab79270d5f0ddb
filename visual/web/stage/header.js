// The line above the picture: the badge, the caption and the kinds of view on offer.

import { button, element, withCode } from "./dom.js";
import { solidGrids } from "./solid.js";

/** @import {Frame, Words} from "./types.js" */

/** Of a program's captions, this many of the longest are tried for height. */
const MOST_TRIED = 6;

export class Header {
  #badge = element("span", "tt-badge");
  #caption = element("p", "tt-caption");
  #views = element("div", "tt-views");
  node = element("div", "tt-header", this.#badge, this.#caption, this.#views);

  /**
   * @param {Words} words
   * @param {(view: string) => void} choose
   */
  constructor(words, choose) {
    this.words = words;
    this.choose = choose;
    this.#views.setAttribute("role", "group");
    this.#views.setAttribute("aria-label", words.views);
  }

  /**
   * @param {Frame} frame
   * @param {boolean} aloud Whether a screen reader should say it.
   */
  announce(frame, aloud) {
    this.#badge.textContent = frame.badge;
    this.#badge.dataset.effect = frame.effect;
    this.#caption.setAttribute("aria-live", aloud ? "polite" : "off");
    this.#caption.replaceChildren(...withCode(frame.caption));
    if (frame.fold) this.#caption.prepend(element("span", "tt-fold", frame.fold), " ");
  }

  /**
   * Offer the kinds of view that a step has.
   * @param {Frame} frame
   * @param {string} wanted
   * @returns {string} The one to show.
   */
  offerViews({ scene, images, axes, large }, wanted) {
    const views = ["grid"];
    if (scene && solidGrids(scene).length) views.push("solid");
    if (images?.length) views.push("image");
    if (axes !== undefined) views.push("axes");
    const shown = views.includes(wanted) ? wanted : large && axes ? "axes" : "grid";
    const hadFocus = this.#views.contains(document.activeElement);
    const buttons = views.map((view) => {
      const node = button(`tt-view-${view}`, () => this.choose(view), this.words[view]);
      node.setAttribute("aria-pressed", String(view === shown));
      return node;
    });
    this.#views.replaceChildren(...(views.length > 1 ? buttons : []));
    if (hadFocus) buttons[views.indexOf(shown)].focus();
    return shown;
  }

  /** Choose the next kind of view that is on offer. */
  nextView() {
    const buttons = [...this.#views.querySelectorAll("button")];
    const shown = buttons.findIndex((node) => node.getAttribute("aria-pressed") === "true");
    buttons[(shown + 1) % buttons.length]?.click();
  }

  /**
   * The height that the tallest of these steps' headers would have here.
   * @param {Frame[]} frames
   */
  tallest(frames) {
    /** @param {Frame} frame */
    const length = ({ caption, fold }) => caption.length + (fold?.length ?? 0);
    const longest = frames.toSorted((a, b) => length(b) - length(a));
    const trials = longest.slice(0, MOST_TRIED).map((frame) => {
      const trial = new Header(this.words, () => {});
      trial.announce(frame, false);
      trial.offerViews(frame, "grid");
      trial.node.classList.add("tt-trial");
      return trial.node;
    });
    this.node.after(...trials);
    const height = Math.max(...trials.map((node) => node.offsetHeight));
    for (const node of trials) node.remove();
    return height + 1;
  }
}
