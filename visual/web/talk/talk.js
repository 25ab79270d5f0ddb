// The presenter's page: it joins the slides to the keys and the room.

import { element, fill } from "../stage/dom.js";
import { commandsOf } from "./commands.js";
import { Footer } from "./footer.js";
import { recall, remember } from "./memory.js";
import { showDoors, showEditor, showKeys } from "./panels.js";
import { Room, isGone } from "./room.js";
import { Refusal } from "./server.js";
import { Show } from "./show.js";

/** @import {Plotly, Words} from "../stage/types.js" */
/** @import {Deck} from "./types.js" */

/**
 * What it takes to change a slide's code and to export. An exported file has none.
 * @typedef {object} Backstage
 * @property {(edit: {source: string, original: string}) => Promise<Deck>} run
 * @property {() => unknown} download
 */

const THEMES = ["contrast", "light", "dark"];
const IDLE_MS = 2500;
const NOTICE_MS = 6000;

export class Talk {
  node = element("div", "tt-stage talk");
  #notice = element("p", "talk-notice");
  #timers = { idle: 0, notice: 0 };
  /** @type {Map<number, string>} What was last typed into the editor, for each slide. */
  #drafts = new Map();
  /** @type {unknown} The view that the room's tally belongs to. */
  #tallied = null;
  /** @type {EventTarget | null} */
  #tabbedTo = null;

  /**
   * @param {{deck: Deck, words: Words, served: boolean}} data Only a served talk has a room.
   * @param {Plotly} plotly
   * @param {Backstage | null} backstage
   */
  constructor({ deck, words, served }, plotly, backstage) {
    this.backstage = backstage;
    this.words = words;
    this.served = served;
    /** @type {Show} */
    this.show = new Show(deck, plotly, words, () => this.#moved());
    this.room = new Room(
      () => this.show.place,
      () => this.#refresh(),
      (error) => this.#say(isGone(error) ? words.roomGone : this.#reason(error)),
    );
    this.commands = commandsOf(this);
    this.footer = new Footer(this.commands, words);
    this.#notice.setAttribute("role", "alert");
    this.node.append(this.show.node, this.footer.node, this.#notice);
    this.node.dataset.theme = recall("localStorage", "theme") ?? (backstage ? "contrast" : "light");
  }

  start() {
    document.body.append(this.node);
    this.show.resume();
    if (this.served) this.room.resume();
    if (this.show.slide.kind === "unrun") this.edit();
    // In the capture phase, so that a clicker works wherever the focus has been left.
    addEventListener("keydown", (event) => this.#press(event), true);
    addEventListener("hashchange", () => this.show.resume());
    addEventListener("resize", () => this.show.view?.layOut?.());
    // An image has no size until it has loaded.
    const onLoad = (/** @type {Event} */ { target }) =>
      target instanceof HTMLImageElement && this.show.view?.layOut?.();
    this.show.node.addEventListener("load", onLoad, true);
    addEventListener("pointermove", () => this.#wake());
    addEventListener("pointerdown", () => this.blank(false));
    addEventListener("keyup", ({ key, target }) => {
      if (key === "Tab") this.#tabbedTo = target;
    });
  }

  /** With a room, a question has two more beats: the vote opens, and the vote closes. */
  next() {
    const { tally } = this.room;
    if (this.#isAsking() && tally && (tally.voting || !tally.round)) this.toggleVote();
    else this.show.next();
  }

  /** Leaving a question closes its vote, which a slip of the thumb must not do. */
  previous() {
    if (this.#isAsking() && this.room.tally?.voting) this.#say(this.words.stillOpen);
    else this.show.previous();
  }

  toggleVote() {
    if (!this.room.pass) this.invite();
    else if (this.#isAsking()) this.room.follow(!this.room.tally?.voting);
    else this.#say(this.words.noQuestion);
  }

  async invite() {
    try {
      const doors = await this.room.open();
      const end = () => this.room.end().catch((error) => this.#say(this.#reason(error)));
      if (this.#panel) return;
      showDoors(this.node, this.room.pass?.code ?? "", doors, end, this.words);
      this.#refresh();
    } catch (error) {
      this.#say(this.#reason(error));
    }
  }

  /** On a slide of prose, the code is that of the latest slide that had some. */
  edit() {
    const { backstage } = this;
    if (!backstage) return;
    const { deck, number, slide } = this.show;
    const sourced = deck.slides.slice(0, number + 1).findLast((each) => "source" in each);
    const original = sourced?.source ?? "import torch\n";
    const shown = "source" in slide ? slide.source : original;
    const draft = {
      source: this.#drafts.get(number) ?? shown,
      warning: slide.kind === "unrun" ? this.words.unrun : "",
      typed: (/** @type {string} */ text) => this.#drafts.set(number, text),
    };
    /** @param {string} source */
    const run = async (source) => {
      try {
        const body = { source, original: slide.kind === "unrun" ? "" : original };
        this.show.takeDetour(await backstage.run(body));
        this.#drafts.delete(number);
        return "";
      } catch (error) {
        return this.#reason(error);
      }
    };
    showEditor(this.node, draft, run, this.words);
  }

  /** @param {boolean} blanked */
  blank(blanked) {
    this.node.classList.toggle("talk-blank", blanked);
  }

  nextTheme() {
    const { dataset } = this.node;
    dataset.theme = THEMES[(THEMES.indexOf(dataset.theme ?? "") + 1) % THEMES.length];
    remember("localStorage", "theme", dataset.theme);
    this.show.view?.layOut?.();
  }

  listKeys() {
    showKeys(this.node, this.commands, this.words);
  }

  get #panel() {
    return /** @type {HTMLDialogElement | null} */ (this.node.querySelector("dialog[open]"));
  }

  #isAsking() {
    return this.show.slide.kind === "question" && this.show.beat === 0;
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { target, ctrlKey, metaKey, altKey } = event;
    const key = event.key.toLowerCase();
    const command = this.commands.find(({ keys }) => keys.includes(key));
    const panel = this.#panel;
    if (ctrlKey || metaKey || altKey || !command || panel?.matches(".talk-editor")) return;
    // Whatever was reached by Tab keeps the keys that work it.
    const keeps = key === " " ? "button" : key.startsWith("arrow") ? ".tt-room *, input" : null;
    if (keeps && target instanceof Element && target.matches(keeps) && this.#tabbedTo === target) {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
    if (this.node.classList.contains("talk-blank")) this.blank(false);
    else if (panel) panel.close();
    else if (key === " " && event.shiftKey) this.previous();
    // A held key must not run through a vote and its answer.
    else if (!(event.repeat && this.#isAsking())) command.act();
  }

  #moved() {
    if (this.#tallied !== this.show.view) this.room.forgetVotes();
    this.#tallied = this.show.view;
    this.room.follow();
    this.#refresh();
  }

  #refresh() {
    const { tally } = this.room;
    if (!tally?.voting && this.#notice.textContent === this.words.stillOpen) this.#say("");
    this.footer.refresh(this.show, this.room);
    this.show.view?.tally?.(tally);
    const present = this.node.querySelector(".talk-present");
    if (present) present.textContent = fill(this.words.present, { count: tally?.present ?? 0 });
  }

  #wake() {
    this.node.classList.add("talk-awake");
    clearTimeout(this.#timers.idle);
    this.#timers.idle = setTimeout(() => this.node.classList.remove("talk-awake"), IDLE_MS);
  }

  /** @param {unknown} error */
  #reason(error) {
    return error instanceof Refusal ? error.message : this.words.unreachable;
  }

  /** @param {string} text */
  #say(text) {
    if (this.#notice.textContent !== text) this.#notice.textContent = text;
    clearTimeout(this.#timers.notice);
    this.#timers.notice = setTimeout(() => this.#notice.replaceChildren(), NOTICE_MS);
  }
}
