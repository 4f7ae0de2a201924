// Keeps a page true that reads once: the server says when to read again.
import { ApiError } from './api.js';
import { comeBackMs, connection, subscribe } from './connection.js';
import { showPage } from './router.js';
import { createAlarm, sleep } from './wait.js';

/** Gathers notices that come together, and spreads the crowd that hears one. */
const SPREAD_MS = 500;
/** How often to read while the page has no connection, or after a failure. */
const POLL_MS = 5000;

/**
 * Calls `reread` after each change of these kinds, one call at a time, until the signal aborts.
 * @param {Array<'players' | 'results' | 'events' | 'moderation'>} kinds
 * @param {() => unknown} reread What is drawn stays if it fails, unless the page's subject is gone.
 * @param {AbortSignal} signal
 */
export async function onChange(kinds, reread, signal) {
  const alarm = createAlarm();
  let due = false;
  function onEvent() {
    due = true;
    alarm.ring();
  }
  for (const kind of kinds) subscribe(`changes/${kind}`, { onEvent }, signal);
  while (!signal.aborted) {
    await alarm.wait(POLL_MS);
    await sleep(SPREAD_MS * (0.2 + Math.random()) + comeBackMs(), signal);
    // A tab that is shown again connects again, and each topic begins with a notice.
    if (signal.aborted || document.hidden || (!due && connection())) continue;
    due = false;
    try {
      await reread();
    } catch (error) {
      if (error instanceof ApiError && error.code === 'not_found') return showPage();
      due = error instanceof ApiError && error.passing;
    }
  }
}
