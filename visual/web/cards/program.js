// A workbench: an editor beside the picture of its last run, with notes and fixes underneath.

import { button, element } from "../stage/dom.js";
import { Editor, isSameCode } from "./editor.js";
import { slot, word } from "./parts.js";
import { Picture } from "./picture.js";

/** @import {Host, RunPicture, StoredDraft} from "./types.js" */

/**
 * @typedef {object} Run
 * @property {string} source
 * @property {RunPicture | null} picture
 * @property {number | null} errorLine
 * @property {string} output HTML, as are `notes` and `portability`.
 * @property {string} notes
 * @property {string} portability
 * @property {string} ranOn
 * @property {{html: string, label: string, source: string}[]} fixes
 * @property {string} code The program, packed for a link.
 * @property {string} noLink Why it could not be.
 */

/**
 * @typedef {object} Options
 * @property {number} lines
 * @property {Record<string, () => unknown>} [actions] Buttons after Run.
 * @property {boolean} [outputOnly] For code that is not PyTorch: no picture and no advice.
 * @property {(run: Run) => void} [onRun]
 * @property {(step: number) => void} [onStep]
 */

export class Workbench {
  backend = "auto";
  device = "cpu";
  port = "";
  /** @type {Run | null} */
  shown = null;
  /** @type {{step?: number | null, paused?: boolean}} Where the next run's picture starts. */
  opening = {};
  #results = slot("page-stack");

  /**
   * @param {Host} host
   * @param {StoredDraft} draft
   * @param {Options} options
   */
  constructor(host, draft, options) {
    this.host = host;
    this.options = options;
    const actions = { run: () => this.run(), ...options.actions };
    this.editor = new Editor(host, draft, actions, options.lines);
    this.editor.onChange = () => this.#mark();
    this.picture = new Picture(host);
    this.picture.showNothing("pressRun");
    this.stale = element("p", "page-stale", word(host, "stale"));
    this.stale.hidden = true;
    const { node, asker } = this.editor;
    this.words = element("div", "page-stack", node, asker.messages, this.#results);
    this.view = element("div", "page-bench-view", this.stale, this.picture.node);
    this.node = element("div", "page-bench", this.words, this.view);
  }

  /** Run what is in the editor. */
  async run() {
    const { backend, device, port } = this;
    const asked = this.#choices();
    const { step = null, paused = false } = this.opening;
    const request = { action: "run", backend, device, port, step, previous: this.shown?.source };
    const run = await this.editor.submit(request, backend === "torch" ? "onTorch" : "running");
    if (!run) return;
    this.#show(run, paused);
    await this.#catchUp(asked);
  }

  /** @param {string} source */
  replaceAndRun(source) {
    this.opening = {};
    this.editor.replace(source);
    return this.run();
  }

  /** @param {string} backend The program on show runs again on it, though never on a GPU. */
  setBackend(backend) {
    this.backend = backend;
    this.device = "cpu";
    return this.#again("");
  }

  /** Describe the run on show again, without running it where that can be helped. */
  reword() {
    if (this.editor.asker.busy) return;
    this.editor.asker.messages.replaceChildren();
    return this.#again(this.shown?.picture?.run ?? "");
  }

  close() {
    this.editor.close();
    this.picture.close();
  }

  #choices() {
    return { backend: this.backend, wording: `${this.port} ${this.host.words.language}` };
  }

  /**
   * Heed what was chosen while a reply was awaited.
   * @param {{backend: string, wording: string}} asked
   * @returns {Promise<void> | undefined}
   */
  #catchUp(asked) {
    const { backend, wording } = this.#choices();
    if (backend !== asked.backend) return this.#again("");
    return wording === asked.wording ? undefined : this.reword();
  }

  /** @param {string} reuse */
  async #again(reuse) {
    if (!this.shown) return;
    const { backend, port, shown, picture } = this;
    const asked = this.#choices();
    const request = { action: "run", source: shown.source, backend, port, reuse };
    const doing = backend === "torch" ? "onTorch" : "running";
    const run = await this.editor.asker.ask({ ...request, step: picture.step }, doing);
    if (!run) return;
    this.#show(run, true);
    await this.#catchUp(asked);
  }

  /**
   * @param {Run} run
   * @param {boolean} paused
   */
  #show(run, paused) {
    const { outputOnly, onStep, onRun } = this.options;
    this.shown = run;
    this.opening = {};
    const printed = slot("page-prose page-console");
    printed.innerHTML = run.output;
    this.#results.replaceChildren(printed);
    onRun?.(run);
    if (outputOnly) return this.#mark();
    printed.append(element("p", "", run.ranOn));
    this.#results.insertAdjacentHTML("beforeend", run.notes);
    this.#results.append(...run.fixes.map((fix) => this.#offer(fix, run.source)));
    this.#results.insertAdjacentHTML("beforeend", run.portability);
    /** @param {number} step */
    const follow = (step) => {
      this.#mark();
      onStep?.(step);
    };
    if (!run.picture) this.picture.showNothing("nothingRan");
    else this.picture.play(run.picture, { showCode: false, autoplay: !paused, onStep: follow });
    this.#mark();
  }

  /** The editor marks the running expression, while its text is still what ran. */
  #mark() {
    const { shown, editor, picture } = this;
    const isCurrent = shown !== null && isSameCode(shown.source, editor.text);
    this.stale.hidden = isCurrent || !shown?.picture;
    if (!isCurrent) return editor.area.mark(null);
    const frames = this.options.outputOnly ? [] : (shown.picture?.reel.frames ?? []);
    editor.area.mark(shown.errorLine, frames[picture.step]?.span);
  }

  /**
   * @param {Run["fixes"][number]} fix
   * @param {string} ran
   */
  #offer({ html, label, source: fixed }, ran) {
    const apply = async () => {
      const { text, asker } = this.editor;
      const reply = await asker.ask({ action: "fix", ran, fixed, text });
      if (reply) await (this.editor.text === text ? this.replaceAndRun(reply.text) : apply());
    };
    const said = slot("page-prose page-small");
    said.innerHTML = html;
    return element("div", "page-fix", said, button("page-button", apply, label));
  }
}
