// Saves an editor's text as it changes, in order, and tries again until the save has worked.

/** @import {Host, StoredDraft} from "./types.js" */

const SAVE_AFTER_MS = 400;
const RETRY_MS = 5000;
const MOST_BYTES = 200_000;

/**
 * By place. An editor that closes with unsaved text leaves it here, for the next one at its place.
 * @type {Map<string, Draft>}
 */
const unsaved = new Map();

addEventListener("pagehide", () => unsaved.forEach((draft) => draft.save({ atOnce: true })));
addEventListener("beforeunload", (event) => {
  if ([...unsaved.values()].some((draft) => draft.problem)) event.preventDefault();
});

export class Draft {
  /** Why the text is not saved. */
  problem = "";
  onProblem = () => {};
  /** @type {string[]} Texts that were replaced, which the next save takes to the history. */
  #replaced = [];
  #timer = 0;
  /** @type {Promise<unknown>} */
  #saving = Promise.resolve();

  /**
   * @param {Host} host
   * @param {StoredDraft} stored
   */
  static open(host, stored) {
    return Object.assign(unsaved.get(stored.place) ?? new Draft(host, stored), { host });
  }

  /**
   * @param {Host} host
   * @param {StoredDraft} stored
   */
  constructor(host, { place, text, revision }) {
    this.host = host;
    this.place = place;
    this.text = this.saved = text;
    this.revision = revision;
  }

  get fits() {
    return fits(this.text);
  }

  /**
   * @param {string} text
   * @param {boolean} replaces Whether the old text is worth keeping in the history.
   */
  change(text, replaces) {
    if (replaces && this.fits) this.#replaced.push(this.text);
    this.text = text;
    unsaved.set(this.place, this);
    this.#saveAfter(replaces ? 0 : SAVE_AFTER_MS);
  }

  /** @param {{atOnce?: boolean}} [options] A page that is closing cannot wait for its turn. */
  save({ atOnce = false } = {}) {
    clearTimeout(this.#timer);
    return (this.#saving = atOnce ? this.#send() : this.#saving.then(() => this.#send()));
  }

  /** @returns {Promise<string | null>} What another tab has saved, if this one has no news. */
  async newerText() {
    const known = this.revision;
    if (unsaved.has(this.place)) return null;
    const reply = await this.host.ask({ action: "draft", place: this.place }).catch(() => null);
    const isNewer = reply?.draft && reply.draft.revision !== known && known === this.revision;
    if (!isNewer || unsaved.has(this.place)) return null;
    this.saved = reply.draft.text;
    this.revision = reply.draft.revision;
    return this.saved;
  }

  /** @param {number} milliseconds */
  #saveAfter(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.save(), milliseconds);
  }

  async #send() {
    const { host, place, text, revision } = this;
    // One at a time, so that a request stays small however many are waiting.
    const replaced = this.#replaced.slice(0, 1);
    this.problem = fits(text) ? "" : host.words.tooLong;
    if (!this.problem && (text !== this.saved || replaced.length)) {
      const request = { action: "save", place, text, revision, replaced };
      const reply = await host.ask(request).catch(() => null);
      if (reply?.revision) {
        this.saved = text;
        this.revision = reply.revision;
        this.#replaced.splice(0, replaced.length);
        if (this.#replaced.length) this.#saveAfter(0);
      } else {
        this.problem = `${host.words.unsaved} ${reply?.reason ?? host.words.unreachable}`;
        this.#saveAfter(RETRY_MS);
      }
    }
    if (this.text === this.saved && !this.#replaced.length) unsaved.delete(place);
    this.onProblem();
  }
}

/** @param {string} text */
function fits(text) {
  return text.length * 3 <= MOST_BYTES || new Blob([text]).size <= MOST_BYTES;
}
