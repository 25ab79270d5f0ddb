// A real textarea over a coloured copy of its text, so that phones, screen readers and input methods
// all work. It indents, undoes, and marks the expression that is running.

import { element } from "../stage/dom.js";
import { coloured } from "./colours.js";
import { Undo } from "./undo.js";

/** @typedef {[line: number, column: number, endLine: number, endColumn: number]} Span */

const INDENT = "    ";
/** Safari ends a composition before the keydown of the Enter that ended it, and gives this code. */
const COMPOSING = 229;
/** For so long after the learner's last move in the text, a playing run does not scroll it. */
const HANDS_OFF_MS = 4000;

export class CodeArea {
  input = element("textarea", "page-editor-input");
  undo = new Undo();
  #colours = element("pre", "page-editor-colours");
  #marks = element("pre", "page-editor-marks");
  #numbers = element("pre", "page-editor-numbers");
  #tabLeaves = false;
  #touchedAt = -Infinity;

  /**
   * @param {string} text
   * @param {(replaces: boolean) => void} onChange
   * @param {() => void} onRun
   */
  constructor(text, onChange, onRun) {
    const { input } = this;
    this.onChange = onChange;
    this.onRun = onRun;
    const sheet = element("div", "page-editor-sheet", this.#marks, this.#colours, input);
    this.node = element("div", "page-editor-scroll", this.#numbers, sheet);
    for (const layer of [this.#marks, this.#colours, this.#numbers]) layer.ariaHidden = "true";
    for (const name of ["autocapitalize", "autocomplete", "autocorrect", "wrap"]) {
      input.setAttribute(name, "off");
    }
    input.spellcheck = false;
    input.value = text;
    input.addEventListener("beforeinput", (event) => this.#beforeInput(event));
    input.oninput = () => this.#changed(false);
    input.onkeydown = (event) => this.#key(event);
    // Someone who is only tabbing through the page must not be caught, or indent the code.
    input.onfocus = () => (this.#tabLeaves = true);
    input.onclick = () => (this.#tabLeaves = false);
    input.onpointerdown = () => (this.#touchedAt = performance.now());
    // The sheet grows to fit and its parent scrolls, which keeps the layers in line.
    input.onscroll = () => input.scrollTo(0, 0);
    this.#draw();
  }

  get text() {
    return this.input.value;
  }

  /** @param {string} text */
  replace(text) {
    if (text === this.text) return;
    this.undo.record(this.#snapshot(), false);
    this.input.value = text;
    this.#changed(true);
  }

  /** @param {boolean} back Undo, or else redo. */
  travel(back) {
    const earlier = this.undo.move(this.#snapshot(), back);
    if (!earlier) return;
    this.input.value = earlier.text;
    this.input.setSelectionRange(earlier.start, earlier.end);
    this.#changed(false);
  }

  /**
   * Mark the line of an error and the running expression, which is brought into view.
   * @param {number | null} errorLine
   * @param {Span} [span]
   */
  mark(errorLine, span) {
    const { text } = this;
    this.#marks.replaceChildren();
    if (errorLine) {
      const band = element("span", "page-editor-error");
      band.style.setProperty("--line", String(errorLine - 1));
      this.#marks.append(band);
    }
    if (span) {
      const [start, end] = [offsetOf(text, span[0], span[1]), offsetOf(text, span[2], span[3])];
      this.#marks.append(text.slice(0, start), element("mark", "", text.slice(start, end)));
    }
    // Measuring waits for the frame, so that it does not hold up the picture.
    if (this.#marks.firstChild) requestAnimationFrame(() => this.#reveal());
  }

  #reveal() {
    const marked = this.#marks.lastElementChild;
    const isHeld = performance.now() - this.#touchedAt < HANDS_OFF_MS;
    if (!marked || (isHeld && this.input.matches(":focus"))) return;
    const [mark, view] = [marked, this.node].map((node) => node.getBoundingClientRect());
    if (mark.top >= view.top && mark.bottom <= view.bottom) return;
    this.node.scrollTop += mark.top - view.top - view.height / 3;
  }

  #snapshot() {
    return { text: this.text, start: this.input.selectionStart, end: this.input.selectionEnd };
  }

  /** @param {InputEvent} event */
  #beforeInput(event) {
    const { inputType: kind } = event;
    if (kind.startsWith("history")) {
      event.preventDefault();
      this.travel(kind === "historyUndo");
      return;
    }
    const now = this.#snapshot();
    const isKey = now.start === now.end && /^(insertText|deleteContent)/.test(kind);
    this.undo.record(now, isKey || event.isComposing);
  }

  /** @param {boolean} replaces */
  #changed(replaces) {
    this.#draw();
    this.onChange(replaces);
  }

  #draw() {
    const lines = this.text.split("\n");
    this.#colours.replaceChildren(...coloured(this.text), "\n");
    this.#numbers.textContent = lines.map((_, index) => index + 1).join("\n");
    this.#marks.replaceChildren();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.isComposing || event.keyCode === COMPOSING || event.key === "Shift") return;
    const tabLeaves = this.#tabLeaves;
    this.#tabLeaves = event.key === "Escape";
    this.#touchedAt = performance.now();
    const { text, start, end } = this.#snapshot();
    const lineStart = text.slice(0, start).lastIndexOf("\n") + 1;
    const before = text.slice(lineStart, start);
    const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey;
    const letter = event.key.toLowerCase();
    if (event.key === "Enter" && (isCommand || event.shiftKey)) {
      this.#touchedAt = -Infinity;
      this.onRun();
    } else if (isCommand && (letter === "z" || letter === "y")) {
      this.travel(letter === "z" && !event.shiftKey);
    } else if (event.key === "Enter") {
      const indent = before.slice(0, before.length - before.trimStart().length);
      this.#type(`\n${indent}${/^[^#]*:\s*$/.test(before) ? INDENT : ""}`);
    } else if (event.key === "Tab" && !tabLeaves) {
      if (start === end && !event.shiftKey) this.#type(INDENT);
      else this.#shift(lineStart, event.shiftKey);
    } else if (event.key === "Backspace" && start === end && /^( {4})+$/.test(before)) {
      this.input.setSelectionRange(start - INDENT.length, start);
      return;
    } else {
      return;
    }
    event.preventDefault();
  }

  /**
   * Indent the selected lines, or take one indent away.
   * @param {number} from
   * @param {boolean} outward
   */
  #shift(from, outward) {
    const { text, start, end } = this.#snapshot();
    const to = Math.max(end, from + text.slice(from).search(/[^ ]|$/));
    const lines = text.slice(from, to);
    const moved = outward ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^(?=.)/gm, INDENT);
    if (moved === lines) return;
    this.input.setSelectionRange(from, to);
    this.#type(moved);
    if (start !== end) this.input.setSelectionRange(from, from + moved.length);
  }

  /**
   * Insert as if typed: no other call brings the caret into view.
   * @param {string} text
   */
  #type(text) {
    this.undo.record(this.#snapshot(), false);
    document.execCommand(text ? "insertText" : "delete", false, text);
  }
}

/**
 * Where a line and column of Python, which counts code points, fall in a JavaScript string.
 * @param {string} text
 * @param {number} line
 * @param {number} column
 */
function offsetOf(text, line, column) {
  const lines = text.split("\n");
  const before = [...(lines[line - 1] ?? "")].slice(0, column).join("");
  return [...lines.slice(0, line - 1), before].join("\n").length;
}
