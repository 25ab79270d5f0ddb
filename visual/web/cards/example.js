// A program of the course as a live figure, which the learner can edit and run in place.

import { button, element } from "../stage/dom.js";
import { Asker } from "./asker.js";
import { backendSwitch, icon, slot, word } from "./parts.js";
import { Picture } from "./picture.js";
import { Workbench } from "./program.js";

/** @import {Host, RunPicture, StoredDraft} from "./types.js" */

/**
 * @typedef {object} Example
 * @property {string} key
 * @property {string} source
 * @property {StoredDraft} draft
 * @property {string} caption HTML.
 * @property {RunPicture} picture
 * @property {boolean} asImage
 * @property {string | null} fixedBackend
 * @property {string} ranOn
 * @property {string} messages HTML.
 */

export class ExampleCard {
  #caption = element("div", "page-prose page-legend");
  #ranOn = slot("page-ran-on");
  #editing = false;
  /** @type {Workbench | null} It is kept when it is closed, with its text and its undo. */
  #bench = null;

  /**
   * @param {Host} host
   * @param {Example} example
   */
  constructor(host, example) {
    this.host = host;
    this.example = example;
    this.backend = example.fixedBackend ?? "auto";
    this.asker = new Asker(host);
    this.picture = new Picture(host);
    this.edit = button("page-quiet page-edit", () => this.#startEditing());
    const choose = backendSwitch(host, this.backend, (backend) => this.#setBackend(backend));
    const tools = [this.asker.status, ...(example.fixedBackend ? [] : [choose]), this.edit];
    const legend = element("div", "page-figure-legend", this.#caption, ...tools);
    const parts = [this.picture.node, legend, this.asker.messages, this.#ranOn];
    this.node = element("div", "page-figure", ...parts);
    this.node.dataset.part = `figure-${example.key}`;
    this.#draw();
  }

  reword() {
    return this.#editing ? this.#bench?.reword() : this.#reopen();
  }

  close() {
    this.asker.stop();
    this.picture.close();
    this.#bench?.close();
  }

  /** @param {number} [start] */
  #draw(start) {
    const { picture, asImage, caption, ranOn, source, draft } = this.example;
    const from = start === undefined ? {} : { start, autoplay: false };
    this.picture.play(picture, { asImage, ...from });
    this.#caption.innerHTML = caption;
    this.#ranOn.textContent = ranOn;
    this.asker.messages.innerHTML = this.example.messages;
    const isOwn = (this.#bench?.editor.text ?? draft.text) !== source;
    this.edit.replaceChildren(icon("edit"), word(this.host, isOwn ? "myVersion" : "edit"));
  }

  async #reopen() {
    const { backend } = this;
    const request = { action: "example", key: this.example.key, backend };
    const example = await this.asker.ask(request, backend === "torch" ? "onTorch" : "running");
    if (!example) return;
    this.example = example;
    if (!this.#editing) this.#draw(this.picture.step);
  }

  /** @param {string} backend */
  #setBackend(backend) {
    this.backend = backend;
    return this.#editing ? this.#bench?.setBackend(backend) : this.#reopen();
  }

  #startEditing() {
    const { source, draft, picture } = this.example;
    const actions = { reset: () => bench.replaceAndRun(source), close: () => this.#stopEditing() };
    /** @type {Workbench} */
    const bench = (this.#bench ??= new Workbench(this.host, draft, { lines: 6, actions }));
    this.#editing = this.edit.hidden = true;
    bench.backend = this.backend;
    this.asker.stop();
    this.picture.close();
    for (const part of [this.#caption, this.#ranOn, this.asker.messages]) part.replaceChildren();
    this.node.prepend(bench.node);
    bench.node.hidden = false;
    const isOwn = bench.editor.text !== source;
    bench.opening = isOwn ? {} : { step: picture.start };
    if (isOwn) bench.reword();
    else bench.run();
    if (matchMedia("(pointer: fine)").matches)
      bench.editor.area.input.focus({ preventScroll: true });
  }

  #stopEditing() {
    this.#editing = this.edit.hidden = false;
    this.#bench?.editor.asker.stop();
    if (this.#bench) this.#bench.node.hidden = true;
    this.#draw(this.picture.step);
    this.edit.focus({ preventScroll: true });
    // The language or the back end may have changed meanwhile.
    return this.#reopen();
  }
}
