// Keeps a table's view and chat up to date: by WebSocket, else by SSE, and by polling whenever neither is open.
import { ApiError, get } from '../lib/api.js';
import { serverNow } from '../lib/clock.js';
import { session } from '../lib/session.js';
import { readEvents } from '../lib/sse.js';
import { backoffMs, createAlarm, sleep } from '../lib/wait.js';
import { onWake } from '../lib/wake.js';
import { readSocket } from './socket.js';

const POLL_MS = 1500;
const FIRST_VIEW_MS = 8000;
/** A stream that says nothing for this long after a deadline has probably died unnoticed. */
const OVERDUE_MS = 3000;
/** While polling works and streams don't, they are tried again this often at most. */
const LONGEST_PAUSE_MS = 30_000;
const CHAT_PAGE = 100;

/** @typedef {'socket' | 'stream' | 'polling' | 'offline'} Link */
/**
 * @typedef {object} Listeners
 * @property {(view: Wire.View) => void} onView Never gets an older view than before.
 * @property {(error: ApiError) => void} onRefused The table can't be shown at all.
 * @property {(messages: Wire.Message[], old: boolean) => void} [onChat] Gets each message once; `old` are from before.
 * @property {(link: Link) => void} [onLink]
 */

/** @param {Wire.View} view */
export const readsChat = (view) => Boolean(view.you || view.settings.public || view.origin?.tournament);

export class Feed {
  /** @type {Wire.View | undefined} */
  view;
  /** @type {Link} */
  #link = 'polling';
  #stream = new AbortController();
  #pollAlarm = createAlarm();
  #streamAlarm = createAlarm();
  #wanted = 0;
  #heard = new Set();
  /** Every message up to this ID has been fetched. It is undefined before the first fetch. @type {number | undefined} */
  #chatRead;
  #chatStale = true;

  /**
   * @param {string} game
   * @param {Listeners} listeners
   * @param {AbortSignal} signal
   */
  constructor(game, listeners, signal) {
    this.path = `/v1/games/${game}`;
    this.listeners = listeners;
    this.signal = signal;
    signal.addEventListener('abort', () => this.reconnect());
    session.addEventListener('change', () => this.reconnect(), { signal });
    onWake(() => this.reconnect(), signal);
    // A browser has six HTTP connections for a host, so a hidden tab gives up its SSE stream.
    document.addEventListener('visibilitychange', () => this.#link === 'stream' && this.reconnect(), { signal });
    this.#keepPolling();
  }

  /**
   * Makes sure that the view gets as far as a command that was acknowledged.
   * @param {number} version
   */
  expect(version) {
    this.#wanted = Math.max(this.#wanted, version || 0);
    if (!this.#streaming) this.#pollAlarm.ring();
  }

  reconnect() {
    this.#stream.abort();
    this.#streamAlarm.ring();
    this.#pollAlarm.ring();
  }

  get #streaming() {
    return this.#link === 'socket' || this.#link === 'stream';
  }

  /** @param {Link} link */
  #setLink(link) {
    if (this.signal.aborted) return;
    if (this.#link === 'offline' && link === 'polling') this.#streamAlarm.ring();
    this.#link = link;
    this.listeners.onLink?.(link);
  }

  /** @param {Wire.View} view */
  #take(view) {
    if (this.signal.aborted || view.version < (this.view?.version ?? 0)) return;
    const previous = this.view;
    this.view = view;
    this.listeners.onView(view);
    if (!previous) this.#keepStreaming();
    if (previous && readsChat(view) !== readsChat(previous)) this.#catchUpOnChat();
  }

  /** @type {(messages: Wire.Message[], old: boolean) => void} */
  #hear(messages, old) {
    const fresh = messages.filter(({ id }) => !this.#heard.has(id) && this.#heard.add(id));
    if (fresh.length) this.listeners.onChat?.(fresh, old);
  }

  #catchUpOnChat() {
    this.#chatStale = true;
    this.#pollAlarm.ring();
  }

  async #keepStreaming() {
    for (let failures = 0; !this.signal.aborted;) {
      const { signal } = (this.#stream = new AbortController());
      const worked = (await this.#read('socket', signal)) || (!document.hidden && (await this.#read('stream', signal)));
      failures = worked || signal.aborted ? 0 : failures + 1;
      await this.#streamAlarm.wait(failures ? Math.min(1000 * 2 ** failures, LONGEST_PAUSE_MS) : backoffMs(0));
    }
  }

  /**
   * Follows one stream to its end, and says whether it ever gave a view.
   * @param {'socket' | 'stream'} kind
   * @param {AbortSignal} signal
   */
  async #read(kind, signal) {
    let worked = false;
    /** @type {(event: string, data: any) => void} */
    const onEvent = (event, data) => {
      if (event === 'chat') this.#hear([data], false);
      if (event !== 'view') return;
      if (!worked) this.#catchUpOnChat();
      worked = true;
      this.#setLink(kind);
      this.#take(data);
    };
    const read = kind === 'socket' ? readSocket : readEvents;
    // Why a stream failed doesn't matter: polling takes over, and it gets the server's reason.
    if (!signal.aborted) await read(`${this.path}/${kind}`, onEvent, signal, FIRST_VIEW_MS).catch(() => {});
    if (worked) {
      this.#setLink('polling');
      this.#pollAlarm.ring();
    }
    return worked;
  }

  async #keepPolling() {
    while (!this.signal.aborted) {
      try {
        await this.#poll();
      } catch (error) {
        if (this.signal.aborted) return;
        if (!(error instanceof ApiError)) throw error;
        // After a 401 the token is forgotten, and the next poll is a spectator's.
        if (!error.passing && error.code !== 'unauthenticated') return this.listeners.onRefused(error);
        if (!this.#streaming) this.#setLink('offline');
        await sleep(error.retryAfterSeconds * 1000, this.signal);
      }
      await this.#pollAlarm.wait(POLL_MS);
    }
  }

  async #poll() {
    const deadline = this.view?.deadline;
    const behind = this.#wanted > (this.view?.version ?? 0);
    const overdue = deadline && serverNow() > Date.parse(deadline) + OVERDUE_MS;
    if (!this.#streaming || behind || overdue) {
      const view = await get(this.path + (behind ? `?min_version=${this.#wanted}` : ''), {
        signal: this.signal,
        attempts: 1,
      });
      if (!this.#streaming) this.#setLink('polling');
      else if (overdue && view.version > (this.view?.version ?? 0)) this.reconnect();
      this.#take(view);
    }
    if (this.#chatStale || !this.#streaming) await this.#fetchChat();
  }

  async #fetchChat() {
    if (!this.listeners.onChat || !this.view || !readsChat(this.view)) return;
    const old = this.#chatRead === undefined;
    this.#chatStale = false;
    try {
      for (let more = true; more;) {
        const after = this.#chatRead ? `&after=${this.#chatRead}` : '';
        const page = await get(`${this.path}/chat?limit=${CHAT_PAGE}${after}`, { signal: this.signal, attempts: 1 });
        this.#hear(page.messages ?? [], old);
        this.#chatRead = Number(page.next) || (page.messages?.at(-1)?.id ?? this.#chatRead ?? 0);
        more = Boolean(page.next);
      }
    } catch (error) {
      // The game goes on without its chat.
      if (error instanceof ApiError && error.passing) this.#chatStale = true;
    }
  }
}
