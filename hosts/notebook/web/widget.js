// Every output carries a copy of this, so it only asks the kernel for the rest, once for a page.

/** @typedef {[typeof import("./output.js"), import("./output.js").Plotly]} Files */
/** @typedef {(request: object) => Promise<string[]>} Send */

/** @type {Window & {Plotly?: unknown, tensorTutorNotebook?: Promise<Files>}} */
const page = window;

/** @param {Send} send */
async function load(send) {
  const [bundle, script] = await send({ action: "files" });
  const { modules, rules } = JSON.parse(bundle);
  document.head.append(Object.assign(document.createElement("style"), { textContent: rules }));
  // The notebook's own charts keep their plotly.js, and its module loader does not see ours.
  const [theirs, module] = [page.Plotly, { exports: {} }];
  new Function("module", "exports", "define", script)(module, module.exports);
  page.Plotly = theirs;
  /** @type {Record<string, string>} */
  const addresses = {};
  for (const [name, source] of /** @type {[string, string][]} */ (modules)) {
    const linked = source.replace(/"([\w/-]+\.js)"/g, (all, path) => addresses[path] ?? all);
    addresses[name] = `"${URL.createObjectURL(new Blob([linked], { type: "text/javascript" }))}"`;
  }
  return /** @type {Files} */ ([await import(addresses[""].slice(1, -1)), module.exports]);
}

/** @param {{model: any, el: HTMLElement}} view */
function render({ model, el }) {
  /** @type {Map<number, (buffers: DataView[]) => void>} */
  const waiting = new Map();
  /** @type {(message: {id: number}, buffers?: DataView[]) => void} */
  const hear = ({ id }, buffers = []) => waiting.get(id)?.(buffers);
  model.on("msg:custom", hear);
  /** @type {Send} */
  const send = (request) =>
    new Promise((resolve, reject) => {
      const id = Math.floor(Math.random() * 2 ** 50);
      waiting.set(id, (buffers) => {
        waiting.delete(id);
        if (buffers.length) resolve(buffers.map((buffer) => new TextDecoder().decode(buffer)));
        else reject(new Error("Tensor Tutor's kernel gave no reply"));
      });
      model.send({ id, request });
    });
  /** @param {object} request */
  const ask = async (request) => JSON.parse((await send(request))[0]);

  let [isOpen, close] = [true, () => {}];
  ask({ action: "open" }).then(async (content) => {
    // The output that was fetching the files may be cleared before they come.
    for (let tries = 0; content && isOpen && tries < 3; tries++) {
      const loading = (page.tensorTutorNotebook ??= load(send));
      const files = await loading.catch(() => null);
      if (files && isOpen) return void (close = files[0].mount(el, content, ask, files[1]));
      if (!files && page.tensorTutorNotebook === loading) delete page.tensorTutorNotebook;
    }
  }, console.error);
  return () => {
    isOpen = false;
    model.off("msg:custom", hear);
    for (const settle of waiting.values()) settle([]);
    close();
  };
}

export default { render };
