// Each kind of slide as a view, and the beats that it has.

import { element } from "../stage/dom.js";
import { figureView } from "./figure.js";
import { shrinkToFit } from "./fitting.js";
import { written } from "./parts.js";
import { questionView } from "./question.js";

/** @import {OpeningSlide, Setting, Slide, TextSlide, UnrunSlide, View} from "./types.js" */

/**
 * @param {Slide} slide
 * @returns {{first: number, last: number}}
 */
export function beatsOf(slide) {
  if (slide.kind === "text") return { first: 0, last: Math.max(slide.parts.length - 1, 0) };
  if (slide.kind === "question") return { first: 0, last: 1 };
  if (slide.kind !== "figure") return { first: 0, last: 0 };
  const steps = Math.max(slide.reel.frames.length, 1);
  return { first: slide.first, last: slide.note ? steps : steps - 1 };
}

/**
 * @param {Slide} slide
 * @param {Setting} setting
 * @returns {View}
 */
export function viewOf(slide, setting) {
  if (slide.kind === "opening") return openingView(slide, setting);
  if (slide.kind === "text") return textView(slide);
  if (slide.kind === "question") return questionView(slide, setting);
  if (slide.kind === "figure") return figureView(slide, setting);
  return unrunView(slide, setting);
}

/**
 * @param {OpeningSlide} slide
 * @param {Setting} setting
 * @returns {View}
 */
function openingView({ title, goal }, { words }) {
  const strip = element("div", "talk-strip");
  for (let tone = 0; tone < 6; tone++) {
    const cell = element("i", "");
    cell.style.background = `var(--tt-tone${tone})`;
    cell.style.borderColor = `var(--tt-edge${tone})`;
    strip.append(cell);
  }
  const parts = [strip, element("h1", "", title), written("talk-goal", goal)];
  const node = element("section", "talk-opening", ...parts, element("p", "talk-hint", words.begin));
  return { node, show() {}, layOut: () => shrinkToFit(node) };
}

/**
 * Parts that are still to come keep their room, so that nothing moves when they appear.
 * @param {TextSlide} slide
 * @returns {View}
 */
function textView({ heading, tone, parts, listing }) {
  const ideas = parts.map((part) => written("talk-idea", part));
  const title = element("h2", "");
  title.innerHTML = heading;
  const node = element("section", "talk-text", title, element("div", "talk-ideas", ...ideas));
  node.dataset.tone = tone;
  node.classList.toggle("talk-section", parts.length === 0);
  const code = listing ? written("talk-listing", listing) : null;
  if (code) node.append(code);
  return {
    node,
    show: (beat) => ideas.forEach((idea, n) => idea.classList.toggle("talk-later", n > beat)),
    layOut() {
      shrinkToFit(node);
      if (code) shrinkToFit(code);
    },
  };
}

/**
 * @param {UnrunSlide} slide
 * @param {Setting} setting
 * @returns {View}
 */
function unrunView({ source }, { words }) {
  const node = element("section", "talk-text", element("p", "", words.unrun));
  node.append(element("pre", "", source));
  return { node, show() {}, layOut: () => shrinkToFit(node) };
}
