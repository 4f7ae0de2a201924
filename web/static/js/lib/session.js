// Who is playing in this browser.
import { onStored, recall, remember } from './storage.js';

const REFUSED_KEPT = 5;

/** Fires `change` when the player becomes another, or nobody. A renewed token is no change. */
export const session = new EventTarget();

/** Another site frames an embedded page, so it is always a stranger's, and never sends a token. */
const embedded = location.pathname.startsWith('/embed/');

/** @returns {(Wire.Player & {renewed: number}) | null} */
export const me = () => (embedded ? null : recall('player'));

let known = me()?.id;

/** @param {Wire.Player | null} player */
export function setPlayer(player) {
  remember('player', player && { id: player.id, name: player.name, token: player.token, renewed: Date.now() });
  announce();
}

/** The tokens that the server has refused, oldest first. It may only have been running on the wrong data.
 * @returns {string[]} */
export const refusedTokens = () => (embedded ? [] : (recall('refused') ?? []));

/** Signs the player out, and keeps their token: a guest has no other way back.
 * @param {string} token */
export function setAside(token) {
  const kept = [...new Set([...refusedTokens(), token])];
  // The oldest has the most history behind it, so the limit drops the second oldest.
  if (kept.length > REFUSED_KEPT) kept.splice(1, 1);
  remember('refused', kept);
  setPlayer(null);
}

/** Signs in again with a token that was set aside.
 * @param {Wire.Player} player */
export function takeBack(player) {
  const others = refusedTokens().filter((token) => token !== player.token);
  setPlayer(player);
  remember('refused', others);
}

function announce() {
  if (me()?.id === known) return;
  known = me()?.id;
  session.dispatchEvent(new Event('change'));
}

onStored('player', announce);
