import { forgetPlayer, me, noteBan, openSignOut, setAside } from './session.js';
import { backoffMs, sleep, watchdog } from './wait.js';

const TIMEOUT_MS = 20_000;
const ATTEMPTS = 6;
const STORAGE_FULL = /storage is (nearly )?full/;
const LONGEST_RETRY_AFTER_S = 5;

/** A refusal by the server, or with the code `offline` the lack of any answer. */
export class ApiError extends Error {
  /** @param {{status?: number, code?: string, detail?: string, reason?: string}} problem */
  constructor(problem, retryAfterSeconds = 0) {
    super(problem.detail ?? problem.code);
    this.status = problem.status ?? 0;
    this.code = problem.code ?? 'unavailable';
    // Trying again soon won't help then, and the page has words of its own for it.
    if (problem.status === 503 && STORAGE_FULL.test(problem.detail ?? '')) this.code = 'storage_full';
    this.detail = problem.detail ?? '';
    /** The whole body, for routes that say more. @type {Record<string, any>} */
    this.problem = problem;
    this.retryAfterSeconds = retryAfterSeconds;
  }

  /** Whether the same request may yet succeed. */
  get passing() {
    return ['offline', 'unavailable', 'rate_limited'].includes(this.code);
  }
}

/** 128 random bits in hex, for IDs and entropy. Plain HTTP has no crypto.randomUUID. */
export function randomId() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/**
 * @typedef {object} Options
 * @property {unknown} [body] Sent as JSON, unless it is a Blob.
 * @property {Record<string, string>} [headers]
 * @property {AbortSignal} [signal]
 * @property {number} [attempts] By default 1 for a POST, and several for the methods that are safe to repeat.
 * @property {AbortSignal} [lastAttempt] Once it aborts no attempt begins, but one that is under way goes on.
 * @property {'blob' | 'text'} [as] How to read the reply, if not as JSON.
 */

/**
 * Calls the API as the current player.
 * @param {string} method
 * @param {string} path
 * @param {Options} [options]
 * @returns {Promise<any>}
 */
export async function request(method, path, options = {}) {
  const attempts = options.attempts ?? (method === 'POST' ? 1 : ATTEMPTS);
  for (let attempt = 1; ; attempt++) {
    if (options.lastAttempt?.aborted) throw new DOMException('The request was withdrawn.', 'AbortError');
    try {
      return await requestOnce(method, path, options);
    } catch (error) {
      if (!(error instanceof ApiError) || !error.passing || attempt >= attempts) throw error;
      if (error.retryAfterSeconds > LONGEST_RETRY_AFTER_S && attempts !== Infinity) throw error;
      await sleep(error.retryAfterSeconds * 1000 || backoffMs(attempt), options.lastAttempt ?? options.signal);
    }
  }
}

/** @type {(path: string, options?: Options) => Promise<any>} */
export const get = (path, options) => request('GET', path, options);

/** @type {(path: string, body?: unknown, options?: Options) => Promise<any>} */
export const post = (path, body, options) => request('POST', path, { body, ...options });

/**
 * Sends a command to a game or a tournament. Every retry carries the same ID.
 * @type {(path: string, body: object, options?: Options) => Promise<any>}
 */
export const command = (path, body, options) =>
  post(path, { id: randomId(), ...body }, { attempts: ATTEMPTS, ...options });

/**
 * Creates a game or a tournament. Every retry carries the same key.
 * @type {(path: string, body: object) => Promise<any>}
 */
export const create = (path, body) =>
  post(path, body, { attempts: ATTEMPTS, headers: { 'Idempotency-Key': randomId() } });

/**
 * Every item of a paged list.
 * @param {string} path
 * @param {string} field The list's name in the reply.
 * @param {AbortSignal} [signal]
 * @returns {Promise<any[]>}
 */
export async function getAll(path, field, signal) {
  const items = [];
  for (let query = ''; ;) {
    const page = await get(path + query, { signal });
    items.push(...(page[field] ?? []));
    if (!page.next) return items;
    query = `${path.includes('?') ? '&' : '?'}after=${encodeURIComponent(page.next)}`;
  }
}

/**
 * Fetches with the player's token, and throws the server's refusal. A token that is refused is set aside.
 * @param {string} path
 * @param {RequestInit & {headers?: Record<string, string>}} init
 */
export async function fetchAsPlayer(path, init) {
  const player = me();
  const token = player?.token;
  const headers = { ...(token && { Authorization: `Bearer ${token}` }), ...init.headers };
  const reply = await fetch(path, { cache: 'no-store', ...init, headers });
  if (reply.ok) return reply;
  const problem = await reply.json().catch(() => ({}));
  const refusal = new ApiError({ ...problem, status: reply.status }, Number(reply.headers.get('Retry-After')) || 0);
  if (!player || init.headers?.Authorization) throw refusal;
  const stillPlaying = token === me()?.token;
  if (problem.code === 'banned' && stillPlaying) noteBan(refusal);
  if (problem.code !== 'unauthenticated') throw refusal;
  // Signing others out ends this token too, and the request can go again with the next one.
  if (token === openSignOut()?.token || (me()?.id === player.id && !stillPlaying))
    throw new ApiError({ code: 'unavailable' });
  if (stillPlaying && problem.reason === 'erased') forgetPlayer(player, 'erased');
  else if (stillPlaying) setAside(player.token);
  throw refusal;
}

/** @type {(method: string, path: string, options: Options) => Promise<any>} */
async function requestOnce(method, path, { body, headers, signal, as }) {
  const limit = watchdog(TIMEOUT_MS, signal);
  const json = body !== undefined && !(body instanceof Blob);
  try {
    const reply = await fetchAsPlayer(path, {
      method,
      signal: limit.signal,
      headers: { ...(json && { 'Content-Type': 'application/json' }), ...headers },
      body: body instanceof Blob ? body : JSON.stringify(body),
    });
    if (as) return await reply[as]();
    return JSON.parse((await reply.text()) || 'null');
  } catch (error) {
    if (signal?.aborted) throw new DOMException('The page moved on.', 'AbortError');
    throw error instanceof ApiError ? error : new ApiError({ code: 'offline' });
  } finally {
    limit.stop();
  }
}
