// A program on the stage, laid out to give its picture as much of the screen as it can have.

import { element } from "../stage/dom.js";
import { fitScene, usualScene } from "../stage/fit.js";
import { Player } from "../stage/player.js";
import { program } from "../stage/stage.js";
import { overflows, shrinkToFit } from "./fitting.js";
import { written } from "./parts.js";

/** @import {FigureSlide, Setting, View} from "./types.js" */

/** The text stands beside the picture or above it, and grows where the picture can spare room. */
const LAYOUTS = ["beside", "above"].flatMap((side) => [1.25, 1].map((zoom) => ({ side, zoom })));
/** A model's shape table shrinks to a few rows where its picture needs the room. */
const TABLES = ["tall", "short"];
const WIDEST_CODE = 50;
/** Below this, long code and output scroll instead. */
const SMALLEST_TEXT = 0.8;
/** Past this many rem for a cell, a larger picture is no easier to read. */
const AMPLE_UNIT = 3.3;

/**
 * @param {FigureSlide} slide
 * @param {Setting} setting
 * @returns {View}
 */
export function figureView({ reel, first, note, source, asImage }, { plotly, onBeat }) {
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
    asImage,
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
  const header = player.header.node;
  const story = element("div", "talk-story", element("div", "talk-said", header, remark), results);
  const text = element("div", "talk-words", code, story);
  player.node.prepend(text);
  // The footer holds the controls.
  player.controls.node.remove();
  const longest = Math.max(...`${source}\n${reel.output}`.split("\n").map((line) => line.length));
  node.style.setProperty("--letters", String(Math.min(longest, WIDEST_CODE)));
  const boxes = [text, story, code, results, player.program.output];
  const fitText = () => shrinkToFit(text, boxes, SMALLEST_TEXT);

  /** @param {{side: string, zoom: number, table: string}} layout */
  const adopt = ({ side, zoom, table }) => {
    node.dataset.table = table;
    node.dataset.layout = side;
    node.style.setProperty("--zoom", String(zoom));
    player.table?.layOut();
    return zoom * fitText();
  };
  /** @param {{side: string, zoom: number, table: string}} layout */
  const worth = (layout) => {
    const fitted = adopt(layout);
    // A layout that shows all of the text comes before a larger picture.
    const whole = boxes.some(overflows) ? 0.5 : 1;
    // Text that scrolls is at its smallest legible size in any layout.
    const size = whole < 1 ? 1 : fitted;
    const { clientWidth: width, clientHeight: height } = player.room;
    const scenes = frames.slice(first).flatMap((frame) => usualScene(frame) ?? []);
    const units = scenes.map((scene) => fitScene(scene, width, height, true).unit);
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    const rows = layout.table === "short" ? 0.85 : 1;
    return rows * whole * Math.min(...units, AMPLE_UNIT * rem) * size ** (size < 1 ? 1 : 0.2);
  };
  const tables = player.table ? TABLES : TABLES.slice(0, 1);
  const layouts = tables.flatMap((table) => LAYOUTS.map((layout) => ({ ...layout, table })));
  let drawnIn = "";
  driving = false;
  return {
    node,
    player,
    layOut() {
      // The last step has all of the output, and so the most text.
      player.program.show(frames.length - 1);
      const worths = layouts.map(worth);
      player.program.show(player.clock.step);
      adopt(layouts[worths.indexOf(Math.max(...worths))]);
      if (drawnIn) player.redraw();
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
      player.program.show(step);
      player.program.output.scrollTop = player.program.output.scrollHeight;
      const room = `${player.room.clientWidth} ${player.room.clientHeight}`;
      if (room !== drawnIn) player.redraw();
      drawnIn = room;
      player.setVisible(true);
      driving = false;
    },
  };
}
