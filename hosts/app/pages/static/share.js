// A link to this page that follows the step of its stage, with a button that copies it.

/** @typedef {{query: string, words: Record<string, string>}} Data What share.py sends. */

/** @type {WeakMap<HTMLElement, () => void>} */
const closers = new WeakMap();

/** @param {{parentElement: HTMLElement, data: Data}} component */
export default function mount({ parentElement, data: { query, words } }) {
  closers.get(parentElement)?.();
  const form = document.createElement("div");
  const field = document.createElement("input");
  const button = document.createElement("button");
  form.className = "page-form page-share";
  field.readOnly = true;
  field.ariaLabel = words.link;
  field.onfocus = () => field.select();
  button.onclick = async () => {
    field.select();
    // A class server on plain HTTP has no clipboard object.
    if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
    else document.execCommand("copy");
    button.textContent = words.copied;
  };
  form.append(field, button);
  parentElement.append(form);

  function follow() {
    const step = document.querySelector(".tt-stage")?.getAttribute("data-step");
    const page = `${location.origin}${location.pathname}?${query}`;
    const link = step ? `${page}&step=${Number(step) + 1}` : page;
    if (link === field.value) return;
    field.value = link;
    button.textContent = words.copy;
  }
  const watcher = new MutationObserver(follow);
  watcher.observe(document.body, { subtree: true, attributeFilter: ["data-step"] });
  follow();

  const close = () => {
    watcher.disconnect();
    form.remove();
  };
  closers.set(parentElement, close);
  return () => closers.get(parentElement)?.();
}
