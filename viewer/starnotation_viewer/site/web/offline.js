// The service worker. It keeps one whole build of the site, and a new build takes over once every
// tab of the old one is closed.

const NAME = registration.scope + " /*version*/";

async function store() {
  const cache = await caches.open(NAME);
  await cache.addAll(/*files*/.map((file) => new Request(file, { cache: "no-cache" })));
}

async function takeOver() {
  for (const name of await caches.keys()) {
    if (name !== NAME && name.startsWith(registration.scope + " ")) await caches.delete(name);
  }
  await clients.claim();
}

async function respond(request) {
  const kept = await caches.match(request, { cacheName: NAME, ignoreSearch: true, ignoreVary: true });
  // Some hosts redirect replay.html to a shorter name, and a frame refuses such a response.
  if (kept?.redirected) return new Response(kept.body, kept);
  return kept ?? fetch(request);
}

oninstall = (event) => event.waitUntil(store());
onactivate = (event) => event.waitUntil(takeOver());
onfetch = (event) => event.respondWith(respond(event.request));
