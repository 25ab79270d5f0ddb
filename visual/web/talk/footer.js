// The line at the foot of the screen: where the talk is, the room, and buttons for a pointer.

import { button, element, fill } from "../stage/dom.js";
import { spaced } from "./panels.js";

/** @import {Words} from "../stage/types.js" */
/** @import {Command} from "./commands.js" */
/** @import {Room} from "./room.js" */
/** @import {Show} from "./show.js" */

/** @type {Record<string, string>} */
const FACES = { previous: "←", next: "→", keys: "?" };

export class Footer {
  #title = element("span", "talk-title");
  #controls = element("div", "talk-tools talk-scrub");
  #room = element("span", "talk-room");
  #count = element("span", "talk-count");

  /**
   * @param {Command[]} commands
   * @param {Words} words
   */
  constructor(commands, words) {
    this.words = words;
    const buttons = Object.entries(FACES).map(([name, face]) => {
      const node = button("", () => commands.find((each) => each.name === name)?.act(), face);
      node.title = words[name];
      node.setAttribute("aria-label", words[name]);
      return node;
    });
    const tools = element("div", "talk-tools", ...buttons);
    const parts = [this.#title, this.#controls, tools, this.#room, this.#count];
    this.node = element("footer", "talk-footer", ...parts);
  }

  /**
   * @param {Show} show
   * @param {Room} room
   */
  refresh({ deck, detour, number, view }, { pass, tally }) {
    const { words } = this;
    this.#title.textContent = detour ? words.detour : deck.title;
    this.#title.classList.toggle("talk-detour", detour !== null);
    const controls = view?.player?.controls.node ?? null;
    if (controls !== this.#controls.firstChild) this.#controls.replaceChildren(controls ?? "");
    const here = fill(words.present, { count: tally?.present ?? 0 });
    const name = pass && fill(words.roomCode, { code: spaced(pass.code) });
    this.#room.textContent = name ? `${name} · ${here}` : "";
    const slides = deck.slides.length;
    this.#count.textContent = slides > 1 ? `${number + 1} / ${slides}` : "";
    this.node.style.setProperty("--share", String(slides > 1 ? number / (slides - 1) : 0));
  }
}
