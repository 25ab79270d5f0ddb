// One item of a served assignment: its task or question, Check, Hand in, and later its mark.

import { element } from "../stage/dom.js";
import { AnswerForm } from "./answer-form.js";
import { Asker } from "./asker.js";
import { Editor } from "./editor.js";
import { slot } from "./parts.js";
import { Picture } from "./picture.js";

/** @import {Form} from "./answer-form.js" */
/** @import {CallPicture, Host, Task} from "./types.js" */

/**
 * @typedef {object} Item
 * @property {string} item
 * @property {string} student
 * @property {string} heading HTML, as are `text` and `foot`.
 * @property {string} [text]
 * @property {string} foot
 * @property {Task | null} task
 * @property {Form | null} form
 * @property {CallPicture | null} [call]
 */

export class HomeworkCard {
  #heading = slot("page-prose");
  #text = slot("page-stack");
  #verdict = slot();
  #foot = slot();
  /** The answer that the verdict is on. */
  #checked = "";

  /**
   * @param {Host} host
   * @param {Item} opened
   */
  constructor(host, opened) {
    const { item, student, task, form } = opened;
    this.about = { item, student };
    // Apart from the editor's, so that no later press can cut a hand-in short.
    this.clerk = new Asker(host);
    this.picture = new Picture(host);
    this.form = form && new AnswerForm(form, (answer) => this.#handIn(answer));
    /** @type {Editor | null} */
    this.editor =
      task &&
      new Editor(host, task.draft, {
        check: () => this.#check(),
        handIn: async () => (await this.#handIn(this.editor?.text ?? "")) && this.#check(),
        reset: () => this.editor?.replace(task.starter),
      });
    const inputs = [this.form?.node, this.editor?.node, this.editor?.asker.messages];
    const parts = [this.#heading, this.#text, ...inputs.flatMap((node) => node ?? [])];
    parts.push(this.clerk.messages, this.#verdict, this.picture.node, this.#foot);
    this.node = element("section", "page-card page-homework page-stack", ...parts);
    this.node.dataset.part = `card-homework-${item}`;
    this.#draw(opened);
  }

  async reword() {
    if (this.clerk.busy) return;
    const opened = await this.clerk.ask({ action: "homework", ...this.about });
    if (opened) this.#draw(opened);
    if (!this.#checked || !this.editor || this.editor.asker.busy) return;
    const request = { action: "rehearse", ...this.about, source: this.#checked };
    this.#showVerdict(await this.editor.asker.ask(request));
  }

  close() {
    this.editor?.close();
    this.picture.close();
  }

  /** @param {Item} opened */
  #draw({ heading, text, foot, task, form, call }) {
    this.#heading.innerHTML = heading;
    this.#text.innerHTML = task ? `<div class="page-prose">${task.prompt}</div>` : (text ?? "");
    this.#foot.innerHTML = foot;
    if (form) this.form?.show(form);
    this.picture.showCall(task?.target ?? call ?? null);
  }

  async #check() {
    this.#showVerdict(await this.editor?.submit({ action: "rehearse", ...this.about }));
  }

  /** @param {any} reply */
  #showVerdict(reply) {
    if (!reply) return;
    this.#checked = reply.source;
    this.#verdict.innerHTML = reply.verdict;
    this.picture.showCall(reply.call);
  }

  /** @param {string} answer */
  async #handIn(answer) {
    if (this.clerk.busy) return false;
    this.editor?.draft.save();
    const status = await this.clerk.ask({ action: "hand-in", ...this.about, answer });
    if (!status) return false;
    this.#heading.innerHTML = status.heading;
    this.#foot.innerHTML = status.foot;
    return true;
  }
}
