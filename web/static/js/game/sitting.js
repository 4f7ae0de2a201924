import { me } from '../lib/session.js';

/** @typedef {ReturnType<typeof createSitting>} Sitting */

/**
 * What the parts of a table's page share: its newest view, and a way to send it commands.
 * @param {import('./feed.js').Feed} feed
 */
export function createSitting(feed) {
  return {
    feed,
    path: feed.path,
    signal: feed.signal,
    view: () => /** @type {Wire.View} */ (feed.view),
    /** @param {{type: string} & Record<string, unknown>} body */
    async send(body) {
      await feed.send(body);
    },
  };
}

/** @param {Wire.View} view */
export const mySeat = (view) => view.you && view.seats[view.you.seat];

/** Whether the viewer's game is over while the table plays on. @param {Wire.View} view */
export const isOut = (view) => view.phase !== 'over' && (mySeat(view)?.status ?? 'alive') !== 'alive';

/** Why the viewer may no longer use their seat, if so. @param {Wire.View} view */
export const myBar = (view) => view.seats.find((seat) => seat.player === me()?.id)?.barred;
