// One program on both back ends, with their steps side by side.

import { element } from "../stage/dom.js";
import { Editor, isSameCode } from "./editor.js";
import { Panel, queryOf } from "./panel.js";
import { slot, word } from "./parts.js";
import { Picture } from "./picture.js";
import { ExamplesMenu, lastRun, toolbar } from "./toolbar.js";

/** @import {Host, RunPicture, Starter, StoredDraft} from "./types.js" */

/** @typedef {{picture: RunPicture, output: string}} Side */
/** @typedef {{source: string, verdict: string, table: string, step: number, sides: Side[]}} Runs */
/** @typedef {{draft: StoredDraft, absent: string, runsUnasked: boolean, starters: Starter[]}} Opening */

export class CompareCard {
  /** @type {Runs | null} */
  #runs = null;
  #absent = slot();
  #verdict = slot();
  #table = new Panel((link) => this.#showStep(Number(queryOf(link).step)));

  /**
   * @param {Host} host
   * @param {Opening} opening
   */
  constructor(host, opening) {
    this.host = host;
    this.editor = new Editor(host, opening.draft, { runBoth: () => this.#run() }, 6);
    this.examples = new ExamplesMenu(host, (source) => {
      this.editor.replace(source);
      return this.#run();
    });
    this.sides = [word(host, "builtIn"), "PyTorch"].map((name) => {
      const [picture, output] = [new Picture(host), slot("page-prose page-console")];
      const title = element("p", "page-side-name", name);
      return { picture, output, node: element("div", "page-stack", title, picture.node, output) };
    });
    this.both = element("div", "page-halves page-both", ...this.sides.map(({ node }) => node));
    this.both.hidden = true;
    this.#verdict.append(element("p", "page-empty", word(host, "pressRunBoth")));
    const name = [word(host, "compare"), element("p", "", word(host, "compareAbout"))];
    const left = element("div", "page-stack", this.editor.node, this.editor.asker.messages);
    const right = element("div", "page-stack", this.#verdict, this.#table.node);
    const parts = opening.absent
      ? [toolbar(name), this.#absent]
      : [toolbar(name, this.examples.node), element("div", "page-bench", left, right), this.both];
    this.node = element("div", "page-stack page-tool", ...parts);
    this.#describe(opening);
    const hasRun = isSameCode(lastRun().source ?? "", this.editor.text);
    if (!opening.absent && (opening.runsUnasked || hasRun)) this.#run();
  }

  async reword() {
    const opening = await this.host.ask({ action: "compare" }).catch(() => null);
    if (opening?.draft) this.#describe(opening);
    if (!this.#runs || this.editor.asker.busy) return;
    const request = { action: "run-both", source: this.#runs.source };
    this.#show(await this.editor.asker.ask(request, "onTorch"));
  }

  close() {
    this.editor.close();
    for (const { picture } of this.sides) picture.close();
  }

  /** @param {Opening} opening */
  #describe({ absent, starters }) {
    this.#absent.innerHTML = absent;
    this.examples.offer(starters);
  }

  async #run() {
    this.#show(await this.editor.submit({ action: "run-both" }, "onTorch"));
  }

  /** @param {Runs | null} runs */
  #show(runs) {
    if (!runs) return;
    this.#runs = runs;
    this.#verdict.innerHTML = runs.verdict;
    this.#table.show(runs.table);
    this.both.hidden = false;
    this.#showStep(runs.step);
  }

  /** @param {number} start */
  #showStep(start) {
    this.#table.node.querySelectorAll("button").forEach((row, step) => {
      row.ariaPressed = String(step === start);
    });
    this.#runs?.sides.forEach(({ picture, output }, side) => {
      const shown = this.sides[side];
      shown.output.innerHTML = output;
      if (start >= picture.reel.frames.length) shown.picture.showNothing("noSuchStep");
      else shown.picture.play(picture, { start, autoplay: false, showCode: false });
    });
  }
}
