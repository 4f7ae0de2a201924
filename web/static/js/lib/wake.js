// Notices that the device is back: shown again, online again, or with a jump in its clock after sleep.

const BEAT_MS = 1000;
const JUMP_MS = 10_000;

const wakes = new EventTarget();
const wake = () => wakes.dispatchEvent(new Event('wake'));
let lastBeat = Date.now();

setInterval(() => {
  // A hidden tab's timers are slowed, which is no sleep.
  if (Math.abs(Date.now() - lastBeat) > JUMP_MS && !document.hidden) wake();
  lastBeat = Date.now();
}, BEAT_MS);
addEventListener('online', wake);
document.addEventListener('visibilitychange', () => {
  lastBeat = Date.now();
  if (!document.hidden) wake();
});

/** @type {(listener: () => void, signal?: AbortSignal) => void} */
export const onWake = (listener, signal) => wakes.addEventListener('wake', listener, { signal });
