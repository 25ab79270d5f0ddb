// A program on the stage, laid out to give its picture as much of the screen as it can have.

import { element } from "../stage/dom.js";
import { fitScene } from "../stage/fit.js";
import { Player } from "../stage/player.js";
import { program } from "../stage/stage.js";
import { shrinkToFit } from "./fitting.js";
import { written } from "./parts.js";

/** @import {FigureSlide, Setting, View} from "./types.js" */

/** The text stands beside the picture, or above it. */
const LAYOUTS = ["beside", "above"];
const WIDEST_CODE = 50;
/** Below this, long code and output scroll instead. */
const SMALLEST_TEXT = 0.8;
/** Past this many rem for a cell, a larger picture is no easier to read. */
const AMPLE_UNIT = 3;

/**
 * @param {FigureSlide} slide
 * @param {Setting} setting
 * @returns {View}
 */
export function figureView({ reel, first, note, source }, { plotly, onBeat }) {
  const { frames } = reel;
  const node = element("section", "talk-figure");
  const remark = written("talk-remark talk-later", note);
  let driving = true;
  const player = program(plotly, reel, {
    start: first,
    autoplay: false,
    loop: false,
    showCode: true,
    filling: true,
    onStep: (step) => driving || queueMicrotask(() => onBeat(step)),
  });
  node.append(player.node);
  if (!(player instanceof Player)) {
    node.append(remark);
    return {
      node,
      show: (beat) => remark.classList.toggle("talk-later", beat === 0),
      layOut: () => shrinkToFit(node),
    };
  }

  const { code, results } = player.program;
  const header = /** @type {HTMLElement} */ (player.node.querySelector(".tt-header"));
  const story = element("div", "talk-story", element("div", "talk-said", header, remark), results);
  const text = element("div", "talk-words", code, story);
  player.node.prepend(text);
  // The footer holds the controls.
  player.controls.node.remove();
  const longest = Math.max(...source.split("\n").map((line) => line.length));
  node.style.setProperty("--letters", String(Math.min(longest, WIDEST_CODE)));
  const fitText = () => shrinkToFit(text, [text, story, code], SMALLEST_TEXT);

  /** @param {string} layout */
  const worth = (layout) => {
    node.dataset.layout = layout;
    const shrink = fitText();
    const { clientWidth: width, clientHeight: height } = player.room;
    const scenes = frames.slice(first).flatMap(({ scene }) => scene ?? []);
    const units = scenes.map((scene) => fitScene(scene, width, height, true).unit);
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    return Math.min(...units, AMPLE_UNIT * rem) * shrink;
  };
  let isPlaced = false;
  driving = false;
  return {
    node,
    player,
    layOut() {
      const worths = LAYOUTS.map(worth);
      node.dataset.layout = LAYOUTS[worths.indexOf(Math.max(...worths))];
      fitText();
      if (isPlaced) player.redraw();
    },
    show(beat, moving) {
      const step = Math.min(beat, frames.length - 1);
      const isRemark = beat > step;
      remark.classList.toggle("talk-later", !isRemark);
      header.classList.toggle("talk-later", isRemark);
      driving = true;
      // The text settles first, and the picture is then drawn once, in the room that is left.
      player.setVisible(false);
      if (moving && !isRemark) player.clock.start(step);
      else if (step !== player.clock.step || !player.clock.running || isRemark) {
        player.clock.rest(step);
      }
      fitText();
      player.redraw();
      player.setVisible(true);
      isPlaced = true;
      driving = false;
    },
  };
}
