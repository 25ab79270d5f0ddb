// Small pieces that several slides are made from.

import { element } from "../stage/dom.js";

/** @import {Grid} from "./types.js" */

/**
 * @param {string} className
 * @param {string} html Made by the server, which has escaped whatever people typed.
 */
export function written(className, html) {
  const node = element("div", className);
  node.innerHTML = html;
  // A link must not take the talk off the screen.
  for (const link of node.querySelectorAll("a")) link.target = "_blank";
  return node;
}

/**
 * A tensor's cells in rows, with some of them marked.
 * @param {Grid} grid
 * @param {number[]} marked
 */
export function cellsOf({ values, columns }, marked) {
  const cells = values.map((value, n) => element(marked.includes(n) ? "mark" : "span", "", value));
  const node = element("div", "talk-cells", ...cells);
  node.style.setProperty("--columns", String(columns));
  return node;
}
