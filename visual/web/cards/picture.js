// A card's picture: the stage, playing a run or showing one call.

import { element } from "../stage/dom.js";
import { Stage, program, still } from "../stage/stage.js";
import { slot, word } from "./parts.js";

/** @import {Options} from "../stage/player.js" */
/** @import {Plotly} from "../stage/types.js" */
/** @import {CallPicture, Host, RunPicture} from "./types.js" */

/** @type {Set<Stage>} */
const stages = new Set();
let theme = "light";

/** @param {string} name `light` or `dark`, for every picture on the page. */
export function setTheme(name) {
  theme = name;
  for (const stage of stages) stage.setTheme(name);
}

export class Picture {
  #legend = slot("page-prose page-small");
  #frame = slot("page-frame");
  node = element("div", "page-picture", this.#legend, this.#frame);
  /** The step that is showing. */
  step = 0;
  /** @type {Stage | null} */
  #stage = null;
  #turn = 0;

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
  }

  /**
   * @param {RunPicture} picture
   * @param {Partial<Options>} [options]
   */
  play({ reel, start, run }, options = {}) {
    /** @param {number} around */
    const onMissing = async (around) => {
      const more = await this.host.ask({ action: "scenes", run, around }).catch(() => null);
      return more?.reel ? more : { reason: more?.reason ?? this.host.words.unreachable };
    };
    /** @param {number} step */
    const onStep = (step) => {
      this.step = step;
      options.onStep?.(step);
    };
    const usual = { start, autoplay: true, loop: false, showCode: true };
    this.#legend.replaceChildren();
    this.#show((plotly) => program(plotly, reel, { ...usual, ...options, onStep, onMissing }));
  }

  /** @param {CallPicture | null} call */
  showCall(call) {
    if (!call) return this.close();
    this.#legend.innerHTML = call.legend;
    this.#show((plotly) => still(plotly, call.still));
  }

  /** @param {string} key The word that says why there is no picture. */
  showNothing(key) {
    this.close();
    this.#frame.append(element("p", "page-empty", word(this.host, key)));
  }

  close() {
    this.#turn += 1;
    if (this.#stage) stages.delete(this.#stage);
    this.#stage?.close();
    this.#stage = null;
    this.#legend.replaceChildren();
    this.#frame.replaceChildren();
  }

  /** @param {(plotly: Plotly) => import("../stage/stage.js").Content} content */
  async #show(content) {
    const turn = ++this.#turn;
    const plotly = await this.host.plotly.catch(() => null);
    if (turn !== this.#turn) return;
    if (!plotly) return this.showNothing("unloaded");
    if (!this.#stage) {
      this.#frame.replaceChildren();
      this.#stage = new Stage(this.#frame);
      this.#stage.setTheme(theme);
      stages.add(this.#stage);
    }
    this.#stage.show(content(plotly));
  }
}
