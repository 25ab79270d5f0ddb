// An exercise: its task, an editor, the verdict with its picture, hints and the solution.

import { button, element } from "../stage/dom.js";
import { Asker } from "./asker.js";
import { Editor } from "./editor.js";
import { icon, slot } from "./parts.js";
import { Picture } from "./picture.js";

/** @import {CallPicture, Host, Task} from "./types.js" */

/** @typedef {{solved: boolean, badge: string, help: {html: string, offers: object}}} State */
/** @typedef {State & {id: string, title: string, task: Task | null}} Exercise */

/** The parts of an open exercise. A lesson and a puzzle arrange them differently. */
export class Attempt {
  prompt = slot("page-prose");
  verdict = slot();
  help = slot("page-stack");
  /** @type {{action: string, source: string} | null} What the verdict or the picture is of. */
  #last = null;
  /** The last call that went wrong, which is the one worth watching. */
  #failing = {};

  /**
   * @param {Host} host
   * @param {Exercise} exercise
   * @param {Task} task
   * @param {(state: State) => void} onState
   */
  constructor(host, exercise, task, onState) {
    this.id = exercise.id;
    this.onState = onState;
    this.helper = new Asker(host);
    this.picture = new Picture(host);
    this.target = new Picture(host);
    this.editor = new Editor(host, task.draft, {
      check: () => this.#submit("check"),
      watch: () => this.#submit("watch"),
      reset: () => this.#reset(task.starter),
    });
    this.work = [this.prompt, this.editor.node, this.editor.asker.messages, this.verdict];
    this.pictures = [this.picture.node, this.target.node];
    this.helping = [this.help, this.helper.messages];
    this.#describe(exercise, task);
  }

  /** @param {Exercise} exercise The same, in another language. */
  async reword(exercise) {
    if (exercise.task) this.#describe(exercise, exercise.task);
    if (this.editor.asker.busy) return;
    this.editor.asker.messages.replaceChildren();
    if (!this.#last) return;
    const { action, source } = this.#last;
    const extra = action === "check" ? { again: true } : this.#failing;
    this.#show(action, await this.editor.asker.ask({ action, id: this.id, source, ...extra }));
  }

  close() {
    this.editor.close();
    this.picture.close();
    this.target.close();
  }

  /**
   * @param {State} state
   * @param {{prompt: string, target: CallPicture | null}} task
   */
  #describe(state, { prompt, target }) {
    this.prompt.innerHTML = prompt;
    this.target.showCall(target);
    this.#showHelp(state);
  }

  /** @param {"check" | "watch"} action */
  async #submit(action) {
    const request = { action, id: this.id, ...(action === "watch" && this.#failing) };
    this.#show(action, await this.editor.submit(request));
  }

  /**
   * @param {string} action
   * @param {any} reply
   */
  #show(action, reply) {
    if (!reply) return;
    this.#last = { action, source: reply.source };
    this.verdict.innerHTML = reply.verdict ?? "";
    this.target.node.classList.add("page-overtaken");
    if (action === "watch") return this.picture.play(reply.picture);
    this.#failing = reply.failing ?? {};
    this.picture.showCall(reply.call);
    this.#showHelp(reply);
    this.onState(reply);
  }

  /** @param {string} starter */
  #reset(starter) {
    this.editor.asker.stop();
    this.editor.replace(starter);
    this.#last = null;
    this.picture.close();
    this.target.node.classList.remove("page-overtaken");
    for (const part of [this.verdict, this.editor.asker.messages]) part.replaceChildren();
  }

  /** @param {State} state */
  #showHelp({ help }) {
    const offers = Object.entries(help.offers).map(([want, label]) => {
      const ask = async () => {
        const state = await this.helper.ask({ action: "help", id: this.id, want });
        if (!state) return;
        this.#showHelp(state);
        (this.help.querySelector("button") ?? this.help).focus({ preventScroll: true });
      };
      return button("page-quiet", ask, icon(want === "hint" ? "hint" : "solution"), label);
    });
    this.help.tabIndex = -1;
    this.help.innerHTML = help.html;
    if (offers.length) this.help.append(element("div", "page-row", ...offers));
  }
}

/** An exercise in a lesson, which folds. */
export class ExerciseCard {
  #title = element("span", "");
  #badge = element("span", "page-badge");
  #body = slot("page-stack");
  /** @type {Attempt | null} */
  #attempt = null;

  /**
   * @param {Host} host
   * @param {Exercise} exercise
   */
  constructor(host, exercise) {
    this.host = host;
    this.id = exercise.id;
    this.asker = new Asker(host);
    const label = element("span", "", this.#title, " ", this.#badge);
    this.fold = button("page-fold", () => this.#toggle(), icon("chevron"), label);
    const parts = [element("h3", "", this.fold), this.asker.messages, this.#body];
    this.node = element("section", "page-card page-exercise page-stack", ...parts);
    this.node.dataset.part = `card-exercise-${exercise.id}`;
    this.fold.ariaExpanded = "false";
    this.#draw(exercise);
  }

  async reword() {
    const exercise = await this.#open(!this.#attempt);
    if (exercise) await this.#attempt?.reword(exercise);
  }

  close() {
    this.asker.stop();
    this.#attempt?.close();
  }

  #toggle() {
    if (!this.#attempt) return this.#open(false);
    this.#body.hidden = !this.#body.hidden;
    this.fold.ariaExpanded = String(!this.#body.hidden);
  }

  /** @param {boolean} folded */
  async #open(folded) {
    const exercise = await this.asker.ask({ action: "exercise", id: this.id, folded });
    if (exercise) this.#draw(exercise);
    return exercise;
  }

  /** @param {Exercise} exercise */
  #draw(exercise) {
    this.#title.textContent = exercise.title;
    this.#showState(exercise);
    if (this.#attempt || !exercise.task) return;
    const attempt = new Attempt(this.host, exercise, exercise.task, (now) => this.#showState(now));
    this.#attempt = attempt;
    this.#body.append(...attempt.work, ...attempt.pictures, ...attempt.helping);
    this.fold.ariaExpanded = "true";
  }

  /** @param {State} state */
  #showState({ solved, badge }) {
    this.#badge.textContent = badge;
    this.#badge.classList.toggle("page-right", solved);
  }
}
