// The server's time. Deadlines are the server's, and a device's own clock may be minutes off.
import { get } from './api.js';

const SAMPLES = 3;
const QUICK_MS = 150;
const RETRY_MS = 3000;

let retry = 0;
let offsetMs = 0;
let synced = false;

/** The server's time now, in milliseconds. */
export const serverNow = () => Date.now() + offsetMs;

/** Until this is true, serverNow is only the device's guess. */
export const clockSynced = () => synced;

/** Measures the offset, and keeps the last one if the server doesn't answer. */
export async function syncClock() {
  try {
    // An answer is exact to half its round trip, so the quickest of a few counts.
    for (let sample = 0, quickest = Infinity; sample < SAMPLES && quickest > QUICK_MS; sample++) {
      const sent = performance.now();
      const { now } = await get('/v1/time', { attempts: 1 });
      const trip = performance.now() - sent;
      if (trip < quickest) offsetMs = Date.parse(now) + trip / 2 - Date.now();
      quickest = Math.min(quickest, trip);
      synced = true;
    }
  } catch {
    clearTimeout(retry);
    retry = setTimeout(syncClock, RETRY_MS);
  }
}
