// The row above a tool: its name, examples to try, and the ways to take a program elsewhere.

import { button, element } from "../stage/dom.js";
import { Menu, icon, newTabLink, word } from "./parts.js";

/** @import {Host, Query, Starter} from "./types.js" */

const RAN = "tensor-tutor-ran";

/**
 * @param {(Node | string)[]} name A title, and perhaps a lede.
 * @param {...Node} tools
 */
export function toolbar([title, ...lede], ...tools) {
  const heading = element("div", "page-prose page-name", element("h1", "", title), ...lede);
  return element("div", "page-toolbar", heading, ...tools);
}

export class ExamplesMenu extends Menu {
  /**
   * @param {Host} host
   * @param {(source: string) => unknown} onChoose
   */
  constructor(host, onChoose) {
    super("book", word(host, "examples"));
    this.onChoose = onChoose;
    this.body.classList.add("page-menu-list");
  }

  /** @param {Starter[]} starters */
  offer(starters) {
    /** @param {string} source */
    const choose = (source) => {
      this.setOpen(false);
      this.opener.focus();
      this.onChoose(source);
    };
    this.body.replaceChildren(
      ...starters.map(({ title, source }) => button("", () => choose(source), title)),
    );
  }
}

/**
 * @param {Host} host
 * @param {Query} query The program, as `/present` takes it.
 */
export function presenting(host, query) {
  if (!host.presents) return [];
  const given = Object.entries({ ...query, lang: host.words.language });
  const full = Object.fromEntries(given.filter(([, value]) => value));
  return [
    newTabLink(host.address("present", full), icon("present"), word(host, "present")),
    newTabLink(host.address("present/export", full), icon("download"), word(host, "export")),
  ];
}

/**
 * Offers this page's address, which the card keeps up to date.
 * @param {Host} host
 * @param {() => {about: string, canShare: boolean}} describe
 */
export function shareMenu(host, describe) {
  const menu = new Menu("link", word(host, "share"), () => {
    const { about, canShare } = describe();
    const field = element("input", "");
    Object.assign(field, { readOnly: true, value: location.href, ariaLabel: host.words.link });
    field.onfocus = () => field.select();
    const copy = async () => {
      field.select();
      // A class server on plain HTTP has no clipboard object.
      if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
      else document.execCommand("copy");
      press.textContent = host.words.copied;
    };
    const press = button("", copy, host.words.copy);
    const form = canShare ? [element("div", "page-form", field, press)] : [];
    menu.body.replaceChildren(element("p", "", about), ...form);
  });
  return menu.node;
}

/**
 * What this tab last ran. It outlives a refresh, and no link can set it.
 * @typedef {{source?: string, code?: string, place?: string}} Ran
 * @returns {Ran}
 */
export function lastRun() {
  try {
    return JSON.parse(sessionStorage.getItem(RAN) ?? "{}");
  } catch {
    return {};
  }
}

/** @param {Ran} ran */
export function rememberRun(ran) {
  try {
    sessionStorage.setItem(RAN, JSON.stringify(ran));
  } catch {
    // Without storage, a refresh opens like any other link, and no text is lost.
  }
}
