// The service worker, which keeps one whole build for use offline. The build puts `self.site` above.
//
// A page comes from the network if it can, so a rebuilt site shows at once. Every other file has
// its contents in its address, and so can come from the cache.

const worker = /** @type {any} */ (self);
/** @type {{name: string, version: string, addresses: string[]}} */
const site = worker.site;
const ROOT = new URL("./", location.href);
const FAMILY = `tensor-tutor ${ROOT.pathname} `;
const CACHE = FAMILY + site.name;
const NETWORK_TIMEOUT_MS = 3000;

/** @param {URL} url */
const isStatic = (url) => url.href.startsWith(`${ROOT}static/`);

/** If any file fails, so does the installation, and the build before stays. */
async function install() {
  const cache = await caches.open(CACHE);
  const waiting = site.addresses.map((address) => new URL(address, ROOT));
  const work = async () => {
    for (let url; (url = waiting.pop());) await cache.put(url, await fileAt(url));
  };
  await Promise.all([work(), work(), work()]);
  await worker.skipWaiting();
}

/** @param {URL} url */
async function fileAt(url) {
  const known = isStatic(url) && (await caches.match(url));
  const response = known || (await fetch(url, { cache: isStatic(url) ? "default" : "no-cache" }));
  // An upload may be half done.
  const isOurs = isStatic(url) || (await response.clone().text()).includes(site.version);
  if (!response.ok || !isOurs) throw new Error(`${url} is not of this build`);
  // A browser opens no page from a response that was redirected.
  return response.redirected ? new Response(response.body, response) : response;
}

async function activate() {
  const earlier = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
  await Promise.all(earlier.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const url = new URL(request.url);
  const cache = await caches.open(CACHE);
  const path = url.origin + url.pathname.replace(/\/index\.html$/, "/");
  const kept = await cache.match(path);
  if (kept && isStatic(url)) return kept;
  if (!kept) {
    const isPage = await cache.match(`${path}/`);
    return isPage ? Response.redirect(`${path}/${url.search}`) : fetch(request);
  }
  const late = new Promise((resolve) => setTimeout(resolve, NETWORK_TIMEOUT_MS, null));
  const asking = fetch(url, { cache: "no-cache", redirect: request.redirect }).catch(() => null);
  const fresh = /** @type {Response | null} */ (await Promise.race([asking, late]));
  return fresh && fresh.status < 500 ? fresh : kept;
}

worker.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(install()));
worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const { method, url } = event.request;
  if (method === "GET" && url.startsWith(ROOT.href)) event.respondWith(answer(event.request));
});
