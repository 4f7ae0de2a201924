// Getting a name, and keeping its token fresh.
import { get, post } from './api.js';
import { h } from './dom.js';
import { t } from './i18n.js';
import { me, refusedTokens, setPlayer, takeBack } from './session.js';
import { field, form, openDialog } from './ui.js';

const RENEW_AFTER_MS = 24 * 3600 * 1000;

/** @param {string} name */
export async function signUp(name) {
  setPlayer(await post('/v1/players', { name: name.trim() }, { attempts: 3 }));
}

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
  );
  await new Promise((resolve) => dialog.addEventListener('close', resolve));
  return me();
}

/** Swaps the token for one signed with the newest key, at most daily. A failure is tried again at the next load. */
export async function renewToken() {
  const player = me();
  if (!player || Math.abs(Date.now() - player.renewed) < RENEW_AFTER_MS) return;
  const reply = await post('/v1/me/token').catch(() => null);
  if (reply && me()?.token === player.token) setPlayer({ ...player, token: reply.token });
}

/** While nobody is signed in, tries the tokens that were refused: the server may have its data back. */
export async function retryRefusedTokens() {
  for (const token of refusedTokens()) {
    if (me()) return;
    const player = await get('/v1/me', { headers: { Authorization: `Bearer ${token}` } }).catch(() => null);
    if (player && !me()) takeBack({ ...player, token });
  }
}
