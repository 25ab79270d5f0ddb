// A prediction: the question, then the room's vote if there is a room, then the answer.

import { AnswerForm, cellsOf } from "../cards/answer-form.js";
import { element, fill } from "../stage/dom.js";
import { shrinkToFit } from "./fitting.js";
import { written } from "./parts.js";

/** @import {Grid} from "../cards/answer-form.js" */
/** @import {Words} from "../stage/types.js" */
/** @import {QuestionSlide, Setting, Spread, Tally, View} from "./types.js" */

/**
 * @param {QuestionSlide} slide
 * @param {Setting} setting
 * @returns {View}
 */
export function questionView(slide, { words }) {
  const eyebrow = element("p", "talk-eyebrow", words.predict);
  const code = written("talk-listing", slide.code);
  const side = element("div", "talk-side");
  side.setAttribute("aria-live", "polite");
  const asked = written("talk-asked", slide.question);
  const node = element("section", "talk-question", eyebrow, asked, code, side);
  let revealed = false;
  /** @type {Tally | null} */
  let tally = null;
  let drawn = "";

  const layOut = () => {
    shrinkToFit(code);
    shrinkToFit(side);
  };
  const draw = () => {
    const wanted = JSON.stringify([revealed, tally]);
    if (wanted === drawn) return;
    drawn = wanted;
    side.replaceChildren(...sideOf(slide, revealed, tally, words));
    layOut();
  };
  return {
    node,
    layOut,
    show(beat) {
      revealed = beat > 0;
      draw();
    },
    tally(latest) {
      tally = latest;
      draw();
    },
  };
}

/**
 * @param {QuestionSlide} slide
 * @param {boolean} revealed
 * @param {Tally | null} tally
 * @param {Words} words
 * @returns {HTMLElement[]}
 */
function sideOf(slide, revealed, tally, words) {
  const { form } = slide;
  /** @param {string} text */
  const hint = (text) => element("p", "talk-hint", text);
  const answer = element("p", "talk-answer", element("small", "", words.answer), slide.answer);
  if (tally?.voting && !revealed) return [counter(tally, words), hint(words.toClose)];
  if (tally?.spread) {
    const chart = chartOf(tally.spread, form.grid, revealed, words);
    return revealed ? [answer, chart] : [chart, hint(words.toReveal)];
  }
  const cells = form.grid && cellsOf(form.grid, new Set(revealed ? slide.changed : []));
  if (revealed) return cells ? [cells, answer] : [answer];
  const offered =
    cells ?? (form.typing ? element("p", "talk-unknown", "?") : new AnswerForm(form, null).node);
  return tally ? [offered, hint(words.toOpen)] : [offered];
}

/**
 * @param {Tally} tally
 * @param {Words} words
 */
function counter({ votes, present }, words) {
  const here = Math.max(present, votes);
  const meter = element("div", "talk-meter");
  meter.style.setProperty("--share", String(here ? votes / here : 0));
  const label = element("p", "", fill(words.voted, { present: here }));
  return element("div", "talk-counter", element("b", "talk-votes", String(votes)), label, meter);
}

/**
 * One bar for each answer and round. An earlier round is hatched, so colour is not the only sign.
 * @param {Spread} spread
 * @param {Grid | null} grid
 * @param {boolean} revealed
 * @param {Words} words
 */
function chartOf({ rounds, totals, rows }, grid, revealed, words) {
  if (!totals.some(Boolean)) return element("p", "talk-hint", words.noVotes);
  /** @param {number} round */
  const look = (round) => (round < rounds.length - 1 ? "talk-earlier" : "talk-latest");
  const shares = rows.map(({ counts }) => counts.map((n, round) => n / (totals[round] || 1)));
  const largest = Math.max(...shares.flat());
  const lines = rows.map(({ label, cells, right, counts }, row) => {
    const bars = counts.map((count, round) => {
      const share = shares[row][round];
      const bar = element("div", `talk-bar ${look(round)}`, element("i", ""));
      bar.append(element("b", "", `${Math.round(100 * share)}%`));
      bar.append(element("span", "talk-cast", String(count)));
      bar.style.setProperty("--share", String(share / largest));
      return bar;
    });
    const picked = grid && cells?.length ? cellsOf(grid, new Set(cells)) : null;
    const name = element("div", "talk-label", picked ?? label);
    name.title = label;
    const tick = element("span", "talk-tick", right && revealed ? "✓" : "");
    const line = element("div", "talk-row", tick, name, element("div", "", ...bars));
    line.classList.toggle("talk-right", right && revealed);
    return line;
  });
  const keys = rounds.map((round, n) => {
    const text = fill(words.round, { round, count: totals[n] });
    return element("span", look(n), element("i", ""), text);
  });
  return element("div", "talk-chart", ...lines, element("div", "talk-legend", ...keys));
}
