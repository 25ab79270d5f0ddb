// Fetches what the workers start from, once, and keeps the bytecode that they compile.

import { ROOT } from "./site.js";

/** @import {Files} from "./python.js" */
/** @import {Shelf} from "./shelf.js" */
/** @import {PageData} from "./site.js" */

export class Supplies {
  /** @type {(share: number | null) => void} Null when nothing is on its way. */
  onProgress = () => {};
  /** @type {Map<string, Promise<ArrayBuffer>>} */
  #fetched = new Map();
  /** @type {Map<string, Files>} */
  #bytecode = new Map();
  #bytes = { wanted: 0, come: 0, files: 0 };

  /**
   * @param {PageData["packs"]} places
   * @param {Shelf} shelf
   */
  constructor(places, shelf) {
    this.places = places;
    this.shelf = shelf;
  }

  /** @param {string[]} names */
  packs(names) {
    const places = names.map((name) => this.places[name]);
    return Promise.all(places.map(([path, size]) => this.file(new URL(path, ROOT), size)));
  }

  /** @param {...string} names Of files beside this one. */
  async scripts(...names) {
    const files = await Promise.all(names.map((name) => this.file(new URL(name, import.meta.url))));
    return files.map((file) => new TextDecoder().decode(file));
  }

  /**
   * @param {URL} url
   * @param {number} [size]
   */
  file(url, size = 0) {
    const coming = this.#fetched.get(url.href) ?? this.#fetch(url, size);
    this.#fetched.set(url.href, coming);
    coming.catch(() => this.#fetched.delete(url.href));
    return coming;
  }

  /**
   * @param {string[]} packs Those that a kind of worker starts from. Kinds share no bytecode.
   * @returns {Promise<Files>}
   */
  async bytecode(packs) {
    const name = `bytecode ${packs}`;
    const kept = this.#bytecode.get(name) ?? (await this.#stored(name));
    return kept ?? new Map();
  }

  /**
   * @param {string[]} packs
   * @param {Files} files
   */
  async keepBytecode(packs, files) {
    const name = `bytecode ${packs}`;
    this.#bytecode.set(name, files);
    // Without it, the next start is only slower.
    await this.shelf.put(name, { sources: this.#sources, files }).catch(() => {});
  }

  /** The course holds no modules, so a change to a lesson costs no compiling. */
  get #sources() {
    return JSON.stringify({ ...this.places, course: null });
  }

  /** @param {string} name */
  async #stored(name) {
    const stored = await this.shelf.get(name).catch(() => null);
    return stored?.sources === this.#sources ? stored.files : null;
  }

  /**
   * @param {URL} url
   * @param {number} size
   */
  async #fetch(url, size) {
    const bytes = this.#bytes;
    bytes.wanted += size;
    bytes.files += 1;
    try {
      const response = await fetch(url, { priority: "low" });
      if (!response.ok || !response.body) throw new Error(`${url}: ${response.status}`);
      const counting = new TransformStream({
        transform: (part, onward) => {
          if (size) this.onProgress(Math.min((bytes.come += part.length) / bytes.wanted, 1));
          onward.enqueue(part);
        },
      });
      return await new Response(response.body.pipeThrough(counting)).arrayBuffer();
    } finally {
      if (!--bytes.files) {
        bytes.wanted = bytes.come = 0;
        this.onProgress(null);
      }
    }
  }
}
