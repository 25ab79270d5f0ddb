// The entry point of presenting and exporting: a lesson, or the code of a link.

import { element } from "../../../visual/web/stage/dom.js";
import { Refusal } from "../../../visual/web/talk/server.js";
import { Talk } from "../../../visual/web/talk/talk.js";
import { address, download, keepOffline, loadPlotly, pageData } from "./site.js";
import { Tutor } from "./tutor.js";

/** @import {Request} from "../../../visual/web/cards/types.js" */

const data = pageData();
const { words } = data;
const tutor = new Tutor(data, { lasting: false });
const query = Object.fromEntries(new URLSearchParams(location.search));
const { lesson, code, title } = query;
const opening = { action: "talk", lesson, code, title, has_run: tutor.hasRun(code) };

/** @param {Request} request */
async function ask(request) {
  const reply = await tutor.ask(request);
  if (reply.refused) throw new Refusal(reply.reason, 422);
  return reply;
}

async function present() {
  const [{ deck }, plotly] = await Promise.all([ask(opening), loadPlotly()]);
  document.title = `${deck.title} · Tensor Tutor`;
  notice.remove();
  new Talk({ deck, words, served: false }, plotly, {
    run: (edit) => ask({ action: "what-if", ...edit }),
    download: () => open(address("present/export", query)),
  }).start();
  keepOffline();
}

async function save() {
  const file = await ask({ ...opening, as_file: true });
  if (file.deck) return location.replace(address("present", query));
  download(file);
  notice.textContent = words.saved;
}

const notice = element("p", "site-alone", words.running);
notice.role = "status";
document.body.append(notice, tutor.status.node);
(data.page === "present" ? present() : save()).catch((error) => {
  notice.textContent = error instanceof Refusal ? error.message : words.unreachable;
});
