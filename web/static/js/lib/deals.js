// What this browser noted of each table before the deal, so that its record can be checked against it afterwards.
import { randomId } from './api.js';
import { recall, remember } from './storage.js';

const MOST_KEPT = 50;

/** @typedef {{game: string, commitment?: string, entropy: string}} Deal */

/** @returns {Deal[]} */
const deals = () => recall('deals') ?? [];

/** @param {string} game */
export const notedDeal = (game) => deals().find((deal) => deal.game === game);

/**
 * Keeps the first commitment that a lobby shows, and only then draws the player's entropy.
 * @param {Wire.View} lobby
 * @returns {Deal}
 */
export function noteDeal({ game, commitment }) {
  const noted = notedDeal(game);
  if (noted) return noted;
  const deal = { game, commitment, entropy: randomId() };
  remember('deals', [deal, ...deals()].slice(0, MOST_KEPT));
  return deal;
}
