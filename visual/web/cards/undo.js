// An editor's undo. The browser's own forgets everything once a script has set the text.

/** @typedef {{text: string, start: number, end: number}} Snapshot */

const MOST_STEPS = 200;
/** Typing with no longer a pause is undone as one. */
const PAUSE_MS = 700;

export class Undo {
  /** @type {Snapshot[]} */
  #past = [];
  /** @type {Snapshot[]} */
  #future = [];
  #typedAt = -Infinity;

  get canUndo() {
    return this.#past.length > 0;
  }

  /**
   * Call this before the text changes.
   * @param {Snapshot} now
   * @param {boolean} isTyping A letter or a backspace, and not a paste or a replacement.
   */
  record(now, isTyping) {
    const continues = isTyping && performance.now() - this.#typedAt < PAUSE_MS;
    this.#typedAt = isTyping ? performance.now() : -Infinity;
    this.#future = [];
    if (continues || this.#past.at(-1)?.text === now.text) return;
    if (this.#past.push(now) > MOST_STEPS) this.#past.shift();
  }

  /**
   * @param {Snapshot} now
   * @param {boolean} back Undo, or else redo.
   */
  move(now, back) {
    const [from, to] = back ? [this.#past, this.#future] : [this.#future, this.#past];
    this.#typedAt = -Infinity;
    while (from.at(-1)?.text === now.text) from.pop();
    if (from.length) to.push(now);
    return from.pop();
  }
}
