// Keeps two sandboxed workers for learners' code, gives them jobs, and replaces one that is stuck.

import { element } from "../../../visual/web/stage/dom.js";

/** @import {Supplies} from "./supplies.js" */
/** @typedef {{frames: Uint8Array, stopped?: string, detail?: string, status?: number}} Outcome */
/** @typedef {{job: string, preload: string[]}} Order */

const COUNT = 2;
const PACKS = ["python", "core"];
const POLICY = "default-src 'none'; script-src 'unsafe-inline' blob: 'wasm-unsafe-eval'";
/** Past the time limit, a worker has this long to stop itself and name the line. */
const GRACE_MS = 1500;
/** A run that nobody waits for has this long to end, which costs less than a new worker. */
const ABANDONED_MS = 400;

/** A frame that was kept from running says nothing. A slow phone needs a small part of this. */
const START_MS = 600_000;

class Sandbox {
  isSpent = false;
  isEnded = false;
  /** @type {((said: any) => void) | null} */
  listener = null;
  #loaded = new Set(["tensor_tutor.tutor.exercises.worker"]);
  #frame = element("iframe", "");
  #toWorker = new MessageChannel();
  #toFrame = new MessageChannel();

  /** @param {Supplies} supplies */
  constructor(supplies) {
    this.supplies = supplies;
  }

  async start() {
    const { supplies } = this;
    const [own, ...scripts] = await supplies.scripts("sandbox.js", "python.js", "run-worker.js");
    const [packs, bytecode] = await Promise.all([supplies.packs(PACKS), supplies.bytecode(PACKS)]);
    const frame = this.#frame;
    frame.hidden = true;
    frame.setAttribute("sandbox", "allow-scripts");
    const policy = `<meta http-equiv="Content-Security-Policy" content="${POLICY}">`;
    frame.srcdoc = `${policy}<script>${own}</script>`;
    const ports = [this.#toWorker.port2, this.#toFrame.port2];
    frame.onload = () => frame.contentWindow?.postMessage(null, "*", ports);
    // The body is replaced from page to page.
    document.documentElement.append(frame);
    this.#toWorker.port1.onmessage = ({ data }) => this.#hear(data);
    this.#toFrame.port1.onmessage = ({ data }) => this.#hear({ failed: data });
    this.#toWorker.port1.postMessage({ scripts, packs, bytecode });
    await new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error("The worker did not start")), START_MS);
      this.listener = (said) => {
        if (said.ready) resolve(null);
        if ("failed" in said) reject(new Error(said.failed));
      };
    });
    this.listener = null;
  }

  /**
   * @param {Order} order
   * @param {ArrayBuffer | undefined} numpy
   * @param {AbortSignal} [signal]
   * @returns {Promise<Outcome>}
   */
  run({ job, preload: wanted }, numpy, signal) {
    const { seconds, slack, reply_mb: replyMb } = JSON.parse(job).limits;
    const preload = wanted.filter((name) => !this.#loaded.has(name));
    const pack = preload.includes("numpy") ? numpy : undefined;
    for (const name of preload) this.#loaded.add(name);
    this.#toWorker.port1.postMessage({ job, preload, pack });
    return new Promise((resolve) => {
      /** @type {Uint8Array[]} */
      const parts = [];
      /** @type {number[]} */
      const timers = [];
      let size = 0;
      /** @param {Omit<Outcome, "frames">} ending */
      const finish = (ending) => {
        timers.forEach(clearTimeout);
        signal?.removeEventListener("abort", abandon);
        this.listener = null;
        if (ending.stopped || this.isSpent) this.end();
        const frames = new Uint8Array(size);
        parts.reduce((at, part) => (frames.set(part, at), at + part.length), 0);
        resolve({ ...ending, frames });
      };
      /** @param {number} wait */
      const stopAfter = (wait) => timers.push(setTimeout(() => finish({ stopped: "time" }), wait));
      const abandon = () => timers.length && stopAfter(ABANDONED_MS);
      signal?.addEventListener("abort", abandon);
      this.listener = (said) => {
        if (said.begun)
          stopAfter(signal?.aborted ? ABANDONED_MS : 1000 * seconds * slack + GRACE_MS);
        if (said.frames instanceof Uint8Array) {
          parts.push(said.frames);
          size += said.frames.length;
          if (size > 2 * replyMb * 2 ** 20) finish({ stopped: "reply" });
        }
        if ("failed" in said) finish({ stopped: "crash", detail: String(said.failed) });
        else if (said.done?.stopped) finish({ stopped: "crash", detail: String(said.done.detail) });
        else if (said.done) finish({ status: said.done.status | 0 });
      };
    });
  }

  end() {
    this.isEnded = true;
    this.#toWorker.port1.close();
    this.#toFrame.port1.postMessage("end");
    setTimeout(() => this.#frame.remove(), 100);
  }

  /** @param {any} said Untrusted, once the worker is spent. */
  #hear(said) {
    if (said?.spent) this.isSpent = true;
    else if (said?.compiled && !this.isSpent) this.supplies.keepBytecode(PACKS, said.compiled);
    else this.listener?.(Object(said));
  }
}

export class Workers {
  /** @type {Sandbox[]} */
  #all = [];
  /** @type {Promise<void> | null} */
  #starting = null;
  /** @type {(() => void)[]} Jobs that wait for a worker to become free. */
  #waiting = [];

  /** @param {Supplies} supplies */
  constructor(supplies) {
    this.supplies = supplies;
  }

  /** Starts a worker if one is lacking. One at a time, so that the next has the first's bytecode. */
  fill() {
    this.#all = this.#all.filter((worker) => !worker.isEnded);
    if (this.#all.length >= COUNT) return null;
    return (this.#starting ??= this.#add());
  }

  addSpare() {
    // A job that needs the spare meets the same fault, and reports it.
    this.fill()?.catch(() => {});
  }

  /**
   * @param {Order} order
   * @param {AbortSignal} [signal]
   * @returns {Promise<Outcome>}
   */
  async run(order, signal) {
    const [numpy] = await this.supplies.packs(order.preload.includes("numpy") ? ["numpy"] : []);
    for (;;) {
      signal?.throwIfAborted();
      const free = this.#all.find((worker) => !worker.isEnded && !worker.listener);
      if (free) return free.run(order, numpy, signal).finally(() => this.#freed());
      const freed = new Promise((wake) => this.#waiting.push(() => wake(null)));
      await Promise.race([freed, this.fill() ?? freed]);
    }
  }

  async #add() {
    const worker = new Sandbox(this.supplies);
    try {
      await worker.start();
    } catch (error) {
      worker.end();
      throw error;
    } finally {
      this.#starting = null;
    }
    this.#all.push(worker);
    for (const wake of this.#waiting.splice(0)) wake();
  }

  #freed() {
    for (const wake of this.#waiting.splice(0)) wake();
    this.addSpare();
  }
}
