import { fetchAsPlayer } from './api.js';
import { watchdog } from './wait.js';

/** The server pings every 15 s, so a stream that is silent for this long is dead. */
export const SILENCE_MS = 40_000;

/**
 * Reads server-sent events until the stream ends, and rejects if it breaks. EventSource can't send a token.
 * @param {string} path
 * @param {(event: string, data: any) => void} onEvent
 * @param {AbortSignal} signal
 * @param {number} [firstMs] How long to wait for the first bytes.
 * @param {Record<string, string>} [headers]
 * @param {{method?: string, body?: string}} [request]
 */
export async function readEvents(path, onEvent, signal, firstMs = SILENCE_MS, headers = {}, request = {}) {
  const limit = watchdog(firstMs, signal);
  try {
    const reply = await fetchAsPlayer(path, {
      ...request,
      signal: limit.signal,
      headers: { Accept: 'text/event-stream', ...headers },
    });
    const reader = /** @type {ReadableStream<Uint8Array>} */ (reply.body).getReader();
    const decoder = new TextDecoder();
    for (let rest = ''; ;) {
      const { done, value } = await reader.read();
      if (done) return;
      limit.feed(SILENCE_MS);
      const blocks = (rest + decoder.decode(value, { stream: true })).split('\n\n');
      rest = blocks.pop() ?? '';
      for (const { event, data } of blocks.map(parse)) {
        if (event === 'reconnect') return;
        if (data && event !== 'ping') onEvent(event, JSON.parse(data));
      }
    }
  } finally {
    limit.stop();
  }
}

/** @param {string} block */
function parse(block) {
  /** @param {string} name */
  const field = (name) =>
    block
      .split('\n')
      .filter((line) => line.startsWith(`${name}:`))
      .map((line) => line.slice(name.length + 1).trim())
      .join('\n');
  return { event: field('event'), data: field('data') };
}
