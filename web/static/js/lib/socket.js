import { me } from './session.js';
import { SILENCE_MS } from './sse.js';
import { watchdog } from './wait.js';

/**
 * Opens the page's WebSocket. `closed` resolves when it has closed or fallen silent.
 * @param {(frame: any) => void} onFrame
 * @param {AbortSignal} signal
 * @param {number} firstMs How long to wait for the first frame.
 * @returns {{send: (frame: object) => void, closed: Promise<void>}}
 */
export function openSocket(onFrame, signal, firstMs) {
  const token = me()?.token;
  const protocols = ['hellapagos.v1', ...(token ? [`bearer.${token}`] : [])];
  const socket = new WebSocket(`${location.origin.replace(/^http/, 'ws')}/v1/socket`, protocols);
  const limit = watchdog(firstMs, signal);
  socket.onclose = limit.stop;
  socket.onmessage = ({ data }) => {
    limit.feed(SILENCE_MS);
    onFrame(JSON.parse(data));
  };
  /** @type {Promise<void>} */
  const closed = new Promise((resolve) => {
    limit.signal.addEventListener('abort', () => {
      socket.onmessage = null;
      socket.close();
      resolve();
    });
  });
  return { send: (frame) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(frame)), closed };
}
