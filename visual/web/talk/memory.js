// Notes in the browser's storage. A talk works without them, so a refusal is no error.

const PREFIX = "tensor-tutor 1 ";

/** @typedef {"sessionStorage" | "localStorage"} Shelf One tab's, or the whole browser's. */

/**
 * @param {Shelf} shelf
 * @param {string} name
 * @returns {any}
 */
export function recall(shelf, name) {
  try {
    return JSON.parse(window[shelf].getItem(PREFIX + name) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {Shelf} shelf
 * @param {string} name
 * @param {unknown} value
 */
export function remember(shelf, name, value) {
  try {
    window[shelf].removeItem(PREFIX + name);
    if (value !== null) window[shelf].setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    // Storage is full, or turned off.
  }
}
