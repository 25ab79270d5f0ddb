// Requests to the server that made this page. An exported file makes none.

const TIMEOUT_MS = 60_000;

/** The server's answer was no. The message is its reason, in the reader's language. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} method
 * @param {string} path
 * @param {{body?: object, key?: string}} [extras]
 * @returns {Promise<any>}
 */
export async function ask(method, path, { body, key = "" } = {}) {
  const backend = new URLSearchParams(location.search).get("backend") ?? "auto";
  const query = new URLSearchParams({ lang: document.documentElement.lang, backend });
  const response = await fetch(`present/${path}?${query}`, {
    method,
    headers: { "content-type": "application/json", "x-room-key": key },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const reply = await response.json();
  if (!response.ok) throw new Refusal(reply.problem, response.status);
  return reply;
}
