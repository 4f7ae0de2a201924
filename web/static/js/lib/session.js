// Who is playing in this browser, and who else has.
import { onStored, recall, remember } from './storage.js';

const REFUSED_KEPT = 5;

/**
 * Fires `change` when the player becomes another, or nobody, and `stored` after any change to what is kept here,
 * such as a renewed token. It fires `ban` when `banRefusal` has changed.
 */
export const session = new EventTarget();

/** Another site frames an embedded page, so it is always a stranger's, and never sends a token. */
export const embedded = location.pathname.startsWith('/embed/');

/** @returns {(Wire.Player & {renewed: number}) | null} */
export const me = () => (embedded ? null : recall('player'));

/** Those whom a sign-in displaced, latest first. A guest has no other way back.
 * @returns {Wire.Player[]} */
export const otherPlayers = () => (embedded ? [] : (recall('others') ?? []));

let known = me()?.id;

/** Plays as someone. Whoever played before stays among the other players.
 * @param {Wire.Player} player */
export function setPlayer({ id, name, token }) {
  const before = me();
  const others = [...(before ? [before] : []), ...otherPlayers()].filter((other) => other.id !== id);
  remember('others', others.length ? others : null);
  remember('player', { id, name, token, renewed: token === before?.token ? before.renewed : Date.now() });
  remember('signed_out', null);
  announce();
}

/** @param {Wire.Player[]} players */
export function addOtherPlayers(players) {
  const held = [me(), ...otherPlayers()].map((player) => player?.id);
  const added = players.filter(({ id }) => !held.includes(id));
  if (added.length) remember('others', [...otherPlayers(), ...added]);
  announce();
}

/**
 * Forgets a player who has signed out here, or is erased.
 * @param {Wire.Player} player
 * @param {'erased' | null} [notice] What to tell a device that played as them.
 */
export function forgetPlayer({ id, token }, notice = null) {
  const wasPlaying = me()?.id === id;
  if (wasPlaying) remember('player', null);
  dropOther(token);
  dropRefused(token);
  remember('signed_out', wasPlaying ? notice : null);
  announce();
}

/** @param {string} token */
function dropOther(token) {
  const kept = otherPlayers().filter((other) => other.token !== token);
  remember('others', kept.length ? kept : null);
}

/** @type {Error | undefined} */
let ban;

/** The server's refusal of this player, while they are banned. */
export const banRefusal = () => ban;

/** @param {Error | undefined} refusal */
export function noteBan(refusal) {
  if (refusal?.message === ban?.message) return;
  ban = refusal;
  session.dispatchEvent(new Event('ban'));
}

/** The tokens that the server has refused, oldest first. It may only have been running on the wrong data.
 * @returns {string[]} */
export const refusedTokens = () => (embedded ? [] : (recall('refused') ?? []));

/** @param {string} token */
function dropRefused(token) {
  const kept = refusedTokens().filter((other) => other !== token);
  remember('refused', kept.length ? kept : null);
}

/** Keeps a token that the server has refused, and signs its player out.
 * @param {string} token */
export function setAside(token) {
  const kept = [...new Set([...refusedTokens(), token])];
  // The oldest has the most history behind it, so the limit drops the second oldest.
  if (kept.length > REFUSED_KEPT) kept.splice(1, 1);
  remember('refused', kept);
  dropOther(token);
  if (me()?.token === token) remember('player', null);
  if (!me()) remember('signed_out', true);
  announce();
}

/** Signs in again with a token that was set aside.
 * @param {Wire.Player} player */
export function takeBack(player) {
  dropRefused(player.token);
  setPlayer(player);
}

/** The "sign out my other devices" whose reply has not come yet. Its token may be refused, and still get that reply.
 * @returns {{token: string, key: string} | null} */
export const openSignOut = () => (embedded ? null : recall('signing_out'));

function announce() {
  if (me()?.id !== known) {
    known = me()?.id;
    noteBan(undefined);
    session.dispatchEvent(new Event('change'));
  }
  session.dispatchEvent(new Event('stored'));
}

onStored('player', announce);
