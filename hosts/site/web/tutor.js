// Carries a request to the responder, makes the runs that it asks for, and stores what changed.

import { element } from "../../../visual/web/stage/dom.js";
import { LearnerRecord } from "./record.js";
import { Shelf } from "./shelf.js";
import { PLOTLY, notes } from "./site.js";
import { Status } from "./status.js";
import { Supplies } from "./supplies.js";
import { Workers } from "./workers.js";

/** @import {Asking, Request} from "../../../visual/web/cards/types.js" */
/** @import {PageData} from "./site.js" */
/** @import {Outcome} from "./workers.js" */

const PACKS = ["python", "libraries", "core", "teaching", "course"];
/** A request that asked for a different run each time would never end. */
const MOST_RUNS = 500;
const ONLY_STORING = ["save", "import-progress", "erase-progress"];
const LAST_RUN = "last run";

export class Tutor {
  /** @type {Promise<void> | null} */
  #started = null;
  /** @type {Worker | null} */
  #responder = null;
  /** @type {Map<number, (said: any) => void>} */
  #asked = new Map();
  #turn = 0;

  /**
   * @param {PageData} data
   * @param {{lasting: boolean}} options Whether the learner's work outlives the page.
   */
  constructor({ packs, words }, options) {
    const shelf = new Shelf({ lasting: true });
    this.status = new Status(words);
    this.record = new LearnerRecord(options.lasting ? shelf : new Shelf(options), options);
    this.supplies = new Supplies(packs, shelf);
    this.supplies.onProgress = (share) => this.status.show({ share });
    this.workers = new Workers(this.supplies);
  }

  /** It resolves when requests can be answered. After a failure, the next call tries again. */
  start() {
    return (this.#started ??= this.#start().catch((error) => {
      if (this.#responder) this.#fail(error);
      throw error;
    }));
  }

  /**
   * The cards' transport.
   * @param {Request} request
   * @param {Asking} [asking]
   */
  async ask(request, { signal } = {}) {
    if (request.action === "save") this.record.noteUnsaved(request);
    await this.start();
    if (request.as_file) await this.#order("addPlotly", await this.supplies.file(PLOTLY));
    const reply = await this.#answer(request, signal);
    if (request.action === "run" && reply.code) notes.set(LAST_RUN, reply.code);
    return reply;
  }

  /** @param {string | undefined} code A link's. */
  hasRun(code) {
    return notes.get(LAST_RUN) === code;
  }

  async #start() {
    this.status.show({ starting: true, failed: false });
    const { supplies, workers, record } = this;
    const left = record.unsavedPlaces();
    const responder = new Worker(new URL("responder-worker.js", import.meta.url), {
      type: "module",
    });
    responder.onmessage = ({ data }) => this.#asked.get(data.id)?.(data);
    responder.onerror = (event) => this.#fail(event.message);
    this.#responder = responder;
    const coming = Promise.all([supplies.packs(PACKS), supplies.bytecode(PACKS)]);
    const running = workers.fill();
    running?.catch(() => {});
    const [packs, bytecode] = await coming;
    await this.#order("start", { packs, bytecode });
    for (const place of left) {
      const save = record.unsaved(place);
      if (save) await this.#answer(save);
    }
    this.#keepBytecode();
    // Many requests run nothing, and need not wait for this.
    Promise.resolve(running).then(
      () => this.status.show({ starting: false }),
      (error) => this.#fail(error),
    );
  }

  /** @param {unknown} cause */
  #fail(cause) {
    console.error(cause);
    this.#responder?.terminate();
    this.#started = this.#responder = null;
    for (const hear of this.#asked.values()) hear({ failed: String(cause) });
    this.status.show({ starting: false, failed: true });
  }

  /**
   * @param {Request} request
   * @param {AbortSignal} [signal]
   */
  async #answer(request, signal) {
    // A browser's text may hold half of a surrogate pair, which UTF-8 cannot.
    const text = JSON.stringify(request, (_name, value) =>
      typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value,
    );
    const language = document.documentElement.lang;
    /** @type {Map<string, Outcome>} */
    const outcomes = new Map();
    while (outcomes.size < MOST_RUNS) {
      signal?.throwIfAborted();
      const stored = await this.record.read();
      const answer = await this.#order("answer", [text, language, stored, outcomes]);
      if (answer.job) {
        outcomes.set(answer.job, await this.workers.run(answer, signal));
        continue;
      }
      try {
        if (answer.record && !(await this.record.replace(stored, answer.record))) continue;
      } catch {
        return this.#notStored(request, JSON.parse(answer.reply));
      }
      if (request.action === "save") this.record.noteSaved(request);
      return JSON.parse(answer.reply);
    }
    throw new Error(`${request.action} asked for over ${MOST_RUNS} runs`);
  }

  /**
   * A verdict is worth showing even so.
   * @param {Request} request
   * @param {any} reply
   */
  #notStored({ action }, reply) {
    const reason = this.status.words.storageFull;
    const notice = element("div", "page-notice page-warning", reason).outerHTML;
    if (ONLY_STORING.includes(action)) return { reason, refused: notice };
    return { ...reply, messages: (reply.messages ?? "") + notice };
  }

  async #keepBytecode() {
    const compiled = await this.#order("bytecode").catch(() => null);
    if (compiled) this.supplies.keepBytecode(PACKS, compiled);
  }

  /**
   * @param {string} order One of responder-worker.js.
   * @param {unknown} [given]
   * @returns {Promise<any>}
   */
  #order(order, given) {
    const id = ++this.#turn;
    return new Promise((resolve, reject) => {
      if (!this.#responder) throw new Error("Python has ended");
      this.#asked.set(id, (said) => {
        this.#asked.delete(id);
        if (!("failed" in said)) return resolve(said.result);
        reject(new Error(said.failed));
        // The responder answers its own errors, so Python has failed. The next request starts anew.
        if (this.#responder) this.#fail(said.failed);
      });
      this.#responder.postMessage({ id, order, given });
    });
  }
}
