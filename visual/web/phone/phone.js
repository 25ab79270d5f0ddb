// A student's phone: it asks for the room's whole state, again and again, and sends votes.

import { AnswerForm } from "../cards/answer-form.js";

/** @import {Form} from "../cards/answer-form.js" */

/** @typedef {{html: string, form?: Form, answer?: string | null}} View */

/**
 * @typedef {object} State
 * @property {number} version
 * @property {View} view
 * @property {number | null} ticket Names the round that is open.
 * @property {number} round
 * @property {string | null} mine
 * @property {boolean} right
 */

const TIMEOUT_MS = 8000;
const RETRY_MS = 1000;

/** @type {{code: string, words: Record<string, string>}} */
const { code, words } = JSON.parse(document.getElementById("data")?.textContent ?? "");

const link = make("span", { className: "link", role: "status" });
const following = make("input", { type: "checkbox", checked: true, onchange: () => draw() });
const slide = make("article", {});
const ballot = make("div", { className: "ballot" });
const verdict = make("div", { className: "status", role: "status" });

/** @type {State | null} */
let state = null;
/** @type {{ticket: number, answer: string} | null} A vote that the server does not have yet. */
let unsent = null;
/** @type {AnswerForm | null} */
let form = null;
let sending = false;
let problem = "";
const drawn = { html: "", ballot: "" };

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 */
function make(tag, properties, ...children) {
  const node = document.createElement(tag);
  Object.assign(node, properties);
  node.append(...children);
  return node;
}

/**
 * @param {string} sentence
 * @param {string | number} value For its one named field.
 */
function say(sentence, value) {
  return sentence.replace(/\{\w+\}/, () => String(value));
}

/**
 * @param {string} path
 * @param {object} [body]
 */
async function request(path, body) {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), TIMEOUT_MS);
  const post = body && { method: "POST", body: JSON.stringify(body) };
  try {
    const response = await fetch(`${code}/${path}`, { ...post, signal: timeout.signal });
    return { status: response.status, reply: await response.json() };
  } finally {
    clearTimeout(timer);
  }
}

function pause() {
  return new Promise((resume) => setTimeout(resume, RETRY_MS));
}

async function listen() {
  for (;;) {
    try {
      const { status, reply } = await request(`news?since=${state?.version ?? 0}`);
      if (status === 404) break;
      if (status !== 200) throw new Error(reply.problem);
      link.textContent = "";
      if (reply.view && reply.version > (state?.version ?? 0)) take(reply);
    } catch {
      link.textContent = words.reconnecting;
      await pause();
    }
  }
  const again = make("a", { href: "../room" }, words.another);
  document.body.replaceChildren(make("main", {}, make("h1", {}, words.ended), again));
}

/** @param {State} latest */
function take(latest) {
  if (latest.view.html !== state?.view.html || latest.ticket) problem = "";
  state = latest;
  draw();
}

/**
 * Keep trying until the server answers. A newer choice replaces one that is still on its way.
 * @param {string} answer
 */
async function vote(answer) {
  if (!state?.ticket) return;
  unsent = { ticket: state.ticket, answer };
  problem = "";
  draw();
  if (sending) return;
  sending = true;
  while (unsent) {
    /** @type {object} */
    const sent = unsent;
    try {
      const { status, reply } = await request("vote", sent);
      if (unsent === sent) unsent = null;
      if (status === 200 && reply.version >= (state?.version ?? 0)) state = reply;
      problem = reply.problem ?? "";
      draw();
    } catch {
      await pause();
    }
  }
  sending = false;
}

function draw() {
  if (!state) return;
  const { view, ticket } = state;
  const isHeld = !following.checked && !view.form;
  if (!isHeld && view.html !== drawn.html) {
    drawn.html = view.html;
    slide.innerHTML = view.html;
  }
  // A form is made once for each round, so that news never wipes what is being typed.
  const wanted = view.form && ticket ? String(ticket) : "";
  if (wanted !== drawn.ballot) {
    drawn.ballot = wanted;
    form = view.form && ticket ? new AnswerForm(view.form, vote) : null;
    ballot.replaceChildren(...(form ? [form.node] : []));
  }
  form?.mark(view.form?.choices.find(([, label]) => label === state?.mine)?.[0] ?? "");
  const lines = isHeld ? [["", words.notFollowing]] : statusOf(state);
  if (problem) lines.unshift(["problem", problem]);
  verdict.replaceChildren(...lines.map(([className, text]) => make("p", { className }, text)));
}

/**
 * @param {State} state
 * @returns {string[][]} A look and a sentence for each line.
 */
function statusOf({ view, ticket, round, mine, right }) {
  if (!view.form) return view.html ? [] : [["", words.waiting]];
  const counted = mine === null ? [] : [["counted", say(words.counted, mine)]];
  if (view.answer) {
    const answer = ["answer", say(words.answer, view.answer)];
    if (mine === null) return [answer];
    if (right) return [["right", words.right], answer];
    return [["wrong", words.wrong], ["", say(words.said, mine)], answer];
  }
  if (unsent) return [["", words.sending]];
  if (ticket) return [...counted, ["", mine === null ? say(words.open, round) : words.change]];
  return [...counted, ["", round ? words.closed : words.notOpen]];
}

const room = make("b", {}, say(words.roomCode, `${code.slice(0, 3)} ${code.slice(3)}`));
document.body.append(
  make("header", {}, room, link, make("label", {}, following, words.follow)),
  make("main", {}, slide, ballot, verdict),
);
listen();
