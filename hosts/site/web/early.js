// Runs before anything is drawn: it sets the theme, and turns to the reader's language.

{
  const page = document.documentElement;
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const root = new URL("../../../../../", script.src).pathname;
  /** @param {string} name As `notes` in site.js has it. */
  const note = (name) => {
    try {
      return localStorage.getItem(`tensor-tutor ${root} ${name}`);
    } catch {
      return null;
    }
  };
  page.dataset.theme = note("theme") ?? "";

  // An English address is anybody's. One in another language, or one with `lang`, was chosen.
  const asked = new URLSearchParams(location.search).get("lang");
  const preferred = note("language") ?? navigator.language.split("-")[0];
  const wanted = asked ?? preferred;
  if (
    page.lang === "en" &&
    wanted !== "en" &&
    page.dataset.languages?.split(" ").includes(wanted)
  ) {
    const rest = location.pathname.slice(root.length) + location.search + location.hash;
    location.replace(`${root}${wanted}/${rest}`);
  }
}
