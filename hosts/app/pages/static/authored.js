// Shows HTML that the server made from an author's Markdown, as `st.html` would lay it out.

/** @param {{data: [string], parentElement: HTMLElement}} component */
export default function ({ data: [html], parentElement }) {
  const node = Object.assign(document.createElement("div"), { className: "stHtml" });
  node.innerHTML = html;
  parentElement.append(node);
  return () => node.remove();
}
