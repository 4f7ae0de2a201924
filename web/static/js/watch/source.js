// Follows a tournament's channel: the public one, or with a link's secret in the fragment, the caster's feed.
import { subscribe } from '../lib/connection.js';
import { followDocument } from './cdn.js';

/** A lost connection is mentioned only if it stays lost this long. */
const PATIENCE_MS = 2000;
/** A secret has 26 of these. One that was cut a little short is still refused, and not taken for the live channel. */
const SECRET = /^#([A-Z2-7]{20,64})/;

/**
 * The secret of the caster's link that the page was opened with, or ''. A browser never sends a fragment.
 * @returns {string}
 */
export const linkSecret = () => SECRET.exec(location.hash)?.[1] ?? history.state?.casterLink ?? '';

/** Takes the secret out of the address bar, which a shared screen shows. It stays through a reload. */
export function hideLinkSecret() {
  const casterLink = linkSecret();
  if (casterLink) history.replaceState({ casterLink }, '', location.pathname + location.search);
}

/** A path, with the secret if there is one. @param {string} path */
export const withSecret = (path, secret = linkSecret()) => (secret ? `${path}#${secret}` : path);

/** @returns {Record<string, string>} */
export const linkHeaders = () => (linkSecret() ? { 'Caster-Link': linkSecret() } : {});

/** @param {string} id */
function topicOf(id) {
  if (!linkSecret()) return `channel/${id}`;
  const query = new URLSearchParams(location.search);
  const place = query.has('round') || query.has('table') ? [query.get('round'), query.get('table')] : [];
  return ['feed', id, linkSecret(), ...place].join('/');
}

/**
 * @typedef {object} Listeners
 * @property {(event: string, data: any) => void} hear
 * @property {(lost: boolean) => void} onTrouble
 * @property {(error: import('../lib/api.js').ApiError) => void} onRefused Nothing more will come.
 */

/**
 * Listens until the signal aborts, through any outage. The public channel comes through the site's CDN, if it has one.
 * @type {(id: string, listeners: Listeners, signal: AbortSignal) => void}
 */
export function followChannel(id, listeners, signal) {
  if (linkSecret()) return subscribeToChannel(id, listeners, signal);
  const refused = new AbortController();
  signal.addEventListener('abort', () => refused.abort());
  /** What was last heard of each event, by either way. @type {Record<string, any>} */
  const heard = {};

  /** @type {Listeners['hear']} */
  function hear(event, data) {
    if (!data || JSON.stringify(data) === JSON.stringify(heard[event])) return;
    heard[event] = data;
    listeners.hear(event, data);
  }

  /** @param {Wire.ChannelDocument} document */
  function onDocument({ tournament, view, ended }) {
    listeners.onTrouble(false);
    if (ended?.game === heard.view?.game) hear('view', ended);
    hear('view', view);
    hear('tournament', tournament);
  }

  /** @type {Listeners['onRefused']} */
  function onRefused(error) {
    refused.abort();
    listeners.onRefused(error);
  }

  /** @param {AbortSignal} connected */
  const useConnection = (connected) => subscribeToChannel(id, { ...listeners, hear, onRefused }, connected);
  followDocument(`/v1/tournaments/${id}/channel`, onDocument, useConnection, refused.signal);
}

/**
 * A followChannel that is always on the page's connection, and so up to 3 s sooner.
 * @type {(id: string, listeners: Listeners, signal: AbortSignal) => void}
 */
export function subscribeToChannel(id, { hear, onTrouble, onRefused }, signal) {
  const following = new AbortController();
  let waiting = 0;
  signal.addEventListener('abort', () => following.abort());
  following.signal.addEventListener('abort', () => clearTimeout(waiting));
  subscribe(
    topicOf(id),
    {
      onEvent(event, data) {
        clearTimeout(waiting);
        waiting = 0;
        onTrouble(false);
        hear(event, data);
      },
      onLost(refusal) {
        if (refusal && !refusal.passing) {
          following.abort();
          onRefused(refusal);
        } else waiting ||= setTimeout(() => onTrouble(true), PATIENCE_MS);
      },
    },
    following.signal,
  );
}
