// The bar at the top: its menus, and the choice of light or dark.

import { setTheme } from "../../../visual/web/cards/main.js";
import { notes } from "./site.js";

const system = matchMedia("(prefers-color-scheme: dark)");
const { dataset } = document.documentElement;

const systemTheme = () => (system.matches ? "dark" : "light");
const theme = () => dataset.theme || systemTheme();

/** @param {Element | null} [except] */
function closeMenus(except = null) {
  for (const menu of document.querySelectorAll(".site-header details[open]")) {
    if (!menu.contains(except)) menu.removeAttribute("open");
  }
}

/** @param {Element} target */
function clicked(target) {
  closeMenus(target);
  const menu = target.closest(".site-menu");
  if (menu) menu.ariaExpanded = String(menu.ariaExpanded !== "true");
  if (!target.closest(".site-theme")) return;
  const other = theme() === "dark" ? "light" : "dark";
  // Back at the system's theme, the site follows the system again.
  dataset.theme = other === systemTheme() ? "" : other;
  notes.set("theme", dataset.theme);
  setTheme(other);
}

export function startFrame() {
  setTheme(theme());
  system.addEventListener("change", () => setTheme(theme()));
  addEventListener("click", ({ target }) => target instanceof Element && clicked(target));
  addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    const opener = document.querySelector(".site-header details[open]:focus-within > summary");
    closeMenus();
    if (opener instanceof HTMLElement) opener.focus();
  });
}
