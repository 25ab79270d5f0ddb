// Starts Pyodide from packs that are already in memory, so it needs no network. It runs in workers,
// and imports nothing by a path: a learner's worker gets it as text.

/** @typedef {Map<string, Uint8Array<ArrayBuffer>>} Files */
/** @typedef {Record<string, any>} Imports The functions by which Python reaches JavaScript. */

/** As in packs.py. */
const LIBRARY = "/lib/python3.14";
const BYTECODE = "/bytecode";
/** The end record of a zip, with no files. The standard library is loose files in our pack. */
const EMPTY_ZIP = Uint8Array.of(80, 75, 5, 6, ...Array(18).fill(0));

/**
 * hosts/site/packs.py describes the format.
 * @param {ArrayBuffer} pack
 * @returns {Promise<Files>}
 */
export async function unpack(pack) {
  const stream = new Response(pack).body?.pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  let at = bytes.indexOf(10) + 1;
  /** @type {[string, number][]} */
  const index = JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)));
  return new Map(index.map(([path, size]) => [path, bytes.slice(at, (at += size))]));
}

/**
 * @param {any} FS Pyodide's file system.
 * @param {Files} files Those whose path is not absolute are passed over.
 */
export function install(FS, files) {
  const made = new Set();
  for (const [path, bytes] of files) {
    if (!path.startsWith("/")) continue;
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (!made.has(folder)) FS.mkdirTree(folder);
    made.add(folder);
    FS.writeFile(path, bytes, { canOwn: true });
    // Bytecode is valid for a source of the same size and time.
    FS.utime(path, 0, 0);
  }
}

/**
 * What Python has compiled, which makes the next start several times quicker.
 * @param {any} FS
 * @param {Files} known
 * @returns {Files | null} Null if all of it is known.
 */
export function newBytecode(FS, known) {
  const count = known.size;
  for (const folders = [BYTECODE]; folders.length;) {
    const folder = folders.pop();
    for (const name of FS.readdir(folder)) {
      const path = `${folder}/${name}`;
      if (name.startsWith(".") || known.has(path)) continue;
      if (FS.isDir(FS.stat(path).mode)) folders.push(path);
      else known.set(path, FS.readFile(path));
    }
  }
  return known.size > count ? known : null;
}

/**
 * @param {ArrayBuffer[]} packs
 * @param {Files} bytecode
 * @param {(imports: Imports) => void} [adapt] May replace any of them, before Python starts.
 * @returns {Promise<{pyodide: any, exports: any}>}
 */
export async function startPython(packs, bytecode, adapt) {
  const files = new Map((await Promise.all(packs.map(unpack))).flatMap((each) => [...each]));
  /** @param {string} name */
  const file = (name) => files.get(name) ?? new Uint8Array();
  /** @param {string} name */
  const load = (name) =>
    import(URL.createObjectURL(new Blob([file(name)], { type: "text/javascript" })));
  const [{ loadPyodide }, module] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map(load));

  // Pyodide has no way to be given its files, so for now we answer in the browser's place.
  const { fetch } = globalThis;
  globalThis.fetch = async () => new Response(EMPTY_ZIP);
  let exports;
  const failure = new Promise((_resolve, reject) => {
    WebAssembly.instantiateStreaming = async (_response, imports = {}) => {
      adapt?.(imports.env);
      const making = WebAssembly.instantiate(file("pyodide.asm.wasm"), imports);
      // Pyodide would wait for ever.
      making.catch(reject);
      exports = (await making).instance.exports;
      return making;
    };
  });
  const loading = loadPyodide({
    indexURL: "file:///",
    lockFileContents: JSON.parse(new TextDecoder().decode(file("pyodide-lock.json"))),
    createPyodideModule: module.default,
    env: {
      HOME: "/tmp",
      PYTHONPATH: LIBRARY,
      PYTHONPYCACHEPREFIX: BYTECODE,
      PYDANTIC_DISABLE_PLUGINS: "1",
    },
    fsInit(/** @type {any} */ FS) {
      FS.mkdir(BYTECODE);
      install(FS, files);
      install(FS, bytecode);
    },
  });
  const pyodide = await Promise.race([loading, failure]);
  globalThis.fetch = fetch;
  files.clear();
  return { pyodide, exports };
}
