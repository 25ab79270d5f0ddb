// The entry point of a presenter's page that holds its deck: one that is served, or exported.

import { ask } from "./server.js";
import { Talk } from "./talk.js";

/** @import {Plotly} from "../stage/types.js" */

/** @type {import("./talk.js").Backstage} */
const server = {
  run: (body) => ask("POST", "run", { body }),
  download() {
    const href = `present/export${location.search}`;
    Object.assign(document.createElement("a"), { href, download: "" }).click();
  },
};

const page = /** @type {Window & typeof globalThis & {Plotly: Plotly}} */ (window);
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
new Talk(data, page.Plotly, data.served ? server : null).start();
