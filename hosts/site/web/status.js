// The small sign in a corner that says how far Python has loaded.

import { element, fill } from "../../../visual/web/stage/dom.js";

/** @typedef {{share: number | null, starting: boolean, failed: boolean}} State */

export class Status {
  #meter = element("i", "site-meter");
  #text = element("span", "");
  node = element("div", "site-status", this.#meter, this.#text);
  /** @type {State} */
  #state = { share: null, starting: false, failed: false };

  /** @param {Record<string, string>} words */
  constructor(words) {
    this.words = words;
    this.node.hidden = true;
  }

  /** @param {Partial<State>} change */
  show(change) {
    const { share, starting, failed } = Object.assign(this.#state, change);
    const { words } = this;
    const percent = Math.floor(100 * (share ?? 0));
    const doing = share === null ? words.starting : fill(words.downloading, { percent });
    this.#text.textContent = failed ? words.unreachable : doing;
    this.#meter.style.setProperty("--share", share === null ? null : `${percent}%`);
    this.#meter.hidden = failed;
    this.node.role = failed ? "alert" : null;
    this.node.hidden = !failed && !starting && share === null;
    document.documentElement.dataset.python = failed ? "failed" : starting ? "starting" : "ready";
  }
}
