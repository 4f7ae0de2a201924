// Reads a spectator's document from the operator's CDN, so that the page holds no connection to the server.
import { clockSynced, serverNow } from '../lib/clock.js';
import { hangUpIfIdle } from '../lib/connection.js';
import { sleep, watchdog } from '../lib/wait.js';

/** With the 2 s for which a cache may keep a document, a phase is seen within 4 s. */
const POLL_MS = 1500;
const TIMEOUT_MS = 3000;
/** One failed request is no reason to send a whole audience to the server. */
const FAILURES_BORNE = 1;
/** How often a CDN that has failed is tried again, at least. */
const RETRY_MS = 10_000;
/** A view that is this far past its deadline is from a CDN that has lost the server. */
const STALE_MS = 10_000;

const cdn = document.querySelector('meta[name=cdn]')?.getAttribute('content');

/**
 * Follows a document until the signal aborts. While the CDN fails, or if the site has none, the page uses its connection.
 * @param {string} path
 * @param {(document: any) => void} onDocument Hears each change.
 * @param {(signal: AbortSignal) => void} useConnection Follows the same thing, until its signal aborts.
 * @param {AbortSignal} signal
 */
export async function followDocument(path, onDocument, useConnection, signal) {
  if (!cdn) return useConnection(signal);
  while (!signal.aborted) {
    await pollUntilFailure(cdn + path, onDocument, signal);
    if (signal.aborted) return;
    const connected = new AbortController();
    useConnection(connected.signal);
    do await sleep(RETRY_MS * (1 + Math.random()), signal);
    while (!signal.aborted && !(await read(cdn + path, signal)));
    connected.abort();
    if (!signal.aborted) hangUpIfIdle();
  }
}

/** @type {(url: string, onDocument: (document: any) => void, signal: AbortSignal) => Promise<void>} */
async function pollUntilFailure(url, onDocument, signal) {
  let last = '';
  for (let failures = 0; !signal.aborted; await sleep(POLL_MS, signal)) {
    const text = await read(url, signal);
    failures = text ? 0 : failures + 1;
    // A page that has nothing to show yet does not wait for a second try.
    if (signal.aborted || failures > (last ? FAILURES_BORNE : 0)) return;
    if (!text || text === last) continue;
    last = text;
    onDocument(JSON.parse(text));
  }
}

/**
 * Gives a document's JSON, or '' for any failure. It sends no token or header, so a browser needs no preflight.
 * @type {(url: string, signal: AbortSignal) => Promise<string>}
 */
async function read(url, signal) {
  const limit = watchdog(TIMEOUT_MS, signal);
  try {
    const reply = await fetch(url, { credentials: 'omit', signal: limit.signal });
    const text = await reply.text();
    return reply.ok && !isStale(JSON.parse(text).view) ? text : '';
  } catch {
    return '';
  } finally {
    limit.stop();
  }
}

/** @param {Wire.View} [view] */
const isStale = (view) => clockSynced() && view?.deadline && serverNow() > Date.parse(view.deadline) + STALE_MS;
