// Mends Streamlit's frame: adds our styles, declares the page's language, translates the few words
// that Streamlit writes by itself, and closes a narrow screen's menu.

const OWN_PARTS = [
  "stMainMenuPopover",
  "stTopNavSection",
  "stSidebarNavViewButton",
  "stFileUploaderDropzone",
  "stDialog",
]
  .map((id) => `[data-testid="${id}"]`)
  .join();

/** @type {WeakMap<Node, [english: string, shown: string]>} */
const translated = new WeakMap();

/**
 * @param {string} english
 * @param {Record<string, string>} words A key may have one `{text}`, which stands for a number.
 */
function translation(english, words) {
  const [number = ""] = english.match(/\d[\w.]*/) ?? [];
  const key = number ? english.replace(number, "{text}") : english;
  return Object.hasOwn(words, key) ? words[key].replace("{text}", number) : english;
}

/** @param {Record<string, string>} words */
function translate(words) {
  for (const part of document.querySelectorAll(OWN_PARTS)) {
    const texts = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
    for (let node; (node = texts.nextNode());) {
      const [before, shown] = translated.get(node) ?? [];
      const english = (shown === node.nodeValue ? before : node.nodeValue) ?? "";
      const wanted = translation(english, words);
      translated.set(node, [english, wanted]);
      // Only the text changes, so the nodes stay React's own.
      if (wanted !== node.nodeValue) node.nodeValue = wanted;
    }
  }
}

/**
 * The menu of a narrow screen would stay over the page that was chosen in it.
 * @param {MouseEvent} click
 */
function closeMenu({ target }) {
  if (!(target instanceof Element && target.closest('[data-testid="stSidebarNavLink"]'))) return;
  requestAnimationFrame(() => {
    const closer = '[data-collapsed="false"] [data-testid="stSidebarCollapseButton"] button';
    /** @type {HTMLElement | null} */ (document.querySelector(closer))?.click();
  });
}

/**
 * Firefox does not fetch an `@import` that `st.html` wrote, and `st.html` drops a link.
 * @param {string} href
 */
function addStyle(href) {
  if (document.head.querySelector(`link[href="${href}"]`)) return;
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
}

/** @type {MutationObserver | undefined} */
let watcher;

/** @param {{data: [{language: string, words: Record<string, string>, style: string}]}} component */
export default function ({ data: [{ language, words, style }] }) {
  addStyle(style);
  // Screen readers choose a voice, and browsers a font, by the document's language.
  document.documentElement.lang = language;
  document.addEventListener("click", closeMenu);
  watcher?.disconnect();
  translate(words);
  if (language === "en") return;
  watcher = new MutationObserver((changes) => {
    const isOurs = (/** @type {Node} */ node) => node.parentElement?.closest(".page-cards");
    if (!changes.every(({ target }) => isOurs(target))) translate(words);
  });
  watcher.observe(document.body, { subtree: true, childList: true, characterData: true });
}
