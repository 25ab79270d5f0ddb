// Keep text on the screen: what is too long for its box is set smaller.

const SMALLEST = 0.4;
const STEP = 0.96;

/** @param {Element} node */
export function overflows(node) {
  return node.scrollHeight > node.clientHeight + 1 || node.scrollWidth > node.clientWidth + 1;
}

/**
 * Lower `--shrink` on `node`, from 1, until none of `boxes` overflows.
 * @param {HTMLElement} node
 * @param {Element[]} boxes
 * @param {number} smallest
 */
export function shrinkToFit(node, boxes = [node], smallest = SMALLEST) {
  let shrink = 1;
  node.style.setProperty("--shrink", "1");
  while (shrink * STEP > smallest && boxes.some(overflows)) {
    shrink *= STEP;
    node.style.setProperty("--shrink", String(shrink));
  }
  return shrink;
}
