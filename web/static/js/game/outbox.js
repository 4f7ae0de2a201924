// The player's move, from the tap until a view shows it. It is stored until the server has it, so it outlives a
// reload, and it is always sent again under the same ID. A newer move withdraws it. It lists the moves that this device
// knows of, so that the server refuses it if it comes late, after a newer one from this device or another.
import { randomId } from '../lib/api.js';
import { me } from '../lib/session.js';
import { onStored, recall, remember } from '../lib/storage.js';
import { showError } from '../lib/ui.js';

const MOST_KNOWN = 100;

/** @typedef {Wire.Move & {id: string, type: string, step: number, known: Wire.Move[]}} Order */
/**
 * @typedef {object} Entry
 * @property {Order} order
 * @property {number} [version] The version that holds it, once it is acknowledged.
 * @property {AbortController} retries
 * @property {AbortController} request
 * @property {Promise<void>} [done]
 */

/** @param {Wire.Move} move */
const spell = ({ actions, swap, expel, leave }) => JSON.stringify([actions, Boolean(swap), expel, leave]);

/** @type {(one: Wire.Move, other: Wire.Move) => boolean} */
export const isSameMove = (one, other) => spell(one) === spell(other);

/** @param {Entry} [entry] */
function cancel(entry) {
  entry?.retries.abort();
  entry?.request.abort();
}

/**
 * @param {import('./feed.js').Feed} feed
 * @param {() => void} onChange
 */
export function createOutbox(feed, onChange) {
  const key = () => `unsent.${me()?.id}.${feed.path}`;
  /** @type {Entry | undefined} */
  let newest;

  /** @param {Order} order */
  function enqueue(order) {
    const withdrawn = newest;
    /** @type {Entry} */
    const entry = (newest = { order, retries: new AbortController(), request: new AbortController() });
    // The server would let a late move undo one that it lists, so a request for it that is under way must end first.
    if (withdrawn?.order.step === order.step && withdrawn.order.known.some((move) => isSameMove(move, order))) {
      withdrawn.retries.abort();
      entry.done = withdrawn.done?.then(() => deliver(entry));
    } else {
      cancel(withdrawn);
      entry.done = deliver(entry);
    }
  }

  /** @param {Entry} entry */
  async function deliver(entry) {
    const { retries, request } = entry;
    if (retries.signal.aborted) return;
    try {
      const options = { attempts: Infinity, lastAttempt: retries.signal, signal: request.signal };
      entry.version = await feed.send(entry.order, options);
    } catch (error) {
      if (retries.signal.aborted) return;
      newest = undefined;
      showError(error);
    }
    if (recall(key())?.id === entry.order.id) remember(key(), null);
    onChange();
  }

  /** Whether the view holds all that this device has sent in its phase. @param {Wire.View} view */
  const isSettled = (view) => newest?.order.step !== view.step || (newest.version ?? Infinity) <= view.version;

  /** Takes up the unsent move of an earlier page, or of another tab. */
  function resume() {
    const stored = recall(key());
    if (stored && stored.id !== newest?.order.id) enqueue(stored);
  }
  resume();
  onStored(key(), resume, feed.signal);
  feed.signal.addEventListener('abort', () => cancel(newest));

  return {
    /** @type {(view: Wire.View, move: Wire.Move) => void} */
    send(view, move) {
      const shown = feed.view?.step === view.step ? feed.view.you?.move : undefined;
      // Any of this device's moves that no view has shown yet may be the one that stands by now.
      const unseen = isSettled(feed.view ?? view) ? [] : (newest?.order.known ?? []);
      const known = [move, ...(shown ? [shown] : []), ...unseen].filter(
        (one, index, all) => all.findIndex((other) => isSameMove(one, other)) === index,
      );
      const order = { id: randomId(), type: view.phase, step: view.step, ...move, known: known.slice(0, MOST_KNOWN) };
      remember(key(), order);
      enqueue(order);
      onChange();
    },

    /**
     * The move to show for this view, and whether the server has it.
     * @param {Wire.View} view
     * @returns {{move?: Wire.Move, unsent: boolean}}
     */
    status(view) {
      if (!newest || isSettled(view)) return { move: view.you?.move, unsent: false };
      const { actions, swap, expel, leave } = newest.order;
      return { move: { actions, swap, expel, leave }, unsent: newest.version === undefined };
    },
  };
}
