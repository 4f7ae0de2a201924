import { me } from '../lib/session.js';
import { SILENCE_MS } from '../lib/sse.js';
import { watchdog } from '../lib/wait.js';

/**
 * Reads a table's WebSocket until it closes or falls silent. It takes the same arguments as `readEvents`.
 * @param {string} path
 * @param {(event: string, data: any) => void} onEvent
 * @param {AbortSignal} signal
 * @param {number} firstMs
 * @returns {Promise<void>}
 */
export function readSocket(path, onEvent, signal, firstMs) {
  return new Promise((resolve) => {
    const token = me()?.token;
    const protocols = ['hellapagos.v1', ...(token ? [`bearer.${token}`] : [])];
    const socket = new WebSocket(location.origin.replace(/^http/, 'ws') + path, protocols);
    const limit = watchdog(firstMs, signal);
    limit.signal.addEventListener('abort', () => {
      socket.onmessage = null;
      socket.close();
      resolve();
    });
    socket.onclose = limit.stop;
    socket.onmessage = ({ data }) => {
      limit.feed(SILENCE_MS);
      const frame = JSON.parse(data);
      if (frame.type === 'view' || frame.type === 'chat') onEvent(frame.type, frame.view ?? frame.message);
    };
  });
}
