// Keeps a table's chat whole: each message is heard once, gaps are fetched, and what was erased is dropped.
import { ApiError, get, getAll } from '../lib/api.js';
import { sleep } from '../lib/wait.js';

const PAGE = 100;
const REREAD_SPREAD_MS = 1000;

/**
 * @typedef {object} ChatListeners
 * @property {(messages: Wire.Message[], old: boolean) => void} [onChat] Gets each message once; `old` are from before.
 * @property {(messages: Wire.Message[], upTo: number) => void} [onChatKept] Gets all that is left of the chat up to an ID.
 */
/** @typedef {{messages?: Wire.Message[], next?: string}} Page */

/** @param {Wire.View} view */
export const readsChat = (view) => Boolean(view.you || view.settings.public || view.origin?.tournament);

export class ChatFeed {
  /** Messages may have been missed. */
  stale = true;
  /** The latest view lets its reader read the chat. */
  readable = false;
  #heard = new Set();
  /** Every message up to this ID has been fetched. It is undefined before the first fetch. @type {number | undefined} */
  #read;

  /**
   * @param {string} path
   * @param {ChatListeners} listeners
   * @param {AbortSignal} signal
   */
  constructor(path, listeners, signal) {
    this.path = path;
    this.listeners = listeners;
    this.signal = signal;
  }

  /** Takes any event of the table's topic. @type {(event: string, data: any) => void} */
  onEvent(event, data) {
    if (event === 'chat') this.#hear([data], false);
    if (event === 'earlier_chat') this.#takeEarlier(data);
    if (event === 'chat_changed') this.reread();
  }

  /** Fetches the messages after the last one that was fetched. */
  async catchUp() {
    if (!this.listeners.onChat || !this.readable) return;
    const old = this.#read === undefined;
    this.stale = false;
    try {
      for (let more = true; more;) {
        const after = this.#read ? `&after=${this.#read}` : '';
        const page = await get(`${this.path}?limit=${PAGE}${after}`, { signal: this.signal, attempts: 1 });
        this.#takePage(page, old);
        more = Boolean(page.next);
      }
    } catch (error) {
      // The game goes on without its chat.
      if (error instanceof ApiError && error.passing) this.stale = true;
    }
  }

  /** Fetches all of it again, as some messages may be gone. */
  async reread() {
    if (!this.listeners.onChatKept || !this.readable) return;
    // Every reader of the table is told at once.
    await sleep(REREAD_SPREAD_MS * (0.2 + Math.random()), this.signal);
    const upTo = Math.max(0, ...this.#heard);
    const messages = await getAll(`${this.path}?limit=200`, 'messages', this.signal).catch(() => null);
    if (messages) this.#keepOnly(messages, Math.max(upTo, messages.at(-1)?.id ?? 0));
  }

  /** @param {Page} page */
  #takeEarlier(page) {
    // Someone may have been erased while the page was not connected.
    const returning = this.#read !== undefined;
    this.#takePage(page, !returning);
    this.stale = Boolean(page.next);
    if (returning && page.next) this.reread();
    else if (returning) this.#keepOnly(page.messages ?? [], Math.max(0, ...this.#heard));
  }

  /** @type {(page: Page, old: boolean) => void} */
  #takePage(page, old) {
    this.#hear(page.messages ?? [], old);
    this.#read = Number(page.next) || (page.messages?.at(-1)?.id ?? this.#read ?? 0);
  }

  /** @type {(messages: Wire.Message[], old: boolean) => void} */
  #hear(messages, old) {
    const fresh = messages.filter(({ id }) => !this.#heard.has(id));
    for (const { id } of fresh) this.#heard.add(id);
    if (fresh.length) this.listeners.onChat?.(fresh, old);
  }

  /** @type {(messages: Wire.Message[], upTo: number) => void} */
  #keepOnly(messages, upTo) {
    // The ID of a line that is gone may be given again.
    this.#heard = new Set([...messages.map(({ id }) => id), ...[...this.#heard].filter((id) => id > upTo)]);
    this.#read = messages.at(-1)?.id ?? 0;
    this.listeners.onChatKept?.(messages, upTo);
  }
}
