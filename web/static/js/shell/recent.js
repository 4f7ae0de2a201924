// The tables that this browser's player has sat at lately.
import { me } from '../lib/session.js';
import { recall, remember } from '../lib/storage.js';

const MOST_KEPT = 30;

/** @typedef {{game: string, player?: string, live: boolean}} Visit */

/** @returns {Visit[]} Newest first. */
export const recentTables = () =>
  /** @type {Visit[]} */ (recall('tables') ?? []).filter(({ player }) => player === me()?.id);

/** @type {(game: string, live: boolean) => void} */
export function noteVisit(game, live) {
  if (recentTables().some((visit) => visit.game === game && visit.live === live)) return;
  const others = recentTables().filter((visit) => visit.game !== game);
  remember('tables', [{ game, player: me()?.id, live }, ...others].slice(0, MOST_KEPT));
}

/** @param {Wire.View} view */
export function noteTable(view) {
  const known = recentTables().some(({ game }) => game === view.game);
  if (view.you || known) noteVisit(view.game, Boolean(view.you) && view.phase !== 'over');
}

/** @param {string} game */
export const forgetTable = (game) => noteVisit(game, false);
