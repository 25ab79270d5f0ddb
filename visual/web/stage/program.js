// The pane beside the picture: the code, the names in scope, the output and the error.

import { button, element, fill } from "./dom.js";
import { reveal } from "./scrolling.js";

/** @import {Failure, Frame, Reel} from "./types.js" */

// In pixels: how much of the end of a name or of the output is kept in view, and the gap under it.
const LAST_LINE = 36;
const MARGIN = 6;

export class Program {
  /**
   * @param {Reel} reel
   * @param {(step: number) => void} visit
   * @param {boolean} [withOutput] Otherwise the page shows the output and the error.
   */
  constructor(reel, visit, withOutput = true) {
    this.reel = reel;
    this.printed = [...reel.output];
    this.step = -1;
    this.lines = reel.code.map((tokens, number) => {
      const text = element("code", "tt-text", ...tokenNodes(tokens, 0, 0));
      const line = element("div", "tt-line", element("span", "tt-number", `${number + 1}`), text);
      const steps = [...reel.frames.keys()].filter((n) => reel.frames[n].span[0] === number + 1);
      if (steps.length) {
        line.classList.add("tt-runs");
        line.addEventListener("click", () => visit(steps.find((n) => n > this.step) ?? steps[0]));
      }
      line.classList.toggle("tt-faulty", reel.error?.line === number + 1);
      return { line, text };
    });
    /** @type {number[]} */
    this.marked = [];
    this.code = scrolling(element("div", "tt-code", ...this.lines.map(({ line }) => line)));
    this.code.setAttribute("aria-label", reel.words.code);
    this.names = element("div", "tt-names");
    this.output = scrolling(element("pre", "tt-output", reel.output));
    this.output.setAttribute("aria-label", reel.words.output);
    this.failure = element("div", "tt-failure");
    this.visitEnd = () => visit(reel.frames.length - 1);
    this.results = scrolling(element("div", "tt-results", this.names));
    this.results.setAttribute("aria-label", reel.words.names);
    if (withOutput) this.results.prepend(this.failure);
    if (withOutput && reel.output) {
      this.results.append(element("div", "tt-printed", heading(reel.words.output), this.output));
    }
    this.#showFailure(reel.error, true);
  }

  /** @param {number} step */
  show(step) {
    const frame = this.reel.frames[step];
    const isLast = step === this.reel.frames.length - 1;
    this.step = step;
    this.#mark(frame);
    this.lines.forEach(({ line }, n) =>
      line.classList.toggle("tt-cause", frame.causes.includes(n + 1)),
    );
    this.#showNames(frame);
    const count = isLast ? this.printed.length : frame.printed;
    const earlier = element("span", "", this.printed.slice(0, count).join(""));
    const later = element("span", "tt-later", this.printed.slice(count).join(""));
    this.output.replaceChildren(earlier, later);
    const failure = frame.error ?? this.reel.error;
    const reached = isLast || frame.error !== null;
    this.#showFailure(failure, reached);

    const line = this.lines[frame.span[0] - 1]?.line;
    if (line) {
      const spare = Math.max(this.code.clientHeight - line.offsetHeight, 0);
      this.code.scrollTop = line.offsetTop - spare / 2;
    }
    const hasPrinted = count > (this.reel.frames[step - 1]?.printed ?? 0) && earlier.isConnected;
    const changed = [...this.names.querySelectorAll("li")].findLast((name) => name.className);
    this.results.scrollTop = 0;
    if (!(failure && reached)) this.#revealEndOf(hasPrinted ? earlier : changed);
  }

  /** Fill the results as the step with most to say does, until the next `show`. */
  showFullest() {
    const { frames, error } = this.reel;
    /** @param {Frame} frame */
    const bulk = ({ names }) =>
      names.reduce((sum, { name, shape, change }) => sum + (name + shape + change).length + 6, 0);
    const sizes = frames.map(bulk);
    this.#showNames(frames[sizes.indexOf(Math.max(...sizes))]);
    this.#showFailure(error ?? frames.find((frame) => frame.error)?.error ?? null, true);
  }

  /** The height at which the results would not scroll. */
  resultsHeight() {
    const last = /** @type {HTMLElement} */ (this.results.lastElementChild);
    const padding = parseFloat(getComputedStyle(this.results).paddingBottom) || 0;
    return last.offsetTop + last.offsetHeight + padding + 2;
  }

  /** @param {HTMLElement | undefined} part */
  #revealEndOf(part) {
    if (!part) return;
    const end = part.offsetTop + part.offsetHeight + MARGIN;
    reveal(this.results, [end - LAST_LINE, end]);
  }

  /** @param {Frame} frame */
  #mark({ span: [first, column, last, endColumn] }) {
    for (const number of this.marked) this.#setLine(number, 0, 0);
    this.marked = [...this.lines.keys()].slice(first - 1, last);
    for (const number of this.marked) {
      const from = number === first - 1 ? column : 0;
      this.#setLine(number, from, number === last - 1 ? endColumn : Infinity);
    }
  }

  /**
   * @param {number} number
   * @param {number} from
   * @param {number} to
   */
  #setLine(number, from, to) {
    const { line, text } = this.lines[number];
    line.classList.toggle("tt-running", to > from);
    text.replaceChildren(...tokenNodes(this.reel.code[number], from, to));
  }

  /** @param {Frame} frame */
  #showNames({ names, scope }) {
    const { words } = this.reel;
    const rows = names.map(({ name, shape, storage, change }) =>
      element(
        "li",
        change && `tt-${change}`,
        element("b", "", name),
        element("span", "tt-note", shape),
        element("span", "tt-letter", storage),
        change && element("i", "", words[change]),
      ),
    );
    const title = heading(scope ? fill(words.inside, { scope }) : words.names);
    this.names.replaceChildren(title, element("ul", "", ...rows));
  }

  /**
   * An error that is still to come is shown too, so that nobody waits to learn of it.
   * @param {Failure | null} failure
   * @param {boolean} reached
   */
  #showFailure(failure, reached) {
    this.failure.replaceChildren();
    if (!failure) return;
    const box = element("div", "tt-error", element("b", "", failure.type), `: ${failure.message}`);
    if (failure.line) {
      const line = fill(this.reel.words.line, { line: failure.line });
      box.prepend(reached ? element("span", "tt-at", line) : button("tt-at", this.visitEnd, line));
    }
    box.classList.toggle("tt-ahead", !reached);
    this.failure.append(box);
  }
}

/** @param {string} text */
function heading(text) {
  return element("div", "tt-heading", text);
}

/**
 * What scrolls must be reachable by keyboard.
 * @template {HTMLElement} Node
 * @param {Node} node
 */
function scrolling(node) {
  node.tabIndex = 0;
  node.setAttribute("role", "group");
  return node;
}

/**
 * A line's tokens, with the characters from `from` up to `to` marked.
 * @param {[text: string, kind: string][]} tokens
 * @param {number} from
 * @param {number} to
 */
function tokenNodes(tokens, from, to) {
  const parts = [element("span", ""), element("mark", ""), element("span", "")];
  let column = 0;
  for (const [text, kind] of tokens) {
    const characters = [...text];
    const cuts = [0, Math.max(from - column, 0), Math.max(to - column, 0), Infinity];
    parts.forEach((part, count) => {
      const piece = characters.slice(cuts[count], cuts[count + 1]).join("");
      if (piece) part.append(kind ? element("span", `tt-token-${kind}`, piece) : piece);
    });
    column += characters.length;
  }
  return parts.filter((part) => part.hasChildNodes());
}
