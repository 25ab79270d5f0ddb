// Endless generated questions, one at a time.

import { button, element } from "../stage/dom.js";
import { icon, pageLink, slot, word } from "./parts.js";
import { Picture } from "./picture.js";
import { QuestionCard } from "./prediction.js";

/** @import {Posed} from "./prediction.js" */
/** @import {Host, RunPicture} from "./types.js" */

/** @typedef {{page: string, label: string}} LessonLink */
/** @typedef {{picture: RunPicture, lesson: LessonLink | null, code: string}} After */
/** @typedef {Posed & {after: After | null, lessons: [string, string][], record: string}} Practice */

export class PracticeCard {
  #key = "";
  #lessons = element("select", "page-select");
  #record = slot("page-prose page-small");

  /**
   * @param {Host} host
   * @param {Practice} practice
   */
  constructor(host, practice) {
    this.host = host;
    this.card = new QuestionCard(host, (answer) => this.#ask({ key: this.#key, answer }));
    this.picture = new Picture(host);
    this.#lessons.onchange = () => this.#ask({});
    const choice = element("label", "page-field", word(host, "askAbout"), this.#lessons);
    const foot = element("div", "page-stack page-measured", choice, this.#record);
    foot.dataset.part = "practice-record";
    this.node = element("div", "page-stack", this.card.node, this.picture.node, foot);
    this.#draw(practice);
  }

  reword() {
    return this.#ask({ key: this.#key });
  }

  close() {
    this.card.asker.stop();
    this.picture.close();
  }

  /** @param {{key?: string, answer?: string}} which With no key, the next question. */
  async #ask(which) {
    const request = { action: "practise", lesson: this.#lessons.value, ...which };
    const practice = await this.card.asker.ask(request);
    if (practice) this.#draw(practice);
  }

  /** @param {Practice} practice */
  #draw(practice) {
    const { host, card } = this;
    const { after, lessons } = practice;
    const chosen = this.#lessons.value;
    this.#key = practice.key;
    card.show(practice);
    this.#lessons.replaceChildren(...lessons.map(([id, title]) => new Option(title, id)));
    this.#lessons.value = chosen;
    this.#record.innerHTML = practice.record;
    card.onward.replaceChildren();
    if (!after) return this.picture.close();
    const edit = [icon("edit"), word(host, "edit")];
    card.onward.append(
      button("page-button page-primary", () => this.#ask({}), word(host, "nextQuestion")),
      ...lessonLink(host, after.lesson),
      pageLink(host, "playground", { code: after.code }, "page-quiet", ...edit),
    );
    this.picture.play(after.picture);
  }
}

/**
 * @param {Host} host
 * @param {LessonLink | null} lesson
 * @param {string} [style]
 */
export function lessonLink(host, lesson, style = "page-quiet") {
  return lesson ? [pageLink(host, lesson.page, {}, style, icon("book"), lesson.label)] : [];
}
