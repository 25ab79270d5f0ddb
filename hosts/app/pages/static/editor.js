// A code editor: a real textarea over a coloured copy of its text, so that phones, screen readers
// and input methods all work. It saves drafts by itself, and sends its text with each button press.

/**
 * @typedef {{line: number, column: number, end_line: number, end_column: number}} Span
 * @typedef {object} Data What editor.py sends.
 * @property {string} place
 * @property {string} text
 * @property {number} revision
 * @property {number} presses
 * @property {[string, string][]} buttons
 * @property {number} lines
 * @property {number} limit
 * @property {string | null} traced
 * @property {Span[]} spans
 * @property {number | null} errorLine
 * @property {Record<string, string>} words
 * @typedef {(name: string, value: unknown) => void} Trigger
 */

const INDENT = "    ";
const SAVE_AFTER_MS = 400;
const LONGEST_COLOURED = 20_000;
const KEYWORDS =
  "and as assert break class continue def del elif else except False finally for from global " +
  "if import in is lambda None nonlocal not or pass raise return True try while with yield";

// Each group is named after the Pygments class that prose.css colours.
const TOKEN = new RegExp(
  [
    /(?<c1>#.*)/.source,
    /(?<s>"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')/.source,
    `\\b(?<k>${KEYWORDS.replaceAll(" ", "|")})\\b`,
    /\b(?<mi>\d[\d_]*\.?\d*(?:e[+-]?\d+)?)/.source,
  ].join("|"),
  "g",
);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/** @param {string} text */
function coloured(text) {
  if (text.length > LONGEST_COLOURED) return [text];
  const nodes = [];
  let done = 0;
  for (const match of text.matchAll(TOKEN)) {
    const kind = Object.entries(match.groups ?? {}).find(([, found]) => found)?.[0];
    nodes.push(text.slice(done, match.index), element("span", `py-${kind}`, match[0]));
    done = match.index + match[0].length;
  }
  return [...nodes, text.slice(done)];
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

class Editor {
  input = element("textarea", "page-editor-input");
  colours = element("pre", "page-editor-colours");
  marks = element("pre", "page-editor-marks");
  numbers = element("pre", "page-editor-numbers");
  buttons = element("div", "page-editor-buttons");
  undo = element("button", "page-editor-undo");
  status = element("span", "page-editor-status");
  root = element("div", "page-editor");
  stageWatcher = new MutationObserver(() => this.mark());
  leaving = new AbortController();
  saveTimer = 0;
  tabLeaves = false;

  /**
   * @param {HTMLElement} parent
   * @param {Data} data
   * @param {Trigger} trigger
   */
  constructor(parent, data, trigger) {
    this.data = data;
    this.trigger = trigger;
    this.saved = this.undoText = this.input.value = data.text;
    const sheet = element("div", "page-editor-sheet", this.marks, this.colours, this.input);
    const bar = element("div", "page-editor-bar", this.buttons, this.undo, this.status);
    this.root.append(element("div", "page-editor-scroll", this.numbers, sheet), bar);
    this.root.dataset.place = data.place;
    parent.append(this.root);
    for (const layer of [this.marks, this.colours, this.numbers]) layer.ariaHidden = "true";
    for (const name of ["autocapitalize", "autocomplete", "autocorrect", "wrap"]) {
      this.input.setAttribute(name, "off");
    }
    this.input.spellcheck = false;
    this.status.role = "status";
    this.undo.hidden = true;
    this.listen();
  }

  listen() {
    this.input.oninput = () => this.changed();
    this.input.onkeydown = (event) => this.key(event);
    // Someone who is only tabbing through the page must not be caught, or indent the code.
    this.input.onfocus = () => (this.tabLeaves = true);
    this.input.onclick = () => (this.tabLeaves = false);
    this.input.onblur = () => this.save();
    // The sheet grows to fit and its parent scrolls, which keeps the layers in line.
    this.input.onscroll = () => this.input.scrollTo(0, 0);
    this.undo.onclick = () => {
      this.input.value = this.undoText;
      this.changed();
      this.input.focus();
    };
    addEventListener("pagehide", () => this.save(), { signal: this.leaving.signal });
    const options = { subtree: true, attributeFilter: ["data-step"] };
    this.stageWatcher.observe(this.bench() ?? this.root, options);
  }

  bench() {
    return this.root.closest('[class*="st-key-bench-"]');
  }

  /**
   * @param {Data} data
   * @param {Trigger} trigger
   */
  update(data, trigger) {
    if (data.revision !== this.data.revision && data.text !== this.input.value) {
      this.undoText = this.input.value;
      this.undo.hidden = false;
      this.saved = this.input.value = data.text;
    }
    if (data.presses !== this.data.presses) this.root.ariaBusy = "false";
    const relabelled = String(data.buttons) !== String(this.data.buttons);
    this.data = data;
    this.trigger = trigger;
    if (relabelled || !this.buttons.firstChild) this.drawButtons();
    this.input.ariaLabel = data.words.label;
    this.undo.textContent = data.words.undo;
    this.root.style.setProperty("--lines", String(data.lines));
    this.draw();
  }

  drawButtons() {
    const buttons = this.data.buttons.map(([name, label]) => {
      const button = element("button", "", label);
      button.onclick = () => this.press(name);
      return button;
    });
    const shortcut = element("kbd", "", /Mac/.test(navigator.userAgent) ? "⌘ ↵" : "Ctrl ↵");
    shortcut.ariaHidden = "true";
    buttons[0].append(shortcut);
    this.buttons.replaceChildren(...buttons);
  }

  draw() {
    const text = this.input.value;
    this.colours.replaceChildren(...coloured(text), "\n");
    this.numbers.textContent = text
      .split("\n")
      .map((_, index) => index + 1)
      .join("\n");
    this.mark();
  }

  /** Mark the expression that the stage is showing, while the text is still what ran. */
  mark() {
    const text = this.input.value;
    const { traced, spans, errorLine } = this.data;
    this.marks.replaceChildren();
    if (text.trimEnd() !== traced?.trimEnd()) return;
    if (errorLine) {
      const band = element("span", "page-editor-error");
      band.style.setProperty("--line", String(errorLine - 1));
      this.marks.append(band);
    }
    const step = this.bench()?.querySelector(".tt-stage")?.getAttribute("data-step");
    const span = step ? spans[Number(step)] : undefined;
    if (!span) return;
    const start = offsetOf(text, span.line, span.column);
    const end = offsetOf(text, span.end_line, span.end_column);
    this.marks.append(text.slice(0, start), element("mark", "", text.slice(start, end)));
  }

  changed() {
    this.undo.hidden = true;
    this.draw();
    clearTimeout(this.saveTimer);
    this.saveTimer = window.setTimeout(() => this.save(), SAVE_AFTER_MS);
  }

  fits() {
    const fits = new Blob([this.input.value]).size <= this.data.limit;
    this.status.textContent = fits ? "" : this.data.words.tooLong;
    return fits;
  }

  async save() {
    clearTimeout(this.saveTimer);
    const body = this.input.value;
    if (!this.fits() || body === this.saved) return;
    // A request that outlives its page may carry 64 KB.
    const request = { method: "PUT", body, keepalive: new Blob([body]).size < 60_000 };
    const response = await fetch(`drafts/${this.data.place}`, request).catch(() => null);
    if (response?.ok) this.saved = body;
    else this.status.textContent = this.data.words.unsaved;
  }

  /** @param {string} button */
  press(button) {
    if (!this.fits()) return;
    clearTimeout(this.saveTimer);
    this.undo.hidden = true;
    this.root.ariaBusy = "true";
    this.trigger("press", { button, text: this.input.value });
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    if (event.isComposing || event.key === "Shift") return;
    const tabLeaves = this.tabLeaves;
    this.tabLeaves = event.key === "Escape";
    const { value, selectionStart: start, selectionEnd: end } = this.input;
    const lineStart = value.slice(0, start).lastIndexOf("\n") + 1;
    const before = value.slice(lineStart, start);
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey || event.shiftKey)) {
      this.press(this.data.buttons[0][0]);
    } else if (event.key === "Enter") {
      const indent = before.slice(0, before.length - before.trimStart().length);
      this.type(`\n${indent}${/^[^#]*:\s*$/.test(before) ? INDENT : ""}`);
    } else if (event.key === "Tab" && !tabLeaves) {
      if (start === end && !event.shiftKey) this.type(INDENT);
      else this.shift(lineStart, event.shiftKey);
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
  shift(from, outward) {
    const { value, selectionStart, selectionEnd } = this.input;
    const to = Math.max(selectionEnd, from + value.slice(from).search(/[^ ]|$/));
    const lines = value.slice(from, to);
    const moved = outward ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^(?=.)/gm, INDENT);
    if (moved === lines) return;
    this.input.setSelectionRange(from, to);
    this.type(moved);
    if (selectionStart !== selectionEnd) this.input.setSelectionRange(from, from + moved.length);
  }

  /**
   * Insert as if typed: no other call keeps the browser's own undo history.
   * @param {string} text
   */
  type(text) {
    document.execCommand(text ? "insertText" : "delete", false, text);
  }

  close() {
    this.save();
    this.stageWatcher.disconnect();
    this.leaving.abort();
    this.root.remove();
  }
}

/** @type {WeakMap<HTMLElement, Editor>} */
const editors = new WeakMap();

/** @param {{parentElement: HTMLElement, data: Data, setTriggerValue: Trigger}} component */
export default function mount({ parentElement, data, setTriggerValue }) {
  let editor = editors.get(parentElement);
  if (editor?.data.place !== data.place) {
    editor?.close();
    editor = new Editor(parentElement, data, setTriggerValue);
    editors.set(parentElement, editor);
  }
  editor.update(data, setTriggerValue);
  return () => {
    editors.get(parentElement)?.close();
    editors.delete(parentElement);
  };
}
