// Small builders for page elements. Strings always become text, never markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @returns {SVGElement}
 */
export function svgElement(tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

/**
 * @param {string} className
 * @param {() => void} action
 * @param {...(Node | string)} children
 */
export function button(className, action, ...children) {
  const node = element("button", className, ...children);
  node.type = "button";
  node.addEventListener("click", action);
  return node;
}

/**
 * Fill the named fields of a translated sentence.
 * @param {string} sentence
 * @param {Record<string, string | number>} fields
 */
export function fill(sentence, fields) {
  return sentence.replace(/\{(\w+)\}/g, (_match, name) => String(fields[name]));
}

/**
 * Plain text in which backticks mark code.
 * @param {string} text
 * @returns {(Node | string)[]}
 */
export function withCode(text) {
  /** A line does not break inside a short shape, or a named size. @param {string} prose */
  const keepingShapes = (prose) =>
    prose
      .split(/(\([\d, -]{3,24}\)|(?<=\(|, )[\w*]{1,16} \d+[,)])/)
      .map((part, n) => (n % 2 ? element("span", "tt-shape", part) : part));
  return text
    .split("`")
    .flatMap((part, n) => (n % 2 ? [element("code", "", part)] : keepingShapes(part)));
}

/**
 * A colour or a font of the theme, as `theme.css` defines it for `node`.
 * @param {Element} node
 * @returns {(name: string) => string}
 */
export function themeOf(node) {
  const style = getComputedStyle(node);
  /** @type {Record<string, string>} */
  const known = {};
  return (name) => (known[name] ??= style.getPropertyValue(`--tt-${name}`).trim());
}

/**
 * Plotly reads a few HTML tags in text, so a learner's names must be escaped.
 * @param {string} text
 */
export function plotlyText(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
