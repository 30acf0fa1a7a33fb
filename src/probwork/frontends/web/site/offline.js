// The service worker, by which the site opens with no network. The build puts FILES above this: each path with its
// fingerprint, so that any change to the site is a change to this script, which the browser then installs afresh.
const SITE = registration.scope;
const CACHE = `probwork ${SITE}`;

// Some hosts redirect index.html to its folder, and a page may not be opened from a stored redirection.
const address = (path) => new URL(path, SITE).href.replace(/[?#].*/, "").replace(/\/index\.html$/, "/");
const addresses = Object.keys(FILES).map(address);
const isLasting = (url) => url.startsWith(`${SITE}runtime/`);

/** Packs are left to packs.js, which keeps each as it downloads it. The page never reads the licences. */
async function keepPage() {
  const wanted = addresses.filter((url) => !/\.pack$|LICENSES/.test(url));
  const cache = await caches.open(CACHE);
  await cache.addAll(wanted.map((url) => new Request(url, { cache: isLasting(url) ? "force-cache" : "no-cache" })));
}

async function dropOutdated() {
  const cache = await caches.open(CACHE);
  for (const request of await cache.keys()) if (!addresses.includes(request.url)) await cache.delete(request);
}

/** The host is asked first, so that a teacher's change shows at the next visit. The runtime's files never change. */
async function respond(request, url) {
  const kept = await caches.match(url, { cacheName: CACHE, ignoreVary: true });
  if (kept && isLasting(url)) return kept;
  const fetched = await fetch(request, { cache: "no-cache" }).catch(() => Response.error());
  return fetched.ok || fetched.type === "opaqueredirect" ? fetched : (kept ?? fetched);
}

addEventListener("install", (event) => event.waitUntil(keepPage().then(() => skipWaiting())));
addEventListener("activate", (event) => event.waitUntil(dropOutdated().then(() => clients.claim())));
addEventListener("fetch", (event) => {
  const url = address(event.request.url);
  if (event.request.method === "GET" && addresses.includes(url)) event.respondWith(respond(event.request, url));
});
