// The playground: any program, its picture, and a link to both.

import { button, element } from "../stage/dom.js";
import { isSameCode } from "./editor.js";
import { Menu, backendSwitch, icon, labelled, radios, slot, word } from "./parts.js";
import { Workbench } from "./program.js";
import { ExamplesMenu, lastRun, presenting, rememberRun, shareMenu, toolbar } from "./toolbar.js";

/** @import {Run} from "./program.js" */
/** @import {Host, Starter, StoredDraft} from "./types.js" */

/**
 * @typedef {object} Opening
 * @property {StoredDraft} draft
 * @property {string} problem HTML, as is `linked`.
 * @property {string} linked
 * @property {number | null} step
 * @property {string} backend
 * @property {boolean} runsUnasked
 * @property {Starter[]} starters
 * @property {[string, string][]} ports
 */

/** @param {Host} host */
export function playgroundRequest(host) {
  const [query, { code, place }] = [host.query(), lastRun()];
  return { action: "playground", query, resume: code && code === query.code ? place : "" };
}

export class PlaygroundCard {
  node = element("div", "page-stack page-tool");
  #problem = slot();
  #linked = slot("page-linked");
  #devices = slot();
  #waysOut = slot("page-row");

  /**
   * @param {Host} host
   * @param {Opening} opening
   */
  constructor(host, opening) {
    this.host = host;
    this.examples = new ExamplesMenu(host, (source) => this.bench.replaceAndRun(source));
    this.ports = new Menu("check", word(host, "ports"));
    this.bench = this.#open(opening);
  }

  async reword() {
    const resume = this.bench.editor.draft.place;
    const opening = await this.host.ask({ action: "playground", resume }).catch(() => null);
    this.#problem.replaceChildren();
    if (opening?.draft) this.#describe(opening, this.bench);
    this.#listDevices();
    await this.bench.reword();
  }

  close() {
    this.bench.close();
  }

  /** @param {Opening} opening */
  #open(opening) {
    const { host } = this;
    const bench = new Workbench(host, opening.draft, {
      lines: 8,
      onRun: (run) => this.#ran(run),
      onStep: (step) => this.#putInAddress(step),
    });
    bench.backend = opening.backend;
    const choose = backendSwitch(host, opening.backend, (backend) => {
      bench.setBackend(backend);
      this.#listDevices();
    });
    const tools = [this.examples.node, choose, this.#devices, this.ports.node, this.#waysOut];
    this.node.replaceChildren(toolbar([word(host, "playground")], ...tools), bench.node);
    bench.editor.node.after(this.#problem, this.#linked);
    this.#problem.innerHTML = opening.problem;
    this.#waysOut.replaceChildren();
    this.#describe(opening, bench);
    queueMicrotask(() => this.#listDevices());

    // A link's step holds for its first run, even if that has to wait for a press.
    bench.opening = { step: opening.step, paused: opening.step !== null };
    const hasRun = isSameCode(lastRun().source ?? "", bench.editor.text);
    if (!opening.problem && (opening.runsUnasked || hasRun)) bench.run();
    return bench;
  }

  /**
   * @param {Opening} opening
   * @param {Workbench} bench
   */
  #describe({ linked, starters, ports }, bench) {
    const { host } = this;
    this.examples.offer(starters);
    this.#linked.innerHTML = linked;
    const back = button("page-quiet", () => this.#backToDraft(), word(host, "myDraft"));
    this.#linked.firstElementChild?.append(back);
    /** @param {string} port */
    const name = (port) => ports.find(([id]) => id && id === port)?.[1] ?? word(host, "ports");
    /** @param {string} port */
    const setPort = (port) => {
      bench.port = port;
      this.ports.label.replaceChildren(name(port));
      bench.reword();
    };
    this.ports.label.replaceChildren(name(bench.port));
    const choices = labelled(host, "portsAbout", radios(ports, bench.port, setPort, "page-radios"));
    this.ports.body.replaceChildren(element("p", "", word(host, "portsAbout")), choices);
  }

  async #backToDraft() {
    const opening = await this.bench.editor.asker.ask({ action: "playground" });
    if (!opening) return;
    this.bench.close();
    this.host.setQuery("");
    this.bench = this.#open(opening);
  }

  /** A change of device runs nothing by itself: a GPU is not confined, so it waits for Run. */
  async #listDevices() {
    const { host, bench } = this;
    const wanted = () => bench.backend === "torch";
    const found = wanted() && (await host.ask({ action: "devices" }).catch(() => null));
    if (!wanted() || !found?.devices?.length) return this.#devices.replaceChildren();
    const menu = new Menu("chip", bench.device);
    /** @param {string} device */
    const choose = (device) => (menu.label.textContent = bench.device = device);
    const options = found.devices.map((/** @type {string} */ device) => [device, device]);
    menu.body.append(
      labelled(host, "device", radios(options, bench.device, choose, "page-radios")),
    );
    menu.body.insertAdjacentHTML("beforeend", found.about);
    this.#devices.replaceChildren(menu.node);
  }

  /** @param {Run} run */
  #ran({ source, code, noLink, picture }) {
    const { host, bench } = this;
    rememberRun({ source, code, place: bench.editor.draft.place });
    this.#problem.replaceChildren();
    if (!picture) this.#putInAddress(null);
    const about = () => ({ about: noLink || host.words.shareProgram, canShare: !noLink });
    const backend = bench.backend === "auto" ? "" : bench.backend;
    const comparing = [icon("compare"), word(host, "compare")];
    this.#waysOut.replaceChildren(
      ...(host.engineOnly
        ? []
        : [button("page-button", () => this.#compare(source), ...comparing)]),
      ...(code ? presenting(host, { backend, code }) : []),
      shareMenu(host, about),
    );
  }

  /**
   * A link never holds a device, so that none can start code on a GPU.
   * @param {number | null} step
   */
  #putInAddress(step) {
    const { backend, shown } = this.bench;
    const query = new URLSearchParams({ code: shown?.code ?? "" });
    if (backend !== "auto") query.set("backend", backend);
    if (step !== null) query.set("step", String(step + 1));
    this.host.setQuery(shown?.code ? String(query) : "");
  }

  /** @param {string} text */
  async #compare(text) {
    if (!(await this.bench.editor.asker.ask({ action: "save", place: "compare", text }))) return;
    this.host.go("compare");
  }
}
