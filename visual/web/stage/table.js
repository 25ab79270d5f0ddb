// The shape table beside the picture: a model's layers as a tree, with the running one marked.

import { button, element, svgElement } from "./dom.js";
import { reveal } from "./scrolling.js";
import { Tour } from "./tour.js";

/** @import {Stop} from "./tour.js" */
/** @import {Shape, ShapeRow, ShapeTable, Words} from "./types.js" */

/** In the table's em: the least width in which it stands beside the picture, and not above. */
const SIDE_BY_SIDE = 58;
/** A table this short stays above, and leaves the picture its width. */
const FEW_LINES = 4;
/** Above a wide picture, a table this short gets the room to show every row. */
const SMALL_MODEL = 8;
const ICONS = {
  stepOver: "M4 14a8 8 0 0 1 15-2.5M19.5 6.5v5h-5M12 18v.01",
  stepInto: "M12 4v10M8 10.5l4 4 4-4M12 19.5v.01",
  wholeTable: "M14 5h5v5M10 19H5v-5M19 5l-5.5 5.5M5 19l5.5-5.5",
  parts: "M9.5 7l5 5-5 5",
};

export class Table {
  /** @type {Stop} */
  #at = { step: -1, row: null };
  #detail = element("span", "tt-detail");

  /**
   * @param {ShapeTable} table
   * @param {Words} words
   * @param {HTMLElement} picture What it stands beside.
   * @param {(step: number) => number} visit Gives the step that it reached: a talk may lack the last.
   */
  constructor(table, words, picture, visit) {
    this.table = table;
    this.words = words;
    this.visit = visit;
    this.tour = new Tour(table);
    this.items = table.rows.map((row, number) => this.#item(row, number));
    const headings = table.headings.map((text) => element("span", "", text));
    this.headings = element("div", "tt-columns", ...headings);
    this.headings.setAttribute("aria-hidden", "true");
    this.tree = element("div", "tt-rows", this.headings, ...this.items);
    this.tree.setAttribute("role", "tree");
    this.tree.setAttribute("aria-label", words.shapes);
    this.tree.addEventListener("keydown", (event) => this.#press(event));
    this.whole = this.#tool("wholeTable", () => this.#cover(!this.node.matches(".tt-whole")));
    const bar = element(
      "div",
      "tt-table-bar",
      element("span", "tt-table-title", words.shapes),
      this.#tool("stepOver", () => this.#go(this.tour.over(this.#marked()))),
      this.#tool("stepInto", () => this.#go(this.tour.into(this.#marked()))),
      this.whole,
    );
    const foot = element("div", "tt-table-foot", this.#detail, element("span", "", table.totals));
    this.pane = element("div", "tt-table", bar, this.tree, foot);
    // After a click the arrow keys go on stepping. Only Tab gives them to the tree.
    this.pane.tabIndex = -1;
    this.tree.addEventListener("mousedown", (event) => {
      event.preventDefault();
      this.pane.focus({ preventScroll: true });
    });
    this.node = element("div", "tt-mapped", this.pane, picture);
    this.#cover(false);
    this.#paint();
    const rows = table.rows.filter((_row, number) => !this.items[number].hidden);
    const lines = rows.reduce((sum, row) => sum + linesOf(row), 0);
    this.isShort = lines <= FEW_LINES;
    this.node.classList.toggle("tt-small-model", lines <= SMALL_MODEL);
    this.node.style.setProperty("--tt-lines", String(lines));
  }

  /** Choose a side, after a change of size. */
  layOut() {
    const em = parseFloat(getComputedStyle(this.pane).fontSize);
    const isWide = this.node.clientWidth >= SIDE_BY_SIDE * em;
    this.node.classList.toggle("tt-beside", isWide && !this.isShort);
  }

  /** @param {number} step */
  show(step) {
    if (step !== this.#at.step) this.#at = { step, row: this.table.rowOfStep[step] ?? null };
    this.#paint();
    const { row } = this.#marked();
    if (row !== null) this.#reveal(row);
  }

  /** @returns {Stop} */
  #marked() {
    return { step: this.#at.step, row: this.tour.shown(this.#at.row) };
  }

  /** @param {Stop} stop */
  #go(stop) {
    this.#at = stop;
    this.show(this.visit(stop.step));
  }

  /** @param {number} row */
  #choose(row) {
    this.#cover(false);
    this.#go(this.tour.visit(row, this.#at.step));
  }

  /** @param {number} row */
  #toggle(row) {
    if (!this.tour.closed.delete(row)) this.tour.closed.add(row);
    this.#paint();
  }

  /** @param {boolean} whole Whether it covers the picture, and so has room for every column. */
  #cover(whole) {
    this.node.classList.toggle("tt-whole", whole);
    this.whole.setAttribute("aria-pressed", String(whole));
  }

  #paint() {
    const { tour, table } = this;
    const { row: marked } = this.#marked();
    const around = tour.path(marked);
    const focused = this.items.findIndex((item) => item.matches(":focus"));
    this.items.forEach((item, row) => {
      item.hidden = tour.shown(row) !== row;
      item.tabIndex = row === (focused < 0 ? (marked ?? 0) : focused) ? 0 : -1;
      item.classList.toggle("tt-around", around.includes(row));
      item.setAttribute("aria-selected", String(row === marked));
      if (tour.hasParts(row)) item.setAttribute("aria-expanded", String(!tour.closed.has(row)));
    });
    this.#detail.textContent = marked === null ? "" : table.rows[marked].detail;
  }

  /** With a row to spare on either side, to show what came before and what comes next.
   * @param {number} row */
  #reveal(row) {
    const { offsetTop: top, offsetHeight: height } = this.items[row];
    const room = this.tree.clientHeight - this.headings.offsetHeight - height;
    const spare = Math.max(0, Math.min(room / 2, 2 * height));
    reveal(this.tree, [top - this.headings.offsetHeight - spare, top + height + spare]);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const row = this.items.findIndex((item) => item === event.target);
    if (row < 0 || event.ctrlKey || event.metaKey || event.altKey) return;
    const { tour } = this;
    const shown = [...this.items.keys()].filter((each) => !this.items[each].hidden);
    const isOpen = tour.hasParts(row) && !tour.closed.has(row);
    /** @param {number | null | undefined} to */
    const focus = (to) => {
      this.items[to ?? row].focus({ preventScroll: true });
      this.#paint();
      this.#reveal(to ?? row);
    };
    /** @type {Record<string, () => unknown>} */
    const keys = {
      ArrowDown: () => focus(shown[shown.indexOf(row) + 1]),
      ArrowUp: () => focus(shown[shown.indexOf(row) - 1]),
      Home: () => focus(shown[0]),
      End: () => focus(shown.at(-1)),
      ArrowRight: () => (isOpen ? focus(row + 1) : tour.hasParts(row) && this.#toggle(row)),
      ArrowLeft: () => (isOpen ? this.#toggle(row) : focus(this.table.rows[row].parent)),
      Enter: () => this.#choose(row),
    };
    if (!Object.hasOwn(keys, event.key)) return;
    keys[event.key]();
    event.preventDefault();
    event.stopPropagation();
  }

  /**
   * @param {keyof typeof ICONS} name
   * @param {() => void} action
   */
  #tool(name, action) {
    const node = button(`tt-${name}`, action, icon(name), element("span", "", this.words[name]));
    node.title = this.words[`${name}About`];
    return node;
  }

  /**
   * @param {ShapeRow} row
   * @param {number} number
   */
  #item(row, number) {
    const twisty = element("span", "tt-twisty", row.culprit ? "✗" : "");
    if (this.tour.hasParts(number)) {
      twisty.replaceChildren(icon("parts"));
      twisty.addEventListener("click", (event) => {
        event.stopPropagation();
        this.#toggle(number);
      });
    }
    const name = element(row.type ? "b" : "code", "", row.name);
    const kind = element("span", "tt-kind", [row.type, row.repeats].filter(Boolean).join(" "));
    const inputs = element("span", "tt-inputs", ...row.inputs.map(shapeNode));
    const outputs = element("span", "tt-outputs", ...row.outputs.map(shapeNode));
    inputs.dataset.word = this.words.takes;
    outputs.dataset.word = this.words.gives;
    const item = element(
      "div",
      "tt-row",
      element("span", "tt-layer", twisty, element("span", "", name, " ", kind)),
      inputs,
      outputs,
      element("span", "tt-parameters", row.parameters),
      element("span", "tt-memory", row.memory),
      element("span", "tt-remark", row.remark),
    );
    item.classList.toggle("tt-failed", row.failed);
    item.classList.toggle("tt-culprit", row.culprit);
    const isUnchanged = String(row.inputs.slice(0, 1)) === String(row.outputs);
    item.classList.toggle("tt-unchanged", isUnchanged && !row.type && number > 0);
    item.classList.toggle("tt-entry", number === 0 || (!row.depth && this.tour.hasParts(number)));
    item.style.setProperty("--tt-depth", String(row.depth));
    item.setAttribute("role", "treeitem");
    item.setAttribute("aria-level", String(row.depth + 1));
    item.setAttribute("aria-label", row.spoken);
    item.addEventListener("click", () => this.#choose(number));
    return item;
  }
}

/** @param {ShapeRow} row */
function linesOf({ inputs, outputs, remark }) {
  return Math.max(inputs.length, outputs.length, 1) + (remark ? 1 : 0);
}

/** @param {keyof typeof ICONS} name */
function icon(name) {
  const drawing = svgElement("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" });
  drawing.append(svgElement("path", { d: ICONS[name] }));
  return drawing;
}

/** @param {Shape} shape */
function shapeNode(shape) {
  const axes = shape.map(([name, size, tone, isWrong]) => {
    const axis = element("span", "tt-size", name && element("i", "", name), size);
    axis.style.setProperty("--tt-ground", `var(--tt-tone${tone})`);
    axis.classList.toggle("tt-wrong", isWrong);
    return axis;
  });
  return element("span", "tt-sizes", ...(axes.length ? axes : [element("span", "tt-size", "( )")]));
}
