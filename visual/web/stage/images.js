// Image-shaped tensors as pictures, side by side, so that a wrong reshape shows as a scramble.

import { plotlyText, themeOf } from "./dom.js";
import { bareLayout, plot } from "./figure.js";

/** @import {Pixels, Plotly} from "./types.js" */

const GAP = 24;
export const IMAGE_HEIGHT = 376;
const TITLE_SHARE = 0.15;

/**
 * @param {Plotly} plotly
 * @param {HTMLElement} node
 * @param {Pixels[]} images
 * @param {number} width
 * @param {number} height
 */
export function drawImages(plotly, node, images, width, height) {
  const title = Math.round(height * TITLE_SHARE);
  const theme = themeOf(node);
  const side = Math.min(height - title, (width - GAP * (images.length - 1)) / images.length);
  const first = (width - images.length * (side + GAP) + GAP) / 2;
  const middles = images.map((_image, count) => first + count * (side + GAP) + side / 2);
  const traces = images.map((image, count) => {
    const pixel = side / Math.max(image.width, image.height);
    const x0 = middles[count] - (pixel * (image.width - 1)) / 2;
    return { type: "image", z: rows(image), x0, dx: pixel, y0: title + pixel / 2, dy: pixel };
  });
  const annotations = images.map(({ name, shape, order }, count) => ({
    x: middles[count],
    y: title / 2,
    text: `<b>${plotlyText(name)}</b><br>${plotlyText(`${shape} ${order}`)}`,
    font: { family: theme("mono"), size: Math.min(title * 0.27, side / 15), color: theme("text") },
    showarrow: false,
  }));
  const layout = { ...bareLayout(width, title + side), annotations };
  plot(plotly, node, traces, layout);
}

/**
 * @param {Pixels} image
 * @returns {number[][][]} Red, green and blue, for each pixel of each row.
 */
function rows({ width, height, rgb }) {
  const bytes = atob(rgb);
  /** @param {number} pixel */
  const colour = (pixel) => [0, 1, 2].map((channel) => bytes.charCodeAt(3 * pixel + channel));
  return Array.from({ length: height }, (_row, y) =>
    Array.from({ length: width }, (_pixel, x) => colour(y * width + x)),
  );
}
