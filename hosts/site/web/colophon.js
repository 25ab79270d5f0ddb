// The foot of the first page: export the learner's record, import one, or erase it.

import { Asker } from "../../../visual/web/cards/asker.js";
import { Menu, icon, labelled, word } from "../../../visual/web/cards/parts.js";
import { button, element } from "../../../visual/web/stage/dom.js";
import { download } from "./site.js";

/** @import {Host, Request} from "../../../visual/web/cards/types.js" */

/** One byte more than an archive may have, which is enough to refuse a larger file. */
const MOST_READ = 20 * 2 ** 20 + 1;

/**
 * @param {Host} host
 * @param {() => Promise<void>} onChange
 */
export function colophon(host, onChange) {
  const asker = new Asker(host);
  /** @type {(menu: Menu, request: Request) => Promise<void>} */
  const change = async (menu, request) => {
    menu.setOpen(false);
    menu.opener.focus();
    if (await asker.ask(request)) await onChange();
  };
  const save = async () => {
    const file = await asker.ask({ action: "export-progress" });
    if (file) download(file);
  };

  const importing = new Menu("upload", word(host, "import"));
  const chooser = labelled(host, "progressFile", element("input", ""));
  chooser.type = "file";
  chooser.onchange = async () => {
    const file = chooser.files?.[0] && (await inBase64(chooser.files[0].slice(0, MOST_READ)));
    chooser.value = "";
    if (file !== undefined) await change(importing, { action: "import-progress", file });
  };
  importing.body.append(element("p", "", host.words.importPromise), chooser);

  const erasing = new Menu("erase", word(host, "reset"));
  const erase = () => change(erasing, { action: "erase-progress" });
  const confirm = button("page-button page-wrong", erase, host.words.erase);
  erasing.body.append(element("p", "", host.words.eraseWarning), confirm);

  const exporting = button("page-button", save, icon("download"), word(host, "export"));
  const row = element("div", "page-row", exporting, importing.node, erasing.node, asker.status);
  const kept = element("p", "page-small", host.words.kept);
  return element("div", "page-cards page-stack site-colophon", kept, row, asker.messages);
}

/**
 * @param {Blob} file
 * @returns {Promise<string>}
 */
function inBase64(file) {
  return new Promise((resolve, onerror) => {
    const reader = Object.assign(new FileReader(), { onerror });
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.readAsDataURL(file);
  });
}
