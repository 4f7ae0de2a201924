// The service worker. It only shows pushes: it caches no page, and sees no request.
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

/** @typedef {{type: string, url: string, name?: string}} Push */

/** The pages leave their texts here, in the player's language. */
async function readTexts() {
  const stored = await caches.match('/push-texts', { cacheName: 'push' }).catch(() => undefined);
  return (await stored?.json()) ?? {};
}

/** A browser ends the subscription of a worker that shows nothing for a push. @param {Push} push */
async function show({ type, url, name }) {
  const { texts, lang, dir } = await readTexts();
  const options = { body: name, tag: url, renotify: true, data: url, icon: '/icon-192.png', lang, dir };
  await worker.registration.showNotification(texts?.[type] ?? 'Hellapagos', options);
}

/** @param {string} path */
async function openPage(path) {
  const url = new URL(path, location.origin);
  if (url.origin !== location.origin) return;
  const pages = await worker.clients.matchAll({ type: 'window', includeUncontrolled: true });
  const open = pages.find((page) => new URL(page.url).pathname === url.pathname);
  await (open ? open.focus() : worker.clients.openWindow(url));
}

worker.addEventListener('install', () => worker.skipWaiting());
worker.addEventListener('push', (event) => event.waitUntil(show(event.data?.json() ?? { url: '/' })));
worker.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(openPage(event.notification.data));
});
