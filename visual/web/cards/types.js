// What a host gives the cards, and the shapes that several replies of `lessons/activities` share.

/** @import {Plotly, Reel, Scene, Words} from "../stage/types.js" */

/** @typedef {{action: string} & Record<string, unknown>} Request */
/** @typedef {{signal?: AbortSignal, onWait?: (place: number) => void}} Asking */
/** @typedef {Record<string, string>} Query */

/**
 * All that a card needs from the page around it.
 * @typedef {object} Host
 * @property {(request: Request, asking?: Asking) => Promise<any>} ask The transport. It rejects if
 *   no reply came. Aborting the signal stops the request's runs. `onWait` hears its place in a queue.
 * @property {Promise<Plotly>} plotly
 * @property {Words} words In the reader's language, which may change.
 * @property {(page: string, query?: Query) => string} address Of one of the tutor's pages.
 * @property {(page: string, query?: Query) => void} go Opens that page.
 * @property {() => Query} query Of this page's address.
 * @property {(query: string) => void} setQuery Changes it, with no new entry in the history.
 * @property {boolean} presents Whether the host can present a program and export it.
 * @property {boolean} [engineOnly] Whether there can be no PyTorch to choose or to compare with.
 */

/**
 * @typedef {object} Card
 * @property {HTMLElement} node
 * @property {() => unknown} reword Says everything again in the host's language. Typed text stays.
 * @property {() => void} close
 */

/** @typedef {{place: string, text: string, revision: string}} StoredDraft */
/** @typedef {{reel: Reel, start: number, run: string}} RunPicture */
/** @typedef {{legend: string, still: {scene: Scene, words: Words}}} CallPicture */
/** @typedef {{title: string, source: string}} Starter */
/** @typedef {{prompt: string, starter: string, draft: StoredDraft, target: CallPicture | null}} Task */

export {};
