// Keeps a table's view up to date: over the page's connection, and by polling whenever that gives no views.
import { command, get, randomId } from '../lib/api.js';
import { serverNow } from '../lib/clock.js';
import { connection, reconnect, sendCommand, subscribe } from '../lib/connection.js';
import { ChatFeed, readsChat } from './chat-feed.js';
import { startPolling } from './poller.js';

/** A stream that says nothing for this long after a deadline has probably died unnoticed. */
const OVERDUE_MS = 3000;

/** @typedef {'socket' | 'stream' | 'polling' | 'offline'} Link */
/**
 * @typedef {object} ViewListeners
 * @property {(view: Wire.View) => void} onView Never gets an older view than before.
 * @property {(error: import('../lib/api.js').ApiError) => void} onRefused The table can't be shown at all.
 * @property {(link: Link) => void} [onLink]
 */

export class Feed {
  /** @type {Wire.View | undefined} */
  view;
  /** @type {Link} */
  #link = 'polling';
  #pollNow;
  #chat;
  #topic;
  #wanted = 0;

  /**
   * @param {string} game
   * @param {ViewListeners & import('./chat-feed.js').ChatListeners} listeners
   * @param {AbortSignal} signal
   */
  constructor(game, listeners, signal) {
    this.path = `/v1/games/${game}`;
    this.listeners = listeners;
    this.signal = signal;
    this.#topic = `table/${game}`;
    this.#chat = new ChatFeed(`${this.path}/chat`, listeners, signal);
    this.#pollNow = startPolling(
      { poll: () => this.#poll(), onTrouble: () => this.#onTrouble(), onRefused: listeners.onRefused },
      signal,
    );
    subscribe(
      this.#topic,
      { onEvent: (event, data) => this.#onEvent(event, data), onLost: () => this.#onLost() },
      signal,
    );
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
    if (!this.#streaming) this.#pollNow();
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
    this.#chat.readable = readsChat(view);
    this.listeners.onView(view);
    if (previous && readsChat(view) !== readsChat(previous)) this.#catchUpOnChat();
    // With no stream, the only sign of an erasure is a name that leaves its seat.
    const gone = (/** @type {Wire.Seat} */ { name }) => !view.seats.some((seat) => seat.name === name);
    if (!this.#streaming && previous?.seats.some(gone)) this.#chat.reread();
  }

  #catchUpOnChat() {
    this.#chat.stale = true;
    this.#pollNow();
  }

  /** @type {(event: string, data: any) => void} */
  #onEvent(event, data) {
    this.#chat.onEvent(event, data);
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

  #onTrouble() {
    if (!this.#streaming) this.#setLink('offline');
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
    if (this.#chat.stale || !this.#streaming) await this.#chat.catchUp();
  }
}
