// Small pieces that several cards are made of.

import { button, element, svgElement } from "../stage/dom.js";

/** @import {Host, Query} from "./types.js" */

/** Outlines on a square of 24. */
const ICONS = {
  book: "M12 7C10 5.500 7 5 3.500 5.500v13C7 18 10 18.500 12 20c2-1.500 5-2 8.500-1.500v-13C17 5 14 5.500 12 7v13",
  check: "M4 5h16v14H4zM8 12l3 3 5-6",
  chevron: "M9 6l6 6-6 6",
  chip: "M7 7h10v10H7zM10 4v3M14 4v3M10 17v3M14 17v3M4 10h3M4 14h3M17 10h3M17 14h3",
  compare: "M4 8h13l-3-3M17 8l-3 3M20 16H7l3-3M7 16l3 3",
  download: "M12 4v11M7.500 10.500 12 15l4.500-4.500M5 16v4h14v-4",
  edit: "M4 20l1-4.500L16.500 4 20 7.500 8.500 19zM14 6.500l3.500 3.500",
  erase: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  hint: "M9.500 17v-2.500a5.500 5.500 0 1 1 5 0V17zM10 20.500h4",
  link: "M10 8H7a4 4 0 0 0 0 8h3M14 8h3a4 4 0 0 1 0 8h-3M8.500 12h7",
  outside: "M10 5H5v14h14v-5M14 4h6v6M20 4l-9 9",
  present: "M3 5h18v11H3zM12 16v4M8 20h8",
  solution:
    "M2.500 12C7 4.500 17 4.500 21.500 12 17 19.500 7 19.500 2.500 12zM12 9.500a2.500 2.500 0 1 0 .01 0",
  upload: "M12 15V4M7.500 8.500 12 4l4.500 4.500M5 16v4h14v-4",
};

/** @typedef {keyof typeof ICONS} Icon */

/** @param {Icon} name */
export function icon(name) {
  const node = svgElement("svg", { viewBox: "0 0 24 24", class: "page-icon" });
  node.ariaHidden = "true";
  node.append(svgElement("path", { d: ICONS[name] }));
  return node;
}

/**
 * A place for HTML that an activity wrote. It takes no room while it is empty.
 * @param {string} [style]
 */
export function slot(style = "") {
  return element("div", `page-slot ${style}`);
}

/**
 * One of the host's words, which `reword` keeps in the reader's language.
 * @param {Host} host
 * @param {string} key
 */
export function word(host, key) {
  const node = element("span", "", host.words[key]);
  node.dataset.word = key;
  return node;
}

/**
 * The same, for what a screen reader calls `node`.
 * @template {HTMLElement} Labelled
 * @param {Host} host
 * @param {string} key
 * @param {Labelled} node
 */
export function labelled(host, key, node) {
  node.dataset.label = key;
  node.ariaLabel = host.words[key];
  return node;
}

/**
 * @param {Host} host
 * @param {HTMLElement} root
 */
export function reword(host, root) {
  for (const node of root.querySelectorAll("[data-word], [data-label]")) {
    const [text, label] = ["data-word", "data-label"].map((name) => node.getAttribute(name));
    if (text) node.textContent = host.words[text];
    if (label) node.ariaLabel = host.words[label];
  }
}

/**
 * A real link, which a plain click follows without loading the whole page again.
 * @param {Host} host
 * @param {string} page
 * @param {Query} query
 * @param {string} style
 * @param {...(Node | string)} children
 */
export function pageLink(host, page, query, style, ...children) {
  const link = element("a", style, ...children);
  link.href = host.address(page, query);
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    host.go(page, query);
  };
  return link;
}

/**
 * @param {string} address
 * @param {...(Node | string)} children
 */
export function newTabLink(address, ...children) {
  const link = element("a", "page-button", ...children);
  return Object.assign(link, { href: address, target: "_blank", rel: "noreferrer" });
}

/**
 * One choice among a few, by the browser's own radio buttons.
 * @param {[value: string, label: Node | string][]} options
 * @param {string} chosen
 * @param {(value: string) => void} onChange
 * @param {string} style
 */
export function radios(options, chosen, onChange, style) {
  const name = `choice-${Math.random()}`;
  const labels = options.map(([value, label]) => {
    const input = element("input", "");
    Object.assign(input, { type: "radio", name, value, checked: value === chosen });
    input.onchange = () => onChange(value);
    return element("label", "", input, label);
  });
  const group = element("div", style, ...labels);
  group.role = "radiogroup";
  return group;
}

/**
 * @param {Host} host
 * @param {string} chosen
 * @param {(backend: string) => void} onChange
 */
export function backendSwitch(host, chosen, onChange) {
  /** @type {[string, Node | string][]} */
  const options = [
    ["auto", word(host, "auto")],
    ["engine", word(host, "engine")],
    ["torch", "PyTorch"],
  ];
  const group = labelled(host, "backend", radios(options, chosen, onChange, "page-switch"));
  return Object.assign(group, { hidden: Boolean(host.engineOnly) });
}

/** A button that opens a small sheet under itself. */
export class Menu {
  body = element("div", "page-menu-body");

  /**
   * @param {Icon} symbol
   * @param {Node | string} label
   * @param {() => void} [onOpen]
   */
  constructor(symbol, label, onOpen) {
    this.label = element("span", "", label);
    const toggle = () => {
      if (this.body.hidden) onOpen?.();
      this.setOpen(Boolean(this.body.hidden));
    };
    this.opener = button("page-button", toggle, icon(symbol), this.label);
    this.node = element("div", "page-menu", this.opener, this.body);
    // Or a press on a label would give the focus to the page, and close the sheet under it.
    this.body.tabIndex = -1;
    this.setOpen(false);
  }

  /** @type {AbortController | undefined} */
  #open;

  /** @param {boolean} open */
  setOpen(open) {
    this.body.hidden = !open;
    this.opener.ariaExpanded = String(open);
    this.#open?.abort();
    if (!open) return;
    // On a narrow screen the sheet moves in from whichever edge it would cross.
    this.body.style.translate = "";
    const { left, right } = this.body.getBoundingClientRect();
    this.body.style.translate = `${Math.max(8 - left, Math.min(0, innerWidth - 8 - right))}px`;
    const { signal } = (this.#open = new AbortController());
    /** @param {Event} event */
    const leave = (event) => event.composedPath().includes(this.node) || this.setOpen(false);
    for (const name of ["pointerdown", "focusin"]) addEventListener(name, leave, { signal });
    /** @param {KeyboardEvent} event */
    const escape = (event) => {
      if (event.key !== "Escape") return;
      this.setOpen(false);
      this.opener.focus();
    };
    addEventListener("keydown", escape, { signal });
  }
}
