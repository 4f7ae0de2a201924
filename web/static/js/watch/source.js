// Follows a tournament's stream: the public one, or with a link's secret in the fragment, the caster's feed.
import { ApiError } from '../lib/api.js';
import { readEvents, SILENCE_MS } from '../lib/sse.js';
import { backoffMs, sleep } from '../lib/wait.js';
import { onWake } from '../lib/wake.js';

/** The secret of the caster's link that the page was opened with, or ''. A browser never sends a fragment. */
export const linkSecret = () => location.hash.slice(1);

/** @returns {Record<string, string>} */
export const linkHeaders = () => (linkSecret() ? { 'Caster-Link': linkSecret() } : {});

/** @param {string} id */
function streamPath(id) {
  if (!linkSecret()) return `/v1/tournaments/${id}/stream`;
  const place = [...new URLSearchParams(location.search)].filter(([name]) => name === 'round' || name === 'table');
  return `/v1/tournaments/${id}/feed${place.length ? `?${new URLSearchParams(place)}` : ''}`;
}

/**
 * Reads until the signal aborts, through any outage. It rejects if the stream is refused or revoked.
 * @param {string} id
 * @param {{hear: (event: string, data: any) => void, onTrouble: (lost: boolean) => void}} listeners
 * @param {AbortSignal} signal
 */
export async function followChannel(id, { hear, onTrouble }, signal) {
  const [path, headers] = [streamPath(id), linkHeaders()];
  let attempt = new AbortController();
  onWake(() => attempt.abort(), signal);
  signal.addEventListener('abort', () => attempt.abort());
  for (let failures = 0; !signal.aborted; failures++) {
    attempt = new AbortController();
    /** @type {(event: string, data: any) => void} */
    const onEvent = (event, data) => {
      if (event === 'revoked') throw new ApiError({ code: 'forbidden' });
      failures = 0;
      onTrouble(false);
      hear(event, data);
    };
    try {
      await readEvents(path, onEvent, attempt.signal, SILENCE_MS, headers);
    } catch (error) {
      // After a 401 the token is set aside, and the next try is a stranger's.
      if (error instanceof ApiError && !error.passing && error.code !== 'unauthenticated') throw error;
    }
    if (failures > 0) onTrouble(true);
    await sleep(backoffMs(failures), signal);
  }
}
