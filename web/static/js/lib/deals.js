// What this browser noted of each table before the deal, so that its record can be checked against it afterwards.
import { command, get, randomId } from './api.js';
import { recall, remember } from './storage.js';

const MOST_KEPT = 50;

/** @typedef {{game: string, commitment?: string, entropy: string}} Deal */

/** @returns {Deal[]} */
const deals = () => recall('deals') ?? [];

/** @param {string} game */
export const notedDeal = (game) => deals().find((deal) => deal.game === game);

/**
 * Keeps the first commitment that a lobby shows, and only then draws the player's entropy.
 * @param {{game: string, commitment?: string}} lobby
 * @returns {Deal}
 */
export function noteDeal({ game, commitment }) {
  const noted = notedDeal(game);
  if (noted) return noted;
  return keep({ game, commitment, entropy: randomId() });
}

/** @param {Deal} deal */
function keep(deal) {
  remember('deals', [deal, ...deals()].slice(0, MOST_KEPT));
  return deal;
}

/** Keeps the deal of a quick match, whose table has no ID yet.
 * @param {Omit<Deal, 'game'>} deal */
export const noteQueuedDeal = (deal) => remember('queued_deal', deal);

/** Gives that deal to the table that the player has just been seated at.
 * @param {Wire.View} view */
export function placeQueuedDeal({ game, origin, you, step }) {
  const deal = recall('queued_deal');
  if (!deal || !you || step > 1 || origin?.kind !== 'quick_match' || notedDeal(game)) return;
  keep({ game, ...deal });
  remember('queued_deal', null);
}

/**
 * Starts a table whose lobby the host never sees, by the same steps as in one.
 * @param {string} game
 */
export async function dealAndStart(game) {
  const path = `/v1/games/${game}`;
  const { entropy } = noteDeal(await get(path));
  await command(`${path}/commands`, { type: 'join', entropy });
  await command(`${path}/commands`, { type: 'start' });
}
