// The bar under the picture: step, play, scrub, speed and saving.

import { button, element, fill, svgElement } from "./dom.js";

/** @import {Reel} from "./types.js" */
/** @import {Clock} from "./clock.js" */

const SPEEDS = [1, 2, 4, 0.5];
const ICONS = {
  previous: "M15 6l-6 6 6 6",
  next: "M9 6l6 6-6 6",
  play: "M8.5 6v12l10-6z",
  pause: "M9 6v12M15 6v12",
  replay: "M6 12a6 6 0 1 0 2-4.5M7.5 4v4h4",
};

export class Controls {
  /**
   * @param {Reel} reel
   * @param {Clock} clock
   * @param {(format: "svg" | "png") => void} save
   */
  constructor(reel, clock, save) {
    const { words, frames } = reel;
    this.reel = reel;
    this.clock = clock;
    this.previous = this.#dress(
      button("tt-previous", () => clock.move(-1)),
      "previous",
    );
    this.next = this.#dress(
      button("tt-next", () => clock.move(1)),
      "next",
    );
    this.play = button("tt-play", () => clock.toggle());
    this.count = element("span", "tt-count");
    this.scrub = element("input", "tt-scrub");
    Object.assign(this.scrub, { type: "range", min: 0, max: frames.length, step: "any" });
    this.scrub.setAttribute("aria-label", words.scrub);
    this.scrub.style.setProperty("--tt-steps", String(frames.length > 40 ? 1 : frames.length));
    this.scrub.addEventListener("input", () => clock.seek(this.scrub.valueAsNumber));
    const speed = button("tt-speed", () => {
      clock.speed = SPEEDS[(SPEEDS.indexOf(clock.speed) + 1) % SPEEDS.length];
      speed.textContent = `${clock.speed}×`;
    });
    speed.textContent = `${clock.speed}×`;
    speed.title = words.speed;
    const parts = [this.previous, this.play, this.next, this.scrub, this.count, speed];
    for (const format of /** @type {const} */ (["svg", "png"])) {
      const node = button("tt-save", () => save(format), format.toUpperCase());
      node.title = fill(words.save, { format: format.toUpperCase() });
      node.setAttribute("aria-label", node.title);
      parts.push(node);
    }
    this.node = element("div", "tt-controls", ...parts);
  }

  refresh() {
    const { clock, reel } = this;
    const steps = reel.frames.length;
    this.#dress(this.play, clock.running ? "pause" : clock.finished ? "replay" : "play");
    this.previous.setAttribute("aria-disabled", String(clock.step === 0));
    this.next.setAttribute("aria-disabled", String(clock.step === steps - 1));
    this.scrub.valueAsNumber = clock.position;
    this.scrub.style.setProperty("--tt-played", `${(100 * clock.position) / steps}%`);
    let count = fill(reel.words.step, { step: clock.step + 1, steps });
    if (reel.unrecorded) count += ` · ${fill(reel.words.unrecorded, { count: reel.unrecorded })}`;
    if (this.count.textContent !== count) this.count.textContent = count;
    this.scrub.setAttribute("aria-valuetext", count);
  }

  /**
   * @param {HTMLButtonElement} node
   * @param {keyof typeof ICONS} icon
   */
  #dress(node, icon) {
    if (node.dataset.icon === icon) return node;
    const drawing = svgElement("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" });
    drawing.append(svgElement("path", { d: ICONS[icon] }));
    node.replaceChildren(drawing);
    node.dataset.icon = icon;
    node.title = this.reel.words[icon];
    node.setAttribute("aria-label", node.title);
    return node;
  }
}
