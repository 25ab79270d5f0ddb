// Small pieces that several slides are made from.

import { element } from "../stage/dom.js";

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
