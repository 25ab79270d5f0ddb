// Shows the controls that `visual/controls.py` wrote, and tells which link each use of one leads to.

import { element } from "../stage/dom.js";

/**
 * Make the children of `node` like those of `model`, keeping every element that can stay: a
 * slider that was replaced would lose the finger on it, and a button the focus.
 * @param {Node} node
 * @param {Node} model
 */
function morph(node, model) {
  const old = [...node.childNodes];
  const wanted = [...model.childNodes];
  old.slice(wanted.length).forEach((child) => child.remove());
  wanted.forEach((fresh, place) => {
    const child = old[place];
    if (!child) node.appendChild(fresh);
    else if (child.nodeName !== fresh.nodeName) child.replaceWith(fresh);
    else if (child instanceof Element && fresh instanceof Element) {
      for (const name of child.getAttributeNames()) {
        if (!fresh.hasAttribute(name)) child.removeAttribute(name);
      }
      for (const { name, value } of fresh.attributes) child.setAttribute(name, value);
      morph(child, fresh);
    } else child.nodeValue = fresh.nodeValue;
  });
}

/**
 * A long list is one stop for Tab, and keeps its chosen row in sight.
 * @param {Element} list
 */
function follow(list) {
  const rows = [...list.querySelectorAll("button")];
  const chosen = rows.find((row) => row.ariaPressed === "true") ?? rows[0];
  if (!chosen) return;
  for (const row of rows) row.tabIndex = row === chosen ? 0 : -1;
  const top = chosen.getBoundingClientRect().top - list.getBoundingClientRect().top;
  if (top < 0 || top >= list.clientHeight) list.scrollTop += top - list.clientHeight / 3;
}

/** @param {KeyboardEvent} event */
function moveInList(event) {
  const row = event.target;
  if (!(row instanceof Element && row.closest("[data-list]"))) return;
  const next = { ArrowDown: row.nextElementSibling, ArrowUp: row.previousElementSibling }[
    event.key
  ];
  if (!(next instanceof HTMLElement)) return;
  event.preventDefault();
  next.focus();
}

export class Panel {
  node = element("div", "page-panel");
  /**
   * Controls used while the last use was still being answered. Each one's link is read only when
   * its turn comes, so that two quick clicks on "+" add two.
   * @type {HTMLElement[]}
   */
  #waiting = [];
  #busy = false;

  /** @param {(link: string, dragged: boolean) => unknown} onUse It may be asynchronous. */
  constructor(onUse) {
    this.onUse = onUse;
    this.node.onclick = ({ target }) => {
      const button = target instanceof Element ? target.closest("button") : null;
      if (button) this.#use(button);
    };
    this.node.onkeydown = moveInList;
    this.node.oninput = ({ target }) => {
      if (target instanceof HTMLInputElement && !this.#waiting.includes(target)) this.#use(target);
    };
  }

  /** @param {string} html */
  show(html) {
    const model = document.createElement("template");
    model.innerHTML = html;
    morph(this.node, model.content);
    this.node.querySelectorAll("[data-list]").forEach(follow);
    if (this.#waiting.length) return;
    for (const slider of this.node.querySelectorAll("input")) slider.value = slider.defaultValue;
  }

  /** @param {HTMLElement} used */
  async #use(used) {
    this.#waiting.push(used);
    if (this.#busy) return;
    this.#busy = true;
    this.node.ariaBusy = "true";
    for (let control; (control = this.#waiting.shift());) {
      const link =
        control instanceof HTMLInputElement
          ? JSON.parse(control.dataset.links ?? "{}")[control.value]
          : control.dataset.link;
      if (link && control.isConnected) await this.onUse(link, control instanceof HTMLInputElement);
    }
    this.#busy = false;
    this.node.ariaBusy = "false";
  }
}

/** @param {string} link */
export function queryOf(link) {
  return Object.fromEntries(new URLSearchParams(link));
}
