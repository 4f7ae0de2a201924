// The server's time. Deadlines are the server's, and a device's own clock may be minutes off.
import { get } from './api.js';

let offsetMs = 0;
let synced = false;

/** The server's time now, in milliseconds. */
export const serverNow = () => Date.now() + offsetMs;

/** Until this is true, serverNow is only the device's guess. */
export const clockSynced = () => synced;

/** Measures the offset, and keeps the last one if the server doesn't answer. */
export async function syncClock() {
  const sent = performance.now();
  try {
    const { now } = await get('/v1/time', { attempts: 1 });
    offsetMs = Date.parse(now) + (performance.now() - sent) / 2 - Date.now();
    synced = true;
  } catch {
    if (!synced) setTimeout(syncClock, 2000);
  }
}
