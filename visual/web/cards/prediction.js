// A question to answer before the picture that settles it is shown.

import { element } from "../stage/dom.js";
import { AnswerForm } from "./answer-form.js";
import { Asker } from "./asker.js";
import { ExampleCard } from "./example.js";
import { slot, word } from "./parts.js";

/** @import {Form} from "./answer-form.js" */
/** @import {Example} from "./example.js" */
/** @import {Host} from "./types.js" */

/**
 * @typedef {object} Posed
 * @property {string} key
 * @property {string} question HTML, as is `verdict`.
 * @property {string} verdict
 * @property {Form | null} form
 * @property {boolean} answered
 */

/** The card itself: the question, and its form or its verdict. Practice shows it too. */
export class QuestionCard {
  /** Where to go from here, once it is answered. */
  onward = slot("page-row");
  #question = slot("page-stack");
  #answer = slot();
  /** @type {AnswerForm | null} */
  #form = null;
  #key = "";

  /**
   * @param {Host} host
   * @param {(answer: string) => unknown} onAnswer
   */
  constructor(host, onAnswer) {
    this.asker = new Asker(host);
    this.onAnswer = onAnswer;
    const { messages, status } = this.asker;
    const parts = [this.#question, this.#answer, messages, status, this.onward];
    this.node = element("section", "page-card page-stack", ...parts);
    this.#answer.tabIndex = -1;
  }

  /** @param {Posed} posed */
  show({ key, question, verdict, form }) {
    this.#question.innerHTML = question;
    if (form && this.#form && key === this.#key) return this.#form.show(form);
    const hadFocus = this.node.contains(document.activeElement);
    this.#key = key;
    this.#form = form && new AnswerForm(form, (answer) => this.onAnswer(answer));
    if (this.#form) this.#answer.replaceChildren(this.#form.node);
    else this.#answer.innerHTML = verdict;
    // The control that had the focus has gone. The keyboard carries on from here.
    if (hadFocus) this.#answer.focus({ preventScroll: true });
  }
}

export class PredictionCard {
  onAnswered = () => {};
  #figure = slot();
  #sequel = slot("page-sequel page-stack");
  /** @type {ExampleCard | null} */
  #example = null;

  /**
   * @param {Host} host
   * @param {Posed & {example: Example | null, sequel: string}} posed
   */
  constructor(host, posed) {
    this.host = host;
    this.key = posed.key;
    this.card = new QuestionCard(host, async (answer) => {
      if (await this.#ask(answer)) this.onAnswered();
    });
    this.card.node.dataset.part = `card-predict-${posed.key}`;
    this.peek = element("details", "page-peek", element("summary", "", word(host, "readOn")));
    this.node = element("div", "page-stack", this.card.node, this.#figure, this.peek);
    this.#draw(posed);
  }

  reword() {
    this.#example?.reword();
    return this.#ask(null);
  }

  close() {
    this.card.asker.stop();
    this.#example?.close();
  }

  /** @param {string | null} answer */
  async #ask(answer) {
    const posed = await this.card.asker.ask({ action: "predict", key: this.key, answer });
    if (posed) this.#draw(posed);
    return posed;
  }

  /** @param {Posed & {example: Example | null, sequel: string}} posed */
  #draw(posed) {
    this.card.show(posed);
    if (posed.example && !this.#example) {
      this.#example = new ExampleCard(this.host, posed.example);
      this.#figure.append(this.#example.node);
    }
    // The text that follows tends to give the answer away, so it waits for one.
    this.#sequel.innerHTML = posed.sequel;
    this.peek.hidden = posed.answered || !posed.sequel;
    (posed.answered ? this.node : this.peek).append(this.#sequel);
  }
}
