// Colours Python as it is typed.

import { element } from "../stage/dom.js";

const LONGEST_COLOURED = 20_000;
const KEYWORDS =
  "and as assert break class continue def del elif else except False finally for from global " +
  "if import in is lambda None nonlocal not or pass raise return True try while with yield";

// Each group is named after the Pygments class that prose.css colours.
const TOKEN = new RegExp(
  [
    /(?<c1>#.*)/.source,
    /(?<s>"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')/.source,
    `\\b(?<k>${KEYWORDS.replaceAll(" ", "|")})\\b`,
    /\b(?<mi>\d[\d_]*\.?\d*(?:e[+-]?\d+)?)/.source,
  ].join("|"),
  "g",
);

/** @param {string} text */
export function coloured(text) {
  if (text.length > LONGEST_COLOURED) return [text];
  const nodes = [];
  let done = 0;
  for (const match of text.matchAll(TOKEN)) {
    const kind = Object.entries(match.groups ?? {}).find(([, found]) => found)?.[0];
    nodes.push(text.slice(done, match.index), element("span", `py-${kind}`, match[0]));
    done = match.index + match[0].length;
  }
  return [...nodes, text.slice(done)];
}
