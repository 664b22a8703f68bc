// The service worker, which keeps the site usable without a network. The build puts `site` before it.
/* global site */

// Several copies of the site may share an origin.
const prefix = `stepdown ${self.registration.scope} `;
const name = prefix + site.version;
const address = (file) => new URL(file, self.registration.scope).href;
const kept = (url) => caches.match(url, { cacheName: name, ignoreSearch: true, ignoreVary: true });

// LiteRT.js, other scripts' fonts and the other engines' core are three quarters of the site. They are kept once used.
const core = new URLSearchParams(location.search).get("core");
const isNeeded = (file) =>
  !/litert_wasm|\.wasm$|\.woff2$/.test(file) || /-latin-wght/.test(file) || address(file) === core;

async function fetchAndKeep(request) {
  const response = await fetch(request);
  const copy = response.clone();
  // A full store must not fail the request.
  if (response.ok)
    await caches
      .open(name)
      .then((cache) => cache.put(request, copy))
      .catch(() => {});
  return response;
}

self.addEventListener("install", (event) => {
  const requests = site.files
    .filter(isNeeded)
    .map((file) => new Request(file, { cache: file === "index.html" ? "reload" : "default" }));
  event.waitUntil(caches.open(name).then((cache) => cache.addAll(requests)));
});

// This waits until no tab shows an earlier version, which may still need its files.
self.addEventListener("activate", (event) => {
  const isStale = (other) => other.startsWith(prefix) && other !== name;
  const cleared = caches.keys().then((names) => Promise.all(names.filter(isStale).map((old) => caches.delete(old))));
  event.waitUntil(cleared.then(() => self.clients.claim()));
});

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const url = request.url.replace(/[?#].*/, "");
  if (url === address("") || url === address("index.html")) {
    // A host may have redirected to the page, and a navigation takes no redirected response.
    const copy = (page) => new Response(page.body, page);
    event.respondWith(fetch(request).catch(() => kept(address("index.html")).then(copy)));
  } else if (site.files.some((file) => address(file) === url)) {
    event.respondWith(kept(url).then((response) => response ?? fetchAndKeep(request)));
  }
});
