// A code editor with its buttons, its draft and its history. It is the one owner of its text: all
// else reads `text` and calls `replace`, which can be undone and keeps the old text in the history.

import { button, element } from "../stage/dom.js";
import { Asker } from "./asker.js";
import { CodeArea } from "./code-area.js";
import { Draft } from "./draft.js";
import { labelled, word } from "./parts.js";

/** @import {Host, Request, StoredDraft} from "./types.js" */

const PREVIEW_LINES = 4;

export class Editor {
  onChange = () => {};
  #problem = element("p", "page-editor-problem");
  #history = element("div", "page-editor-history");
  #closing = new AbortController();

  /**
   * @param {Host} host
   * @param {StoredDraft} stored
   * @param {Record<string, () => unknown>} actions By word. Ctrl+Enter does the first.
   * @param {number} [lines] Its least height.
   */
  constructor(host, stored, actions, lines = 4) {
    this.host = host;
    this.asker = new Asker(host);
    this.draft = Draft.open(host, stored);
    this.draft.onProblem = () => (this.#problem.textContent = this.draft.problem);
    const buttons = Object.entries(actions).map(([key, act]) => button("", act, word(host, key)));
    const changed = (/** @type {boolean} */ replaces) => this.#changed(replaces);
    this.area = new CodeArea(this.draft.text, changed, () => buttons[0].click());
    labelled(host, "editor", this.area.input).onblur = () => this.draft.save();

    const shortcut = element("kbd", "", /Mac/.test(navigator.userAgent) ? "⌘ ↵" : "Ctrl ↵");
    shortcut.ariaHidden = "true";
    buttons[0].append(shortcut);
    this.undo = button("", () => this.area.travel(true), word(host, "undo"));
    this.opener = button(
      "",
      () => this.#showHistory(!!this.#history.hidden),
      word(host, "history"),
    );
    this.undo.hidden = this.#history.hidden = true;
    this.opener.ariaExpanded = "false";
    this.#problem.role = "status";
    const main = element("div", "page-editor-buttons", ...buttons);
    const aside = element("div", "page-editor-aside", this.undo, this.opener);
    const bar = element("div", "page-editor-bar", main, this.asker.status, aside);
    this.node = element("div", "page-editor", this.area.node, bar, this.#problem, this.#history);
    this.node.dataset.place = stored.place;
    this.node.style.setProperty("--lines", String(lines));

    const { signal } = this.#closing;
    addEventListener("focus", () => this.#catchUp(), { signal });
    document.addEventListener("visibilitychange", () => this.#catchUp(), { signal });
  }

  get text() {
    return this.area.text;
  }

  /** @param {string} text */
  replace(text) {
    this.area.replace(text);
  }

  /**
   * Send the text as a request's `source`. If it comes back tidied, and nothing has been typed
   * meanwhile, the tidied text takes its place.
   * @param {Request} request
   * @param {string} [doing]
   */
  async submit(request, doing) {
    const source = this.text;
    this.draft.save();
    if (!this.draft.fits) return null;
    const reply = await this.asker.ask({ ...request, source }, doing);
    if (reply && this.text === source && !isSameCode(reply.source, source)) {
      this.replace(reply.source);
    }
    return reply;
  }

  close() {
    this.#closing.abort();
    this.asker.stop();
    this.draft.save();
  }

  /** @param {boolean} replaces */
  #changed(replaces) {
    this.draft.change(this.text, replaces);
    this.undo.hidden = !this.area.undo.canUndo;
    this.onChange();
  }

  async #catchUp() {
    if (document.hidden) return void this.draft.save();
    const newer = await this.draft.newerText();
    if (newer !== null) this.replace(newer);
  }

  /** @param {boolean} open */
  async #showHistory(open) {
    this.opener.ariaExpanded = String(open);
    if (!open) return void (this.#history.hidden = true);
    await this.draft.save();
    const request = { action: "history", place: this.draft.place };
    const reply = await this.host.ask(request).catch(() => null);
    /** @type {{text: string, time: string}[]} */
    const drafts = reply?.drafts ?? [];
    const rows = drafts.filter(({ text }) => text !== this.text).map((each) => this.#row(each));
    const none = reply?.reason ?? word(this.host, reply ? "noHistory" : "unreachable");
    this.#history.replaceChildren(...(rows.length ? rows : [element("p", "", none)]));
    this.#history.hidden = false;
    this.#history.scrollIntoView({ block: "nearest" });
  }

  /** @param {{text: string, time: string}} draft */
  #row({ text, time }) {
    const style = /** @type {const} */ ({ dateStyle: "medium", timeStyle: "short" });
    const when = new Date(time).toLocaleString(this.host.words.language, style);
    // Drafts of one program tend to start alike, so show where this one parts from the editor's.
    const [lines, now] = [text.trimEnd().split("\n"), this.text.split("\n")];
    const parting = lines.findIndex((line, number) => line !== now[number]);
    const first = Math.max(Math.min(parting, lines.length - PREVIEW_LINES), 0);
    const preview = lines.slice(first, first + PREVIEW_LINES).join("\n");
    const reopen = () => {
      this.replace(text);
      this.#showHistory(false);
      this.opener.focus();
    };
    return button("", reopen, element("time", "", when), element("code", "", preview));
  }
}

/**
 * @param {string} first
 * @param {string} second
 */
export function isSameCode(first, second) {
  return first.trimEnd() === second.trimEnd();
}
