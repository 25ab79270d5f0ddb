// Pairs of programs that look alike in NumPy and in PyTorch, and do different things.

import { element } from "../stage/dom.js";
import { Asker } from "./asker.js";
import { Panel, queryOf } from "./panel.js";
import { backendSwitch, slot } from "./parts.js";
import { Workbench } from "./program.js";

/** @import {Host, StoredDraft} from "./types.js" */

/** @typedef {{source: string, draft: StoredDraft}} Side */
/** @typedef {{topic: string, topics: string, text: string, messages: string, sides: Side[]}} Pair */

export class NumpyCard {
  #text = slot("page-prose page-claim");
  #pair = slot("page-stack");
  #topics = new Panel((link) => this.#choose(link));
  #backend = "auto";
  /** @type {Workbench[]} */
  #benches = [];

  /**
   * @param {Host} host
   * @param {Pair} pair
   */
  constructor(host, pair) {
    this.host = host;
    this.topic = pair.topic;
    this.asker = new Asker(host);
    this.asker.messages.innerHTML = pair.messages;
    const parts = [this.#topics.node, this.asker.messages, this.#text, this.#pair];
    this.node = element("div", "page-stack", ...parts);
    this.#describe(pair);
    this.#open(pair);
  }

  async reword() {
    const pair = await this.asker.ask({ action: "numpy", topic: this.topic });
    if (pair) this.#describe(pair);
    await Promise.all(this.#benches.map((bench) => bench.reword()));
  }

  close() {
    for (const bench of this.#benches) bench.close();
  }

  /** @param {string} link */
  async #choose(link) {
    await Promise.all(this.#benches.map((bench) => bench.editor.draft.save()));
    const pair = await this.asker.ask({ action: "numpy", topic: queryOf(link).topic });
    if (!pair) return;
    this.host.setQuery(link);
    this.#describe(pair);
    this.#open(pair);
  }

  /** @param {Pair} pair */
  #describe({ topic, topics, text }) {
    this.topic = topic;
    this.#topics.show(topics);
    this.#text.innerHTML = text;
  }

  /** @param {Pair} pair */
  #open({ sides }) {
    const lines = Math.max(...sides.map(({ source }) => source.split("\n").length));
    this.close();
    this.#benches = sides.map(({ source, draft }, side) => {
      const actions = { reset: () => bench.replaceAndRun(source) };
      /** @type {Workbench} */
      const bench = new Workbench(this.host, draft, { lines, actions, outputOnly: side === 0 });
      if (side) bench.backend = this.#backend;
      if (bench.editor.text === source) bench.run();
      return bench;
    });
    const [numpy, torch] = this.#benches;
    const choose = backendSwitch(this.host, this.#backend, (backend) => {
      torch.setBackend((this.#backend = backend));
    });
    numpy.words.prepend(element("div", "page-side-name", "NumPy"));
    torch.words.prepend(element("div", "page-side-name", "PyTorch", choose));
    this.#pair.replaceChildren(element("div", "page-halves", numpy.words, torch.words), torch.view);
  }
}
