/**
 * Resolves after a time, or as soon as the signal aborts.
 * @param {number} ms
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
export function sleep(ms, signal) {
  return new Promise((resolve) => {
    const done = () => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', done);
      resolve();
    };
    const timer = setTimeout(done, signal?.aborted ? 0 : ms);
    signal?.addEventListener('abort', done);
  });
}

/**
 * How long to wait after some failures in a row. The jitter spreads a crowd that lost one server.
 * @param {number} failures
 */
export const backoffMs = (failures) => Math.min(250 * 2 ** failures, 4000) * (0.75 + Math.random() / 2);

/**
 * A signal that aborts with its parent, or when it has not been fed for a time. Call `stop` when done with it.
 * @param {number} ms
 * @param {AbortSignal} [parent]
 */
export function watchdog(ms, parent) {
  const controller = new AbortController();
  let timer = 0;
  const stop = () => {
    clearTimeout(timer);
    parent?.removeEventListener('abort', stop);
    controller.abort();
  };
  const feed = (nextMs = ms) => {
    clearTimeout(timer);
    timer = setTimeout(stop, nextMs);
  };
  feed();
  parent?.addEventListener('abort', stop);
  if (parent?.aborted) stop();
  return { signal: controller.signal, feed, stop };
}

/** A wait that can be cut short. A ring while nobody waits cuts the next wait short. */
export function createAlarm() {
  let bell = new AbortController();
  return {
    ring: () => bell.abort(),
    /** @param {number} ms */
    async wait(ms) {
      await sleep(ms, bell.signal);
      bell = new AbortController();
    },
  };
}
