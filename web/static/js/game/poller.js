// Asks the server again and again, for as long as it may yet answer.
import { ApiError } from '../lib/api.js';
import { comeBackMs } from '../lib/connection.js';
import { createAlarm, sleep } from '../lib/wait.js';

const POLL_MS = 1500;

/**
 * @typedef {object} Polled
 * @property {() => Promise<void>} poll
 * @property {() => void} onTrouble A poll has failed, and another follows.
 * @property {(error: ApiError) => void} onRefused No more follow.
 */

/**
 * Gives a function that brings the next poll forward.
 * @type {(polled: Polled, signal: AbortSignal) => () => void}
 */
export function startPolling({ poll, onTrouble, onRefused }, signal) {
  const alarm = createAlarm();
  signal.addEventListener('abort', alarm.ring);

  async function keepPolling() {
    // The page's connection has this long to make the first poll needless.
    await alarm.wait(POLL_MS);
    while (!signal.aborted) {
      try {
        await poll();
      } catch (error) {
        if (signal.aborted) return;
        if (!(error instanceof ApiError)) throw error;
        // After a 401 the token is set aside, and the next poll is a spectator's.
        if (!error.passing && error.code !== 'unauthenticated') return onRefused(error);
        if (error.passing) onTrouble();
        await sleep(error.retryAfterSeconds * 1000, signal);
      }
      await alarm.wait(POLL_MS);
      await sleep(comeBackMs(), signal);
    }
  }
  keepPolling();
  return alarm.ring;
}
