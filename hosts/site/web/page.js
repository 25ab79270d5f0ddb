// One page's cards. Each opens at once with the reply that the build made for a new learner. Those
// that this learner has worked on are then opened again, by Python.

import { Mount } from "../../../visual/web/cards/main.js";
import { element } from "../../../visual/web/stage/dom.js";
import { colophon } from "./colophon.js";
import { address, pageData } from "./site.js";

/** @import {Host, Request} from "../../../visual/web/cards/types.js" */
/** @import {Plotly} from "../../../visual/web/stage/types.js" */
/** @import {CardData} from "./site.js" */
/** @import {Tutor} from "./tutor.js" */

export class Page {
  data = pageData();
  #main = /** @type {HTMLElement} */ (document.querySelector("main"));
  #parts = /** @type {HTMLElement[]} */ ([...this.#main.children]);
  /** @type {Map<number, Mount>} */
  #mounts = new Map();
  #isClosed = false;

  /**
   * @param {Tutor} tutor
   * @param {Promise<Plotly>} plotly
   * @param {(address: string) => void} go
   */
  constructor(tutor, plotly, go) {
    this.tutor = tutor;
    const isEmbedded = this.data.page.startsWith("embed/");
    /** @type {Host} */
    this.host = {
      plotly,
      words: this.data.words,
      presents: !isEmbedded,
      engineOnly: true,
      // An embedded playground keeps no draft that it could resume.
      ask: (request, asking) =>
        tutor.ask(isEmbedded ? { ...request, resume: undefined } : request, asking),
      address,
      go: (page, query) => (isEmbedded ? open(address(page, query)) : go(address(page, query))),
      query() {
        const query = new URLSearchParams(location.search);
        for (const name of ["backend", "lang"]) query.delete(name);
        return Object.fromEntries(query);
      },
      setQuery: (query) => {
        if (this.#isClosed || isEmbedded || location.search.slice(1) === query) return;
        history.replaceState(history.state, "", query ? `?${query}` : location.pathname);
      },
    };
  }

  async open() {
    const { host, data, tutor } = this;
    const { record } = tutor;
    const [worked, isLasting] = await Promise.all([record.worked(), record.shelf.isLasting()]);
    if (this.#isClosed) return;
    const isUsual = !worked.size && !Object.keys(host.query()).length;
    /** @type {number[]} */
    const own = [];
    for (const [place, { key, request, reply, isPartial }] of this.#cards) {
      const id = data.page === "embed/exercise" && { id: host.query().id ?? "" };
      this.#mount(place, { ...request, ...id }, key || (isUsual && !isPartial) ? reply : null);
      if (key && (isPartial || worked.has(key))) own.push(place);
      // Nothing may be typed over a draft that is still on its way.
      this.#parts[place].inert = Boolean(key) && worked.has(key);
    }
    if (data.page === "home") {
      this.#main.append(colophon(host, () => this.#bringUpToDate(this.#texts)));
      if (worked.size) own.push(...this.#texts);
      for (const place of own) this.#parts[place].ariaBusy = "true";
    }
    if (record.lasting && !isLasting) {
      this.#main.prepend(element("div", "page-notice page-warning", host.words.notStored));
    }
    if (own.length) this.#bringUpToDate(own);
  }

  close() {
    this.#isClosed = true;
    for (const mount of this.#mounts.values()) mount.close();
  }

  /** @returns {[number, CardData][]} */
  get #cards() {
    return Object.entries(this.data.cards).map(([place, card]) => [Number(place), card]);
  }

  get #texts() {
    return [...this.#parts.keys()].filter((place) => !(place in this.data.cards));
  }

  /** @param {number[]} places */
  async #bringUpToDate(places) {
    /** @param {Request} request */
    const ask = (request) => this.host.ask(request).catch(() => null);
    const page = await ask({ action: "page", name: this.data.page });
    for (const place of places) {
      const part = page?.parts?.[place] ?? this.data.cards[place]?.request;
      const reply = page && typeof part === "object" && (await ask(part));
      if (this.#isClosed) return;
      if (typeof part === "string") this.#parts[place].innerHTML = part;
      else if (part) this.#mount(place, part, reply);
      Object.assign(this.#parts[place], { inert: false, ariaBusy: null });
    }
  }

  /**
   * @param {number} place
   * @param {Request} request
   * @param {unknown} reply With none, the card asks for itself, and shows why if that fails.
   */
  #mount(place, request, reply) {
    this.#mounts.get(place)?.close();
    this.#parts[place].replaceChildren();
    this.#mounts.set(place, new Mount(this.#parts[place], this.host, request, reply));
  }
}
