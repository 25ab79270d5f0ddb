// What opens over a slide: the list of keys, the "what if?" editor and the way into the room.

import { button, element, fill } from "../stage/dom.js";

/** @import {Words} from "../stage/types.js" */
/** @import {Command} from "./commands.js" */
/** @import {Door} from "./types.js" */

const INDENT = "    ";

/**
 * Show a dialog, which leaves the page when it closes.
 * @param {HTMLElement} parent
 * @param {string} name
 * @param {...Node} children
 */
function panel(parent, name, ...children) {
  const node = element("dialog", `talk-panel talk-${name}`, ...children);
  node.addEventListener("close", () => node.remove());
  node.tabIndex = -1;
  parent.append(node);
  node.showModal();
  node.focus();
  return node;
}

/**
 * Each row is a button too, for those with no keyboard.
 * @param {HTMLElement} parent
 * @param {Command[]} commands
 * @param {Words} words
 */
export function showKeys(parent, commands, words) {
  const rows = commands.map(({ name, shown, act }) => {
    const keys = element("span", "", ...shown.map((key) => element("kbd", "", key)));
    const choose = () => {
      node.close();
      if (name !== "keys") act();
    };
    return button("", choose, keys, words[name]);
  });
  const node = panel(parent, "keys", element("h2", "", words.keys), element("div", "", ...rows));
  node.setAttribute("aria-label", words.keys);
}

/**
 * @param {HTMLElement} parent
 * @param {{source: string, warning: string, typed: (text: string) => void}} draft
 * @param {(source: string) => Promise<string>} run Gives the reason, if the code was not run.
 * @param {Words} words
 */
export function showEditor(parent, { source, warning, typed }, run, words) {
  const area = element("textarea", "");
  Object.assign(area, { value: source, spellcheck: false, autocapitalize: "off" });
  area.setAttribute("aria-label", words.code);
  const status = element("p", "talk-status", warning);
  status.setAttribute("role", "status");
  const submit = async () => {
    if (start.disabled) return;
    start.disabled = true;
    status.textContent = words.running;
    status.textContent = await run(area.value);
    start.disabled = false;
    if (!status.textContent) node.close();
  };
  const start = button("talk-primary", submit, words.run);
  const cancel = button("", () => node.close(), words.cancel);
  const bar = element("div", "talk-buttons", status, cancel, start);
  const node = panel(
    parent,
    "editor",
    element("h2", "", warning ? words.code : words.whatIf),
    area,
    bar,
  );
  node.setAttribute("aria-label", words.whatIf);
  area.addEventListener("input", () => typed(area.value));
  area.addEventListener("keydown", (event) => {
    // Safari ends a composition before the key that ends it arrives, but gives that key code 229.
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey || event.shiftKey)) submit();
    // Unlike a change of the value, this command can be undone.
    else if (event.key === "Tab" && !event.shiftKey)
      document.execCommand("insertText", false, INDENT);
    else return;
    event.preventDefault();
  });
  area.focus();
  // Code that comes with a warning is to be read from its start.
  const caret = warning ? 0 : source.trimEnd().length;
  area.setSelectionRange(caret, caret);
  area.scrollTop = warning ? 0 : area.scrollHeight;
}

/**
 * @param {HTMLElement} parent
 * @param {string} code
 * @param {Door[]} doors
 * @param {() => void} end
 * @param {Words} words
 */
export function showDoors(parent, code, doors, end, words) {
  const [qr, address] = [element("img", "talk-qr"), element("b", "talk-address")];
  let shown = -1;
  const showNext = () => {
    const door = doors[++shown % doors.length];
    Object.assign(qr, { src: door.qr, alt: door.link });
    address.textContent = door.typed;
    address.style.setProperty("--letters", String(door.typed.length));
  };
  showNext();
  const endRoom = () => {
    node.close();
    end();
  };
  const other = doors.length > 1 ? [button("", showNext, words.otherAddress)] : [];
  const text = element(
    "div",
    "",
    element("h2", "", words.join),
    element("p", "", words.orOpen, address),
    element("p", "", words.andType, element("b", "talk-code", spaced(code))),
    element("p", "talk-present", fill(words.present, { count: 0 })),
    element("div", "talk-buttons", ...other, button("", endRoom, words.endRoom)),
  );
  const node = panel(parent, "doors", qr, text);
  node.setAttribute("aria-label", words.join);
}

/** @param {string} code */
export function spaced(code) {
  return `${code.slice(0, 3)} ${code.slice(3)}`;
}
