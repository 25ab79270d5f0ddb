// The one form for answering a question: choices, a typed answer, or cells to pick.
// Lessons, practice, homework, the phones and the projector all show it.

import { button, element } from "../stage/dom.js";

/** @typedef {{name: string, shape: number[], values: string[], some: string, none: string}} Grid */

/**
 * What `visual/answer_form.py` sends.
 * @typedef {object} Form
 * @property {[answer: string, label: string][]} choices
 * @property {{label: string, example: string} | null} typing
 * @property {Grid | null} grid
 * @property {string} submit
 * @property {number} longest
 * @property {[answer: string, label: string]} [skip]
 * @property {boolean} [confirm] A choice is only marked, and `submit` sends it.
 */

/** Safari ends a composition before the keydown of the Enter that ended it, and gives this code. */
const COMPOSING = 229;

export class AnswerForm {
  node = element("form", "page-ask");
  #typed = element("input", "page-ask-typed");
  /** @type {Set<number>} */
  #cells = new Set();
  #choice = "";

  /**
   * @param {Form} form
   * @param {((answer: string) => unknown) | null} onAnswer With none, the form is only shown.
   */
  constructor(form, onAnswer) {
    this.onAnswer = onAnswer;
    Object.assign(this.#typed, { autocomplete: "off", autocapitalize: "off", spellcheck: false });
    this.#typed.enterKeyHint = "send";
    this.#typed.onkeydown = (event) => {
      if (event.key === "Enter" && event.keyCode === COMPOSING) event.preventDefault();
    };
    this.show(form);
  }

  /**
   * What has been typed or picked stays, so this may be the same form in another language.
   * @param {Form} form
   */
  show({ choices, typing, grid, submit, longest, skip, confirm }) {
    const send = element("button", "page-ask-send", submit);
    const fields = [];
    if (typing) {
      Object.assign(this.#typed, { placeholder: typing.example, maxLength: longest });
      this.#typed.ariaLabel = typing.label;
      this.#typed.title = typing.label;
      fields.push(this.#typed);
    }
    const buttons = choices.map(([answer, label]) => {
      const node = button("page-ask-choice", () => this.#choose(answer, confirm), label);
      return Object.assign(node, { value: answer, disabled: !this.onAnswer });
    });
    /** @type {HTMLElement[]} */
    const parts = [...fields, ...(typing ? [send] : []), ...buttons];
    if (grid) {
      const describe = () => (send.textContent = this.#cells.size ? grid.some : grid.none);
      parts.push(cellsOf(grid, this.#cells, describe), send);
      describe();
    } else if (confirm && !typing) parts.push(send);
    if (skip) parts.push(button("page-ask-skip", () => this.onAnswer?.(skip[0]), skip[1]));
    this.node.replaceChildren(...parts);
    this.mark(this.#choice);
    this.#typed.oninput = () => this.mark("");
    this.node.onsubmit = (event) => {
      event.preventDefault();
      const cells = JSON.stringify([...this.#cells].sort((a, b) => a - b));
      this.onAnswer?.(grid ? cells : (confirm && this.#choice) || this.#typed.value);
    };
  }

  /** @param {string} answer The choice that stands, if it is one. */
  mark(answer) {
    this.#choice = answer;
    for (const node of this.node.querySelectorAll(".page-ask-choice")) {
      if (answer || node.ariaPressed)
        node.ariaPressed = String(node.getAttribute("value") === answer);
    }
  }

  /**
   * @param {string} answer
   * @param {boolean} [confirm]
   */
  #choose(answer, confirm) {
    if (!confirm) return this.onAnswer?.(answer);
    this.#typed.value = "";
    this.mark(answer);
  }
}

/**
 * A tensor's cells, in one table for each index of its leading dims.
 * @param {Grid} grid
 * @param {Set<number>} chosen Places in reading order. A click changes the set.
 * @param {() => void} [onChange] With none, the cells are only shown.
 */
export function cellsOf({ name, shape, values }, chosen, onChange) {
  const [columns = 1, rows = 1] = shape.toReversed();
  /** @param {number} place */
  const indexOf = (place) =>
    shape.map((size, dim) => Math.floor(place / product(shape.slice(dim + 1))) % size);
  const cells = values.map((value, place) => {
    const cell = element(onChange ? "button" : "span", "page-cell", value);
    cell.dataset.name = `${name}[${indexOf(place).join(", ")}]`;
    const show = () => {
      cell.classList.toggle("page-chosen", chosen.has(place));
      if (onChange) cell.ariaPressed = String(chosen.has(place));
    };
    show();
    if (!onChange) return cell;
    Object.assign(cell, { type: "button", tabIndex: place ? -1 : 0, title: cell.dataset.name });
    cell.ariaLabel = `${cell.dataset.name} = ${value}`;
    cell.onclick = () => {
      if (!chosen.delete(place)) chosen.add(place);
      show();
      onChange();
    };
    cell.onkeydown = (event) => {
      const by = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
      const next = by && cells[place + by];
      if (!next) return;
      event.preventDefault();
      [cell.tabIndex, next.tabIndex] = [-1, 0];
      next.focus();
    };
    return cell;
  });
  /** @param {number | string} text */
  const index = (text) => element("small", "", String(text));
  const tables = [];
  for (let first = 0; first < cells.length; first += rows * columns) {
    const leading = indexOf(first).slice(0, -2);
    const title = element("b", "", leading.length ? `${name}[${leading.join(", ")}]` : name);
    const table = element("div", "page-cells", title, index(""));
    table.style.setProperty("--columns", String(columns));
    table.append(...Array.from({ length: columns }, (_, column) => index(column)));
    for (let row = 0; row < rows; row++) {
      const start = first + row * columns;
      table.append(index(shape.length > 1 ? row : ""), ...cells.slice(start, start + columns));
    }
    tables.push(table);
  }
  const node = element("div", "page-cell-blocks", ...tables);
  return Object.assign(node, { role: "group", ariaLabel: name });
}

/** @param {number[]} sizes */
function product(sizes) {
  return sizes.reduce((total, size) => total * size, 1);
}
