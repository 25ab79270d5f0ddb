// A picture as an SVG or PNG file that stands alone, for other people's slides.

import { element, svgElement, themeOf } from "./dom.js";

/** @import {Fit} from "./fit.js" */
/** @import {Scene} from "./types.js" */

const PNG_PIXELS_A_CELL = 120;
const LONGEST_PNG_SIDE = 8000;
const KEEP_FILE_MS = 60_000;
/** What a style sheet may have changed, and so must be written into the file. */
const LOOKS = [
  ...["fill", "fill-opacity", "font-family", "font-size", "font-weight"],
  ...["stroke", "stroke-opacity", "stroke-width", "stroke-dasharray", "stroke-linecap"],
];

/**
 * @param {{scene: Scene, fit: Fit}} picture
 * @param {HTMLElement} node The element that it is drawn in.
 * @param {string} name
 * @param {"svg" | "png"} format
 */
export async function savePicture(picture, node, name, format) {
  const { width, height, left, unit } = picture.fit;
  const [across, down] = [Math.ceil(width - 2 * left), height];
  const box = { x: String(left), y: "0", width: String(across), height: String(down) };
  const svg = svgElement("svg", { viewBox: Object.values(box).join(" "), role: "img" });
  const description = svgElement("desc", {});
  description.textContent = picture.scene.description;
  svg.append(description, svgElement("rect", { ...box, fill: themeOf(node)("card") }));
  for (const mark of node.querySelectorAll(".tt-threads path, .main-svg :is(path, text)")) {
    if (mark instanceof SVGGraphicsElement && isSeen(mark)) svg.append(standalone(mark));
  }
  const fitting = Math.min(PNG_PIXELS_A_CELL / unit, LONGEST_PNG_SIDE / Math.max(across, down));
  const scale = format === "png" ? fitting : 1;
  svg.setAttribute("width", String(Math.round(across * scale)));
  svg.setAttribute("height", String(Math.round(down * scale)));
  const file = new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
  const address = URL.createObjectURL(format === "png" ? await rendered(file) : file);
  Object.assign(element("a", ""), { href: address, download: `${name}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(address), KEEP_FILE_MS);
}

/** @param {SVGGraphicsElement} mark */
function isSeen(mark) {
  const isEmpty = mark instanceof SVGPathElement && !mark.getAttribute("d");
  return !isEmpty && !mark.closest("defs") && getComputedStyle(mark).visibility !== "hidden";
}

/**
 * A copy that carries its own place and looks, as attributes: slide editors ignore style sheets.
 * @param {SVGGraphicsElement} mark
 */
function standalone(mark) {
  const copy = /** @type {SVGElement} */ (mark.cloneNode(true));
  const originals = [mark, ...mark.querySelectorAll("*")];
  [copy, ...copy.querySelectorAll("*")].forEach((part, count) => {
    const style = getComputedStyle(originals[count]);
    for (const name of part.getAttributeNames()) {
      if (/^(class|style|clip-path|data-|pathLength)/.test(name)) part.removeAttribute(name);
    }
    for (const name of LOOKS) part.setAttribute(name, style.getPropertyValue(name));
  });
  const { a, b, c, d, e, f } = mark.getCTM() ?? new DOMMatrix();
  copy.setAttribute("transform", `matrix(${[a, b, c, d, e, f].map((n) => n.toFixed(3))})`);
  if (mark instanceof SVGTextElement) {
    copy.setAttributeNS("http://www.w3.org/XML/1998/namespace", "xml:space", "preserve");
    copy.style.whiteSpace = "pre";
  }
  return copy;
}

/**
 * @param {Blob} svg
 * @returns {Promise<Blob>}
 */
async function rendered(svg) {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode();
  const sheet = new OffscreenCanvas(image.naturalWidth, image.naturalHeight);
  sheet.getContext("2d")?.drawImage(image, 0, 0);
  URL.revokeObjectURL(image.src);
  return sheet.convertToBlob({ type: "image/png" });
}
