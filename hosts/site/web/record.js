// The learner's record, which browser/record.py reads and writes, and drafts on their way to it.

import { notes } from "./site.js";

/** @import {Request} from "../../../visual/web/cards/types.js" */
/** @import {Shelf} from "./shelf.js" */

const RECORD = "record";
const UNSAVED = "unsaved ";

export class LearnerRecord {
  /**
   * @param {Shelf} shelf
   * @param {{lasting: boolean}} options
   */
  constructor(shelf, { lasting }) {
    this.shelf = shelf;
    this.lasting = lasting;
  }

  /** @returns {Promise<string>} */
  async read() {
    return (await this.shelf.get(RECORD)) ?? "";
  }

  /**
   * @param {string} before
   * @param {string} after
   * @returns {Promise<boolean>} False if another request or tab has changed it since.
   */
  replace(before, after) {
    return this.shelf.put(RECORD, after, (present) => (present ?? "") === before);
  }

  /** The names under which the learner has any work. */
  async worked() {
    const names = new Set(this.unsavedPlaces());
    /** @type {Record<string, Record<string, string>[] | undefined>} */
    const archive = await this.read()
      .then((text) => JSON.parse(text).archive ?? {})
      .catch(() => ({}));
    for (const { question } of archive.answers ?? []) names.add(question);
    for (const { place } of archive.drafts ?? []) names.add(place);
    for (const { exercise } of [...(archive.attempts ?? []), ...(archive.help ?? [])]) {
      names.add(`exercise:${exercise}`);
    }
    return names;
  }

  /**
   * A page may close before Python has saved a draft, or has even started. The next one saves it.
   * @param {Request} save
   */
  noteUnsaved(save) {
    if (this.lasting) notes.set(UNSAVED + save.place, JSON.stringify(save));
  }

  /** @param {Request} save */
  noteSaved(save) {
    if (this.unsaved(String(save.place))?.text === save.text) notes.remove(UNSAVED + save.place);
  }

  unsavedPlaces() {
    return this.lasting ? notes.after(UNSAVED) : [];
  }

  /**
   * @param {string} place
   * @returns {Request | null}
   */
  unsaved(place) {
    return this.lasting ? JSON.parse(notes.get(UNSAVED + place) ?? "null") : null;
  }
}
