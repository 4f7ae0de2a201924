// Keeps one tournament up to date for a page.
import { ApiError, command, get } from '../lib/api.js';
import { comeBackMs, subscribe } from '../lib/connection.js';
import { h, redraw } from '../lib/dom.js';
import { setTitle } from '../lib/router.js';
import { isAbort } from '../lib/ui.js';
import { sleep } from '../lib/wait.js';
import { eventName } from './parts.js';

/** With more entrants than this, pages that have no connection ask less often. */
const CROWD = 1000;

/** Codes that a table and a tournament share, whose usual words are a table's. @type {Record<string, string>} */
const OWN_CODES = { table_full: 'tournament_full', not_host: 'not_organiser', not_seated: 'not_entered' };

/** @param {unknown} error */
function inTournamentTerms(error) {
  if (error instanceof ApiError) error.code = OWN_CODES[error.code] ?? error.code;
  throw error;
}

/** What all the views of one tournament share. It fires `update` with each news, and `write` after each command. */
class Feed extends EventTarget {
  /** The last look failed. */
  stale = false;
  /** The version of the reader's own last change, which every list must reach. */
  written = 0;

  /** @param {Wire.Tournament} now */
  constructor(now) {
    super();
    this.now = now;
  }

  /** @param {Wire.Tournament} next */
  take(next) {
    if (next.version >= this.now.version) this.now = next;
    this.stale = false;
    this.dispatchEvent(new Event('update'));
  }
}

/** A tournament as it is now, for a page or a part of one that lasts until its signal aborts. */
export class Live {
  #feed;

  /**
   * @param {Feed} feed
   * @param {AbortSignal} signal
   */
  constructor(feed, signal) {
    this.#feed = feed;
    this.signal = signal;
    this.path = `/v1/tournaments/${feed.now.id}`;
  }

  get now() {
    return this.#feed.now;
  }

  get stale() {
    return this.#feed.stale;
  }

  get written() {
    return this.#feed.written;
  }

  /** The same tournament, for a part that may end sooner. @param {AbortSignal} signal */
  until(signal) {
    // AbortSignal.any is too new for many phones.
    const part = new AbortController();
    for (const cause of [this.signal, signal]) {
      if (cause.aborted) part.abort();
      cause.addEventListener('abort', () => part.abort(), { signal: part.signal });
    }
    return new Live(this.#feed, part.signal);
  }

  /** Calls back now, and with each news. @param {() => unknown} listener */
  watch(listener) {
    this.#feed.addEventListener('update', listener, { signal: this.signal });
    listener();
  }

  /**
   * A node that is built again whenever what `pick` takes from the tournament changes.
   * @param {(now: Wire.Tournament) => unknown} pick
   * @param {(now: Wire.Tournament) => import('../lib/dom.js').Child} build
   */
  part(pick, build) {
    const node = h('div', { class: 'tour-part' });
    this.watch(() => redraw(node, [pick(this.now)], () => build(this.now)));
    return node;
  }

  /** Closes a dialog once the reader's next command has made it out of date. @param {HTMLDialogElement} dialog */
  closeOnWrite(dialog) {
    this.#feed.addEventListener('write', () => dialog.close(), { once: true, signal: this.signal });
  }

  /** @param {{type: string} & Record<string, unknown>} body */
  async send(body) {
    await this.catchUp(await command(`${this.path}/commands`, body).catch(inTournamentTerms));
  }

  /** @param {{version: number}} [reply] A command's. */
  async catchUp(reply) {
    const feed = this.#feed;
    if (reply) {
      feed.written = Math.max(feed.written, reply.version);
      feed.dispatchEvent(new Event('write'));
    }
    try {
      const query = feed.written ? `?min_version=${feed.written}` : '';
      feed.take(await get(this.path + query, { signal: this.signal, attempts: 2 }));
    } catch (error) {
      if (isAbort(error)) return;
      // The shell tells someone who is banned or signed out.
      feed.stale = !(error instanceof ApiError && ['banned', 'unauthenticated'].includes(error.code));
      feed.dispatchEvent(new Event('update'));
    }
  }
}

/**
 * @param {string} id
 * @param {AbortSignal} signal
 */
export async function followTournament(id, signal) {
  const feed = new Feed(await get(`/v1/tournaments/${id}`, { signal }));
  const live = new Live(feed, signal);
  live.watch(() => setTitle(eventName(live.now)));
  hearOrAsk(
    `tournament/${id}`,
    { hear: (next) => feed.take(next), ask: () => live.catchUp(), now: () => live.now, stale: () => live.stale },
    signal,
  );
  return live;
}

/**
 * Hears a topic of a tournament, and asks instead whenever the page's connection doesn't bring it.
 * @param {string} topic
 * @param {object} reader
 * @param {(data: any) => void} reader.hear
 * @param {() => Promise<unknown>} reader.ask
 * @param {() => Wire.Tournament | undefined} reader.now
 * @param {() => boolean} [reader.stale] Whether to ask although the topic is heard.
 * @param {AbortSignal} signal
 */
export async function hearOrAsk(topic, { hear, ask, now, stale }, signal) {
  let heard = false;
  /** @type {(event: string, data: unknown) => void} */
  const onEvent = (_, data) => {
    heard = true;
    hear(data);
  };
  subscribe(topic, { onEvent, onLost: () => (heard = false) }, signal);
  for (;;) {
    await sleep(pauseMs(now()) + comeBackMs(), signal);
    if (signal.aborted) return;
    if ((!heard || stale?.()) && !document.hidden) await ask();
  }
}

/** @param {Wire.Tournament} [now] */
function pauseMs(now) {
  if (now && hasEnded(now)) return 10_000;
  return now && now.entrants > CROWD && !now.you?.organiser ? 5000 + Math.random() * 5000 : 1500;
}

/** @param {{status: string}} now */
export const hasEnded = ({ status }) => status === 'over' || status === 'cancelled';

/**
 * The formats of the stages that have begun. A cut is made only when the stage after it begins.
 * @param {Wire.Tournament} now
 */
export function formatsBegun({ stages, stage, stage_round }) {
  const begun = stages.slice(0, stage_round ? stage : Math.max(stage - 1, 0)).map(({ format }) => format);
  while (begun.at(-1) === 'cut') begun.pop();
  return begun;
}
