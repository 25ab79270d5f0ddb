// Follows the site's own links without loading anew, so that Python keeps running.

import { ROOT, address as addressOf, notes } from "./site.js";

/**
 * An author links to a page by its address in the app, such as `slices` or `/slices`.
 * @param {Event} event
 */
function mendLink({ target }) {
  const link = target instanceof Element ? target.closest("main a[href]") : null;
  const [, page, rest] = link?.getAttribute("href")?.match(/^\.?\/?([\w-]+)\/?([?#].*)?$/) ?? [];
  if (page) link?.setAttribute("href", addressOf(page) + (rest ?? ""));
}

export class Navigation {
  #turn = 0;
  #path = location.pathname;

  /**
   * @param {() => void} onLeave
   * @param {() => Promise<void>} onArrive
   */
  constructor(onLeave, onArrive) {
    this.onLeave = onLeave;
    this.onArrive = onArrive;
    // The head outlives its page, and the address that it was relative to.
    for (const link of document.head.querySelectorAll("link[rel=icon]")) {
      link.setAttribute("href", /** @type {HTMLLinkElement} */ (link).href);
    }
    for (const name of ["pointerover", "focusin", "click"]) addEventListener(name, mendLink);
    addEventListener("click", (event) => this.#clicked(event));
    addEventListener("popstate", () => {
      if (location.pathname !== this.#path || !location.hash) this.go(location.href, true);
    });
  }

  /**
   * @param {string} address
   * @param {boolean} [isBack] Whether the browser is at that address already.
   */
  async go(address, isBack = false) {
    const turn = ++this.#turn;
    const { documentElement: here } = document;
    const next = await fetch(address)
      .then((response) => response.text())
      .then((html) => new DOMParser().parseFromString(html, "text/html"))
      .catch(() => null);
    if (turn !== this.#turn) return;
    // A page of a newer build needs that build's scripts and Python.
    const isOurs = next && next.documentElement.dataset.version === here.dataset.version;
    if (!isOurs || !next.querySelector(".site-header")) {
      return isBack ? location.reload() : location.assign(address);
    }
    if (!isBack) history.replaceState({ top: scrollY }, "");
    this.onLeave();
    if (!isBack) history.pushState(null, "", address);
    this.#path = location.pathname;
    here.lang = next.documentElement.lang;
    document.title = next.title;
    document.body.replaceChildren(...next.body.childNodes);
    scrollTo(0, 0);
    await this.onArrive();
    if (isBack) scrollTo(0, history.state?.top ?? 0);
    // A screen reader and the Tab key carry on from the new page's start.
    const main = document.querySelector("main");
    if (main) Object.assign(main, { tabIndex: -1 }).focus({ preventScroll: true });
  }

  /** @param {MouseEvent} event */
  #clicked(event) {
    const link = event.target instanceof Element && event.target.closest("a[href]");
    if (!(link instanceof HTMLAnchorElement) || !link.href.startsWith(ROOT.href)) return;
    if (link.hreflang) {
      notes.set("language", link.hreflang);
      const query = new URLSearchParams(location.search);
      query.delete("lang");
      link.search = String(query);
    }
    const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
    if (!isPlain || event.defaultPrevented || link.target || link.hash) return;
    event.preventDefault();
    this.go(link.href);
  }
}
