// Values by name, in the browser's database; or, where there is none, for as long as the page lives.

import { STORAGE } from "./site.js";

const TABLE = "values";

/** @returns {Promise<IDBDatabase>} */
function open() {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(STORAGE, 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(TABLE);
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
}

export class Shelf {
  /** @type {Map<string, unknown>} */
  #passing = new Map();
  /** @type {Promise<IDBDatabase | null>} */
  #database;

  /** @param {{lasting: boolean}} options */
  constructor({ lasting }) {
    this.#database = lasting ? this.#connect().catch(() => null) : Promise.resolve(null);
  }

  async isLasting() {
    return (await this.#database) !== null;
  }

  /**
   * @param {string} name
   * @returns {Promise<any>}
   */
  async get(name) {
    const database = await this.#database;
    if (!database) return this.#passing.get(name);
    const reading = database.transaction(TABLE).objectStore(TABLE).get(name);
    return new Promise((resolve, reject) => {
      reading.onsuccess = () => resolve(reading.result);
      reading.onerror = () => reject(reading.error);
    });
  }

  /**
   * Rejects if the browser could not store it.
   * @param {string} name
   * @param {unknown} value
   * @param {(present: unknown) => boolean} [mayReplace] No other tab can come in between.
   * @returns {Promise<boolean>}
   */
  async put(name, value, mayReplace = () => true) {
    const database = await this.#database;
    if (!database) return mayReplace(this.#passing.get(name)) && !!this.#passing.set(name, value);
    const transaction = database.transaction(TABLE, "readwrite");
    const table = transaction.objectStore(TABLE);
    const reading = table.get(name);
    let isStored = false;
    reading.onsuccess = () => (isStored = mayReplace(reading.result)) && table.put(value, name);
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(isStored);
      transaction.onabort = () => reject(transaction.error);
    });
  }

  async #connect() {
    const database = await open();
    // The browser closes it when the site's data is cleared, and Safari when it is in the background.
    database.onclose = () => (this.#database = this.#connect());
    return database;
  }
}
