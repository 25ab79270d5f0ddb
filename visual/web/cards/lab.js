// Any lab: its controls beside the picture of its code.

import { element } from "../stage/dom.js";
import { Asker } from "./asker.js";
import { Panel, queryOf } from "./panel.js";
import { icon, pageLink, slot, word } from "./parts.js";
import { Picture } from "./picture.js";
import { presenting, shareMenu, toolbar } from "./toolbar.js";

/** @import {Host, RunPicture} from "./types.js" */

/**
 * @typedef {object} Setting
 * @property {string} id
 * @property {string} title
 * @property {string} lede HTML, as are `messages` and `controls`.
 * @property {string} messages
 * @property {string} controls
 * @property {RunPicture} picture
 * @property {boolean} paused
 * @property {string} link
 * @property {string} code
 */

export class LabCard {
  #title = element("span", "");
  #lede = slot();
  #waysOut = element("div", "page-row");
  #panel = new Panel((link, dragged) => this.#set(link, dragged));

  /**
   * @param {Host} host
   * @param {Setting} setting
   */
  constructor(host, setting) {
    this.host = host;
    this.setting = setting;
    this.asker = new Asker(host);
    this.asker.messages.innerHTML = setting.messages;
    this.picture = new Picture(host);
    const bar = toolbar([this.#title, this.#lede], this.asker.status, this.#waysOut);
    const bench = element("div", "page-lab", this.#panel.node, this.picture.node);
    this.node = element("div", "page-stack page-tool", bar, this.asker.messages, bench);
    this.#draw(false);
  }

  reword() {
    return this.#set(`${this.setting.link}&step=${this.picture.step + 1}`, false);
  }

  close() {
    this.asker.stop();
    this.picture.close();
  }

  /**
   * @param {string} link
   * @param {boolean} dragged
   */
  async #set(link, dragged) {
    const request = { action: "lab", id: this.setting.id, query: queryOf(link) };
    const setting = await this.asker.ask(request);
    if (!setting) return;
    this.setting = setting;
    this.#draw(dragged);
  }

  /** @param {boolean} dragged A picture follows a slider at once. All else is played. */
  #draw(dragged) {
    const { host } = this;
    const { title, lede, controls, picture, paused, link, code } = this.setting;
    this.#title.textContent = title;
    this.#lede.innerHTML = lede;
    this.#panel.show(controls);
    this.#waysOut.replaceChildren(
      pageLink(host, "playground", { code }, "page-button", icon("edit"), word(host, "editCode")),
      ...presenting(host, { title, code }),
      shareMenu(host, () => ({ about: host.words.shareLab, canShare: true })),
    );
    /** @param {number} step */
    const onStep = (step) => host.setQuery(`${link}&step=${step + 1}`);
    this.picture.play(picture, { autoplay: !paused && !dragged, onStep });
  }
}
