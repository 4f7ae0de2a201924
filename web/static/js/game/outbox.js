// The player's move, from the tap until a view shows it. It is stored until the server has it, so it outlives a
// reload, and it is always sent again under the same ID. It lists the moves that this device knows of, so that the
// server lets a newer one from another device stand.
import { randomId } from '../lib/api.js';
import { me } from '../lib/session.js';
import { recall, remember } from '../lib/storage.js';
import { showError } from '../lib/ui.js';

const MOST_KNOWN = 100;

/** @typedef {Wire.Move & {id: string, type: string, step: number, known: Wire.Move[]}} Order */

/** @param {Wire.Move} move */
const spell = ({ actions, swap, expel, leave }) => JSON.stringify([actions, Boolean(swap), expel, leave]);

/** @type {(one: Wire.Move, other: Wire.Move) => boolean} */
export const isSameMove = (one, other) => spell(one) === spell(other);

/**
 * @param {import('./feed.js').Feed} feed
 * @param {() => void} onChange
 */
export function createOutbox(feed, onChange) {
  const key = () => `unsent.${me()?.id}.${feed.path}`;
  /** The newest move, with the version that holds it once it is acknowledged. @type {{order: Order, version?: number} | undefined} */
  let newest;
  let queue = Promise.resolve();

  /** @param {Order} order */
  function enqueue(order) {
    // Within a phase the last move counts, so a new one waits until the one before it is settled.
    const before = newest?.order.step === order.step ? queue : Promise.resolve();
    const entry = (newest = { order });
    remember(key(), order);
    queue = before.then(() => (newest === entry ? deliver(entry) : undefined));
  }

  /** @param {{order: Order, version?: number}} entry */
  async function deliver(entry) {
    try {
      entry.version = await feed.send(entry.order, { attempts: Infinity, signal: feed.signal });
    } catch (error) {
      if (feed.signal.aborted) return;
      if (newest === entry) newest = undefined;
      showError(error);
    }
    if (recall(key())?.id === entry.order.id) remember(key(), null);
    onChange();
  }

  /** Whether the view holds all that this device has sent in its phase. @param {Wire.View} view */
  const isSettled = (view) => newest?.order.step !== view.step || (newest.version ?? Infinity) <= view.version;

  const stored = recall(key());
  if (stored) enqueue(stored);

  return {
    /** @type {(view: Wire.View, move: Wire.Move) => void} */
    send(view, move) {
      const shown = feed.view?.step === view.step ? feed.view.you?.move : undefined;
      // Any of this device's moves that no view has shown yet may be the one that stands by now.
      const unseen = isSettled(feed.view ?? view) ? [] : (newest?.order.known ?? []);
      const known = [move, ...(shown ? [shown] : []), ...unseen].filter(
        (one, index, all) => all.findIndex((other) => isSameMove(one, other)) === index,
      );
      enqueue({ id: randomId(), type: view.phase, step: view.step, ...move, known: known.slice(0, MOST_KNOWN) });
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
