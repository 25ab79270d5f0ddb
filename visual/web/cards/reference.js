// The reference: a list of Tensor's names to search, beside one entry and its example.

import { element } from "../stage/dom.js";
import { Asker } from "./asker.js";
import { Panel, queryOf } from "./panel.js";
import { icon, labelled, newTabLink, pageLink, slot, word } from "./parts.js";
import { Picture } from "./picture.js";
import { lessonLink } from "./practice.js";
import { toolbar } from "./toolbar.js";

/** @import {LessonLink} from "./practice.js" */
/** @import {Host, RunPicture} from "./types.js" */

/**
 * @typedef {object} Entry
 * @property {string} name
 * @property {string} messages HTML, as are the next five.
 * @property {string} list
 * @property {string} opening
 * @property {string} support
 * @property {string} example
 * @property {string} smallPrint
 * @property {Record<string, [value: string, label: string][]>} filters
 * @property {RunPicture | null} picture
 * @property {LessonLink | null} lesson
 * @property {string} code
 * @property {string} docs
 */

const SEARCH_AFTER_MS = 120;

export class ReferenceCard {
  #name = "";
  #timer = 0;
  #list = new Panel((link) => this.#ask({ name: queryOf(link).name }));
  #opening = slot("page-prose page-api-opening");
  #waysOut = element("div", "page-row");
  #support = slot("page-prose page-api-support");
  #example = slot("page-stack");
  #smallPrint = slot("page-prose page-small");

  /**
   * @param {Host} host
   * @param {Entry} entry
   */
  constructor(host, entry) {
    this.host = host;
    this.asker = new Asker(host);
    this.asker.messages.innerHTML = entry.messages;
    this.picture = new Picture(host);
    this.search = labelled(host, "search", element("input", "page-search"));
    this.search.type = "search";
    this.search.oninput = () => {
      clearTimeout(this.#timer);
      this.#timer = window.setTimeout(() => this.#ask({ follow: true }), SEARCH_AFTER_MS);
    };
    this.filters = Object.keys(entry.filters).map((name) =>
      Object.assign(element("select", "page-select"), {
        name,
        onchange: () => this.#ask({ follow: true }),
      }),
    );
    const name = [word(host, "reference"), element("p", "", word(host, "referenceAbout"))];
    const parts = [this.#opening, this.#waysOut, this.#support, this.asker.status];
    parts.push(this.#example, this.picture.node, this.#smallPrint);
    const shown = element("div", "page-stack", ...parts);
    const bench = element("div", "page-reference", this.#list.node, shown);
    const bar = toolbar(name, this.search, ...this.filters);
    this.node = element("div", "page-stack page-tool", bar, this.asker.messages, bench);
    // The list can scroll to its chosen row only once it is on the page.
    queueMicrotask(() => this.#draw(entry, true));
  }

  reword() {
    return this.#ask({}, true);
  }

  close() {
    clearTimeout(this.#timer);
    this.asker.stop();
    this.picture.close();
  }

  /**
   * @param {{name?: string, follow?: boolean}} wanted
   * @param {boolean} [anew] Draw the entry even if it is the one on show.
   */
  async #ask(wanted, anew = false) {
    const filters = Object.fromEntries(this.filters.map(({ name, value }) => [name, value]));
    const request = { action: "reference", name: this.#name, search: this.search.value };
    const entry = await this.asker.ask({ ...request, ...filters, ...wanted });
    if (!entry) return;
    if (entry.name !== this.#name) this.host.setQuery(`name=${encodeURIComponent(entry.name)}`);
    this.#draw(entry, anew);
  }

  /**
   * @param {Entry} entry
   * @param {boolean} anew
   */
  #draw(entry, anew) {
    const { host } = this;
    this.#list.show(entry.list);
    if (!anew && entry.name === this.#name) return;
    this.#name = entry.name;
    this.search.placeholder = host.words.searchFor;
    for (const select of this.filters) {
      const [options, chosen] = [entry.filters[select.name], select.value];
      select.replaceChildren(...options.map(([value, label]) => new Option(label, value)));
      Object.assign(select, { value: chosen, ariaLabel: options[0][1] });
    }
    this.#opening.innerHTML = entry.opening;
    this.#support.innerHTML = entry.support;
    this.#example.innerHTML = entry.example;
    this.#smallPrint.innerHTML = entry.smallPrint;
    const edit = [icon("edit"), word(host, "editCode")];
    this.#waysOut.replaceChildren(
      pageLink(host, "playground", { code: entry.code }, "page-button", ...edit),
      ...lessonLink(host, entry.lesson, "page-button"),
      newTabLink(entry.docs, icon("outside"), word(host, "docs")),
    );
    if (entry.picture) this.picture.play(entry.picture);
    else this.picture.close();
  }
}
