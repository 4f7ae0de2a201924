// Getting a name, and keeping its token fresh.
import { ApiError, get, post, randomId, request } from './api.js';
import { reconnect } from './connection.js';
import { h } from './dom.js';
import { t } from './i18n.js';
import { me, openSignOut, refusedTokens, setAside, setPlayer, takeBack } from './session.js';
import { remember } from './storage.js';
import { field, form, openDialog } from './ui.js';

const RENEW_AFTER_MS = 24 * 3600 * 1000;

/** @param {string} name */
export async function signUp(name) {
  setPlayer(await post('/v1/players', { name: name.trim() }, { attempts: 3 }));
}

/** @param {string} name */
export async function rename(name) {
  const renamed = await request('PATCH', '/v1/me', { body: { name: name.trim() } });
  noteName(renamed);
}

/** Takes over the name that the server has for the player, who may have changed it on another device.
 * @param {{id: string, name: string}} known */
export function noteName({ id, name }) {
  const player = me();
  if (player?.id === id && player.name !== name) setPlayer({ ...player, name });
}

/** A link to the page that signs in, and then leads back here.
 * @type {(label: string, kind?: string) => HTMLAnchorElement} */
export const signInLink = (label, kind) =>
  h('a', { class: kind, href: `/sign-in?next=${encodeURIComponent(location.pathname + location.search)}` }, label);

export const nameInput = () =>
  h('input', {
    name: 'name',
    required: true,
    autofocus: true,
    dir: 'auto',
    autocomplete: 'nickname',
    enterkeyhint: 'go',
  });

/**
 * The current player. A visitor is asked for a name first, and gives null by closing the dialog.
 * @returns {Promise<Wire.Player | null>}
 */
export async function requirePlayer() {
  if (me()) return me();
  const name = nameInput();
  const submit = () => signUp(name.value).then(() => dialog.close());
  const dialog = openDialog(
    t('name.title'),
    form(submit, field(t('name.label'), name, t('name.hint')), h('button', { class: 'button primary' }, t('name.go'))),
    signInLink(t('sign_in.played_before'), 'small'),
  );
  await new Promise((resolve) => dialog.addEventListener('close', resolve));
  return me();
}

/** Swaps the token for one signed with the newest key, at most daily. A failure is tried again at the next load. */
export async function renewToken() {
  const player = me();
  if (!player || Math.abs(Date.now() - player.renewed) < RENEW_AFTER_MS) return;
  const reply = await post('/v1/me/token').catch(() => null);
  if (!reply || me()?.token !== player.token) return;
  setPlayer(reply);
  remember('player', { ...me(), renewed: Date.now() });
}

/** Ends every token of the player's, and takes a new one. The key is stored first, so that a lost reply can be asked for again. */
export function signOutOthers() {
  if (!openSignOut()) remember('signing_out', { token: me()?.token, key: randomId() });
  return finishSignOut();
}

/** Gets the reply to a sign-out that is under way, even if the page was closed meanwhile. */
export async function finishSignOut() {
  const open = openSignOut();
  if (!open) return;
  const headers = { Authorization: `Bearer ${open.token}`, 'Idempotency-Key': open.key };
  try {
    setPlayer(await post('/v1/me/sign-out-others', undefined, { headers, attempts: Infinity }));
  } catch (error) {
    if (error instanceof ApiError && error.code === 'unauthenticated') setAside(open.token);
    throw error;
  } finally {
    remember('signing_out', null);
  }
  reconnect();
}

/** While nobody is signed in, tries the tokens that were refused: the server may have its data back. */
export async function retryRefusedTokens() {
  for (const token of refusedTokens()) {
    if (me()) return;
    const player = await get('/v1/me', { headers: { Authorization: `Bearer ${token}` } }).catch(() => null);
    if (player && !me()) takeBack({ ...player, token });
  }
}
