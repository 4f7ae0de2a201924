// Keeps a table's view and chat up to date: over the page's connection, and by polling whenever that gives no views.
import { ApiError, command, get, getAll, randomId } from '../lib/api.js';
import { serverNow } from '../lib/clock.js';
import { comeBackMs, connection, reconnect, sendCommand, subscribe } from '../lib/connection.js';
import { createAlarm, sleep } from '../lib/wait.js';

const POLL_MS = 1500;
/** A stream that says nothing for this long after a deadline has probably died unnoticed. */
const OVERDUE_MS = 3000;
const CHAT_PAGE = 100;
const REREAD_SPREAD_MS = 1000;

/** @typedef {'socket' | 'stream' | 'polling' | 'offline'} Link */
/**
 * @typedef {object} Listeners
 * @property {(view: Wire.View) => void} onView Never gets an older view than before.
 * @property {(error: ApiError) => void} onRefused The table can't be shown at all.
 * @property {(messages: Wire.Message[], old: boolean) => void} [onChat] Gets each message once; `old` are from before.
 * @property {(messages: Wire.Message[], upTo: number) => void} [onChatKept] Gets all that is left of the chat up to an ID.
 * @property {(link: Link) => void} [onLink]
 */

/** @param {Wire.View} view */
export const readsChat = (view) => Boolean(view.you || view.settings.public || view.origin?.tournament);

export class Feed {
  /** @type {Wire.View | undefined} */
  view;
  /** @type {Link} */
  #link = 'polling';
  #pollAlarm = createAlarm();
  #topic;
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
    this.#topic = `table/${game}`;
    signal.addEventListener('abort', this.#pollAlarm.ring);
    subscribe(
      this.#topic,
      { onEvent: (event, data) => this.#onEvent(event, data), onLost: () => this.#onLost() },
      signal,
    );
    this.#keepPolling();
  }

  /**
   * Sends a command, over the socket if there is one, and makes sure that the view gets as far as its answer.
   * @param {{type: string, id?: string}} body
   * @param {import('../lib/api.js').Options} [options] For HTTP, which takes over when the socket gives no answer.
   * @returns {Promise<number>} The version that holds it.
   */
  async send(body, options) {
    const named = { id: randomId(), ...body };
    const answer = this.#link === 'socket' ? await sendCommand(this.#topic, named) : undefined;
    const version = (answer ?? (await command(`${this.path}/commands`, named, options)))?.version ?? 0;
    this.#wanted = Math.max(this.#wanted, version);
    if (!this.#streaming) this.#pollAlarm.ring();
    return version;
  }

  get #streaming() {
    return this.#link === 'socket' || this.#link === 'stream';
  }

  /** @param {Link} link */
  #setLink(link) {
    if (this.signal.aborted) return;
    if (this.#link === 'offline' && link === 'polling' && !connection()) reconnect();
    this.#link = link;
    this.listeners.onLink?.(link);
  }

  /** @param {Wire.View} view */
  #take(view) {
    if (this.signal.aborted || view.version < (this.view?.version ?? 0)) return;
    const previous = this.view;
    this.view = view;
    this.listeners.onView(view);
    if (previous && readsChat(view) !== readsChat(previous)) this.#catchUpOnChat();
    // With no stream, the only sign of an erasure is a name that leaves its seat.
    const gone = (/** @type {Wire.Seat} */ { name }) => !view.seats.some((seat) => seat.name === name);
    if (!this.#streaming && previous?.seats.some(gone)) this.#rereadChat();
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

  /** @type {(event: string, data: any) => void} */
  #onEvent(event, data) {
    if (event === 'chat') this.#hear([data], false);
    if (event === 'earlier_chat') {
      // Someone may have been erased while the page was not connected.
      const returning = this.#chatRead !== undefined;
      this.#chatStale = this.#takeChat(data, !returning);
      if (returning && data.next) this.#rereadChat();
      else if (returning) this.#keepChat(data.messages ?? [], Math.max(0, ...this.#heard));
    }
    if (event === 'chat_changed') this.#rereadChat();
    if (event === 'view') {
      this.#setLink(connection() ?? 'polling');
      this.#take(data);
    }
  }

  /** Polling takes over, and it gets the server's reason. */
  #onLost() {
    if (this.#streaming) this.#setLink('polling');
    this.#catchUpOnChat();
  }

  async #keepPolling() {
    // The connection has this long to bring the first view.
    await this.#pollAlarm.wait(POLL_MS);
    while (!this.signal.aborted) {
      try {
        await this.#poll();
      } catch (error) {
        if (this.signal.aborted) return;
        if (!(error instanceof ApiError)) throw error;
        // After a 401 the token is set aside, and the next poll is a spectator's.
        if (!error.passing && error.code !== 'unauthenticated') return this.listeners.onRefused(error);
        if (!this.#streaming) this.#setLink('offline');
        await sleep(error.retryAfterSeconds * 1000, this.signal);
      }
      await this.#pollAlarm.wait(POLL_MS);
      await sleep(comeBackMs(), this.signal);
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
      else if (overdue && view.version > (this.view?.version ?? 0)) reconnect();
      this.#take(view);
    }
    if (this.#chatStale || !this.#streaming) await this.#fetchChat();
  }

  /**
   * Says whether there is another page.
   * @param {{messages?: Wire.Message[], next?: string}} page
   * @param {boolean} old
   */
  #takeChat(page, old) {
    this.#hear(page.messages ?? [], old);
    this.#chatRead = Number(page.next) || (page.messages?.at(-1)?.id ?? this.#chatRead ?? 0);
    return Boolean(page.next);
  }

  /** @type {(messages: Wire.Message[], upTo: number) => void} */
  #keepChat(messages, upTo) {
    // The ID of a line that is gone may be given again.
    this.#heard = new Set([...messages.map(({ id }) => id), ...[...this.#heard].filter((id) => id > upTo)]);
    this.#chatRead = messages.at(-1)?.id ?? 0;
    this.listeners.onChatKept?.(messages, upTo);
  }

  async #rereadChat() {
    if (!this.listeners.onChatKept || !this.view || !readsChat(this.view)) return;
    // Every reader of the table is told at once.
    await sleep(REREAD_SPREAD_MS * (0.2 + Math.random()), this.signal);
    const upTo = Math.max(0, ...this.#heard);
    const messages = await getAll(`${this.path}/chat?limit=200`, 'messages', this.signal).catch(() => null);
    if (messages) this.#keepChat(messages, Math.max(upTo, messages.at(-1)?.id ?? 0));
  }

  async #fetchChat() {
    if (!this.listeners.onChat || !this.view || !readsChat(this.view)) return;
    const old = this.#chatRead === undefined;
    this.#chatStale = false;
    try {
      for (let more = true; more;) {
        const after = this.#chatRead ? `&after=${this.#chatRead}` : '';
        const page = await get(`${this.path}/chat?limit=${CHAT_PAGE}${after}`, { signal: this.signal, attempts: 1 });
        more = this.#takeChat(page, old);
      }
    } catch (error) {
      // The game goes on without its chat.
      if (error instanceof ApiError && error.passing) this.#chatStale = true;
    }
  }
}
