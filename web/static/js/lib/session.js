// Who is playing in this browser.
import { onStored, recall, remember } from './storage.js';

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

function announce() {
  if (me()?.id === known) return;
  known = me()?.id;
  session.dispatchEvent(new Event('change'));
}

onStored('player', announce);
