// Shows controls that the server wrote as HTML, and tells it which link each use of one leads to.

/**
 * @typedef {{html: string, turn: number, inAddress: boolean}} Data What panel.py sends.
 * @typedef {(name: string, value: unknown) => void} Send
 */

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

class Panel {
  root = document.createElement("div");
  /**
   * Controls used while the server was still answering. Each one's link is read only when its
   * turn comes, so that two quick clicks on "+" add two.
   * @type {HTMLElement[]}
   */
  waiting = [];

  /**
   * @param {HTMLElement} parent
   * @param {Data} data
   * @param {Send} send
   */
  constructor(parent, data, send) {
    this.data = data;
    this.send = send;
    this.turn = data.turn;
    this.root.className = "page-panel";
    parent.append(this.root);
    this.root.onclick = ({ target }) => {
      const button = target instanceof Element ? target.closest("button") : null;
      if (button) this.use(button);
    };
    this.root.onkeydown = moveInList;
    this.root.oninput = ({ target }) => {
      if (target instanceof HTMLInputElement && !this.waiting.includes(target)) this.use(target);
    };
  }

  /** @param {HTMLElement} control */
  use(control) {
    this.waiting.push(control);
    this.sendNext();
  }

  sendNext() {
    while (this.data.turn >= this.turn && this.waiting.length) {
      const control = this.waiting.shift();
      const dragged = control instanceof HTMLInputElement;
      const link = dragged
        ? JSON.parse(control.dataset.links ?? "{}")[control.value]
        : control?.dataset.link;
      if (!link || !control?.isConnected) continue;
      this.turn += 1;
      if (this.data.inAddress) history.replaceState(history.state, "", `?${link}`);
      this.send("move", { link, dragged, turn: this.turn });
    }
    this.root.ariaBusy = String(this.data.turn < this.turn);
  }

  /**
   * @param {Data} data
   * @param {Send} send
   */
  update(data, send) {
    this.data = data;
    this.send = send;
    const model = document.createElement("template");
    model.innerHTML = data.html;
    morph(this.root, model.content);
    this.root.querySelectorAll("[data-list]").forEach(follow);
    this.sendNext();
    if (data.turn < this.turn) return;
    for (const slider of this.root.querySelectorAll("input")) slider.value = slider.defaultValue;
  }
}

/** @type {WeakMap<HTMLElement, Panel>} */
const panels = new WeakMap();

/** @param {{parentElement: HTMLElement, data: Data, setStateValue: Send}} component */
export default function mount({ parentElement, data, setStateValue }) {
  const panel = panels.get(parentElement) ?? new Panel(parentElement, data, setStateValue);
  panels.set(parentElement, panel);
  panel.update(data, setStateValue);
  return () => {
    panel.root.remove();
    panels.delete(parentElement);
  };
}
