// The worker that answers requests, by browser/responder.py. No learner's code runs here.

import { install, newBytecode, startPython } from "./python.js";

/** @import {Files} from "./python.js" */

const OPEN = "from tensor_tutor.hosts.site.browser.responder import Responder; Responder.open()";
const PLOTLY = "plotly/package_data/plotly.min.js";

/** @type {any} */
let pyodide;
/** @type {any} */
let responder;
/** @type {Files} */
let known;

const ORDERS = {
  /** @param {{packs: ArrayBuffer[], bytecode: Files}} given */
  async start({ packs, bytecode }) {
    ({ pyodide } = await startPython(packs, bytecode));
    responder = pyodide.runPython(OPEN);
    known = bytecode;
  },

  bytecode: () => newBytecode(pyodide.FS, known),

  /** @param {ArrayBuffer} script An exported page holds it. */
  addPlotly(script) {
    const path = `${pyodide._api.sitePackages}/${PLOTLY}`;
    install(pyodide.FS, new Map([[path, new Uint8Array(script)]]));
    pyodide.runPython("import importlib; importlib.invalidate_caches()");
  },

  /** @param {unknown[]} given The arguments of `Responder.answer`. */
  answer(given) {
    const converted = pyodide.toPy(given.pop());
    try {
      const answer = responder.answer(...given, converted);
      const plain = answer.toJs({ dict_converter: Object.fromEntries });
      answer.destroy();
      return plain;
    } finally {
      converted.destroy();
    }
  },
};

onmessage = async ({ data: { id, order, given } }) => {
  try {
    postMessage({ id, result: await ORDERS[/** @type {keyof ORDERS} */ (order)](given) });
  } catch (error) {
    postMessage({ id, failed: String(/** @type {Error} */ (error)?.message ?? error) });
  }
};
