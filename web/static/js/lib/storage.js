// localStorage as JSON. Where the browser refuses it, values last as long as the page.

const PREFIX = 'hellapagos.';
/** @type {Map<string, unknown>} */
const unsaved = new Map();

/**
 * @param {string} key
 * @returns {any} null if nothing is stored.
 */
export function recall(key) {
  if (unsaved.has(key)) return unsaved.get(key);
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? 'null');
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value null removes the key.
 */
export function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
}

/**
 * Calls back when another tab changes a key.
 * @param {string} key
 * @param {() => void} listener
 * @param {AbortSignal} [signal]
 */
export function onStored(key, listener, signal) {
  addEventListener('storage', (event) => (event.key === PREFIX + key || event.key === null) && listener(), { signal });
}
