// Sends one card's requests: it shows that one is running, offers Stop, and shows a refusal.

import { button, element, fill } from "../stage/dom.js";
import { slot, word } from "./parts.js";

/** @import {Host, Request} from "./types.js" */

/** A quicker reply needs no sign that it is on its way. */
const QUIET_MS = 200;

export class Asker {
  /** Notices that come with a reply, or in its place. */
  messages = slot("page-stack");
  /** "Running", with Stop. */
  status = element("span", "page-running");
  /** @type {AbortController | null} */
  #current = null;

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
    this.status.role = "status";
  }

  get busy() {
    return this.#current !== null;
  }

  /**
   * A request takes the place of one that is still running.
   * @param {Request} request
   * @param {string} [doing] The word for it.
   * @returns {Promise<any>} The reply; null if it was refused, stopped or overtaken.
   */
  async ask(request, doing = "running") {
    this.stop();
    const mine = (this.#current = new AbortController());
    /** @param {Node | string} text */
    const show = (text) => {
      const stop = button("page-stop", () => this.#stopByHand(), word(this.host, "stop"));
      this.status.replaceChildren(element("i", "page-spinner"), text, stop);
    };
    const timer = setTimeout(() => show(word(this.host, doing)), QUIET_MS);
    /** @param {number} place */
    const onWait = (place) => {
      clearTimeout(timer);
      show(place ? fill(this.host.words.queued, { place }) : word(this.host, doing));
    };
    mine.signal.onabort = () => clearTimeout(timer);
    const reply = await this.host.ask(request, { signal: mine.signal, onWait }).catch(() => null);
    if (mine.signal.aborted) return null;
    clearTimeout(timer);
    this.#current = null;
    this.status.replaceChildren();
    if (!reply) this.say("page-wrong", "unreachable");
    else this.messages.innerHTML = reply.refused ?? reply.messages ?? "";
    return reply && !reply.refused ? reply : null;
  }

  stop() {
    this.#current?.abort();
    this.#current = null;
    this.status.replaceChildren();
  }

  /**
   * @param {string} mood
   * @param {string} key
   */
  say(mood, key) {
    const notice = element("div", `page-notice ${mood}`, word(this.host, key));
    notice.role = "status";
    this.messages.replaceChildren(notice);
  }

  #stopByHand() {
    this.stop();
    this.say("page-plain", "stopped");
  }
}
