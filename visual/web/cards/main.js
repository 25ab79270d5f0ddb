// The cards' entry point. A host mounts a card by the request that opens it.

import { button, element } from "../stage/dom.js";
import { Asker } from "./asker.js";
import { CompareCard } from "./compare.js";
import { ExampleCard } from "./example.js";
import { ExerciseCard } from "./exercise.js";
import { HomeworkCard } from "./homework.js";
import { LabCard } from "./lab.js";
import { NumpyCard } from "./numpy.js";
import { reword, word } from "./parts.js";
import { Picture } from "./picture.js";
import { PlaygroundCard, playgroundRequest } from "./playground.js";
import { PracticeCard } from "./practice.js";
import { PredictionCard } from "./prediction.js";
import { ReferenceCard } from "./reference.js";
import { MythsCard, PuzzlesCard } from "./tracks.js";

export { setTheme } from "./picture.js";

/** @import {Card, Host, Request, RunPicture} from "./types.js" */

/** The home page's picture, which plays round and round. */
class WelcomeCard extends Picture {
  /**
   * @param {Host} host
   * @param {RunPicture} picture
   */
  constructor(host, picture) {
    super(host);
    this.play(picture, { loop: true });
  }

  async reword() {
    const picture = await this.host.ask({ action: "welcome" }).catch(() => null);
    if (picture?.reel) this.play(picture, { loop: true });
  }
}

/** @type {Record<string, new (host: Host, reply: any) => Card>} */
const CARDS = {
  compare: CompareCard,
  example: ExampleCard,
  exercise: ExerciseCard,
  homework: HomeworkCard,
  lab: LabCard,
  myths: MythsCard,
  numpy: NumpyCard,
  playground: PlaygroundCard,
  practise: PracticeCard,
  predict: PredictionCard,
  puzzles: PuzzlesCard,
  reference: ReferenceCard,
  welcome: WelcomeCard,
};

/** @type {Record<string, (host: Host) => object>} What a whole page takes from its address. */
const FROM_ADDRESS = {
  lab: (host) => ({ query: host.query() }),
  myths: (host) => ({ id: host.query().myth }),
  numpy: (host) => ({ topic: host.query().topic }),
  playground: playgroundRequest,
  puzzles: (host) => ({ id: host.query().puzzle }),
  reference: (host) => ({ name: host.query().name }),
};

export class Mount {
  node = element("div", "page-cards");
  /** @type {Card | null} */
  #card = null;

  /**
   * @param {Element} parent
   * @param {Host} host
   * @param {Request} request
   * @param {any} [reply] To that request, if the host has it already.
   */
  constructor(parent, host, request, reply) {
    this.host = host;
    this.request = request;
    this.asker = new Asker(host);
    parent.append(this.node);
    if (reply && !reply.refused) this.#show(reply);
    else this.#open();
  }

  /** Call this when the host's language has changed. */
  reword() {
    reword(this.host, this.node);
    return this.#card ? this.#card.reword() : this.#open();
  }

  close() {
    this.asker.stop();
    this.#card?.close();
    this.node.remove();
  }

  async #open() {
    const { host, request, asker } = this;
    const again = button("page-button", () => this.#open(), word(host, "tryAgain"));
    const waiting = element("div", "page-stack page-opening-card", asker.status, asker.messages);
    this.node.replaceChildren(waiting);
    const reply = await asker.ask({ ...request, ...FROM_ADDRESS[request.action]?.(host) });
    if (reply) this.#show(reply);
    else waiting.append(again);
  }

  /** @param {any} reply */
  #show(reply) {
    this.#card = new CARDS[this.request.action](this.host, reply);
    this.node.replaceChildren(this.#card.node);
  }
}
