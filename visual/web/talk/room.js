// The lecturer's end of a room: it tells the server where the talk is, and hears the count.

import { recall, remember } from "./memory.js";
import { Refusal, ask } from "./server.js";

/** @import {Door, Place, Tally} from "./types.js" */

const WATCH_MS = 400;

export class Room {
  /** @type {{code: string, key: string} | null} */
  pass = null;
  /** @type {Tally | null} */
  tally = null;
  /** Requests go one at a time, so that the server sees the moves in their order. */
  #queue = Promise.resolve();
  /** Counts the lecturer's acts. A reply to an earlier one is out of date. */
  #acts = 0;
  /** @type {boolean | undefined} What the latest act asked of the vote, until the server has it. */
  #voting = undefined;
  #isBehind = false;

  /**
   * @param {() => Place} place
   * @param {() => void} changed
   * @param {(error: unknown) => void} failed
   */
  constructor(place, changed, failed) {
    this.place = place;
    this.changed = changed;
    this.failed = failed;
  }

  /** After a refresh, this tab takes up the room that it had. */
  resume() {
    this.pass = recall("sessionStorage", "room");
    this.follow();
    this.#watch();
  }

  /**
   * Open a room, or take over this browser's from another tab, so that students join only once.
   * @returns {Promise<Door[]>}
   */
  async open() {
    this.pass ??= recall("localStorage", "room");
    try {
      if (this.pass) await this.#call("GET");
    } catch (error) {
      if (!isGone(error)) throw error;
      this.pass = null;
    }
    this.#keep(this.pass ?? (await ask("POST", "rooms")));
    this.follow();
    try {
      return await this.#call("POST", undefined, "/doors");
    } catch (error) {
      // A room that no phone can reach would only add its beats to every question.
      if (error instanceof Refusal && !this.tally?.present) await this.end();
      throw error;
    }
  }

  async end() {
    const ending = this.#call("DELETE");
    this.#keep(null);
    await ending;
  }

  /**
   * Send the talk's place. The tally changes at once, so that a quick second press acts on it.
   * @param {boolean} [voting] Also open or close the vote.
   */
  follow(voting) {
    if (!this.pass) return;
    const [act, body] = [++this.#acts, { ...this.place(), voting }];
    const known = this.tally ?? { present: 0, voting: false, round: 0, votes: 0, spread: null };
    if (voting) this.tally = { ...known, voting, round: known.round + 1, votes: 0, spread: null };
    else if (voting === false) this.tally = { ...known, voting };
    else this.tally = known;
    this.#voting = voting;
    this.#send(act, "PUT", body);
    this.changed();
  }

  /** What was counted belongs to the slide that the talk has left. */
  forgetVotes() {
    if (this.tally) this.tally = { ...this.tally, voting: false, round: 0, votes: 0, spread: null };
  }

  async #watch() {
    if (this.#isBehind) this.#send(this.#acts, "PUT", { ...this.place(), voting: this.#voting });
    else this.#send(this.#acts, "GET");
    await this.#queue;
    setTimeout(() => this.#watch(), WATCH_MS);
  }

  /**
   * @param {number} act
   * @param {string} method
   * @param {object} [body]
   */
  #send(act, method, body) {
    this.#queue = this.#queue.then(async () => {
      if (!this.pass) return;
      try {
        const tally = await this.#call(method, body);
        if (body) this.#isBehind = false;
        if (act !== this.#acts || !this.pass) return;
        this.tally = tally;
        this.changed();
      } catch (error) {
        if (!this.pass) return;
        if (body) this.#isBehind = !(error instanceof Refusal);
        if (isGone(error)) this.#keep(null);
        this.failed(error);
      }
    });
  }

  /**
   * @param {string} method
   * @param {object} [body]
   */
  #call(method, body, path = "") {
    return ask(method, `rooms/${this.pass?.code}${path}`, { body, key: this.pass?.key });
  }

  /** @param {{code: string, key: string} | null} pass */
  #keep(pass) {
    this.pass = pass;
    if (!pass) this.tally = null;
    remember("sessionStorage", "room", pass);
    if (pass) remember("localStorage", "room", pass);
    this.changed();
  }
}

/** @param {unknown} error */
export function isGone(error) {
  return error instanceof Refusal && [403, 404].includes(error.status);
}
