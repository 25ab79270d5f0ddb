// The entry point of every page that has cards.

import { startFrame } from "./frame.js";
import { Navigation } from "./navigation.js";
import { Page } from "./page.js";
import { keepOffline, loadPlotly, pageData } from "./site.js";
import { Tutor } from "./tutor.js";

const data = pageData();
const plotly = loadPlotly();
// Several playgrounds in one teacher's page must not share a draft.
export const tutor = new Tutor(data, { lasting: data.page !== "embed/playground" });

/** @type {Page} */
let page;
const navigation = new Navigation(() => page.close(), arrive);

async function arrive() {
  page = new Page(tutor, plotly, (address) => navigation.go(address));
  tutor.status.words = page.data.words;
  document.body.append(tutor.status.node);
  await page.open();
}

startFrame();
// The first picture has the network and the processor to itself.
Promise.allSettled([arrive(), plotly])
  .then(() => new Promise((resolve) => setTimeout(resolve, 200)))
  .then(() => tutor.start())
  .then(
    () => {
      // A teacher's page may embed several of these, and each should cost little until it is used.
      if (data.page.startsWith("embed/")) return;
      tutor.workers.addSpare();
      keepOffline();
    },
    () => {},
  );
