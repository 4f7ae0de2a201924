import { post, request } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { dateTime, t } from '../lib/i18n.js';
import { requirePlayer } from '../lib/identity.js';
import { navigate } from '../lib/router.js';
import { me, setPlayer } from '../lib/session.js';
import { qrCode, shareBox } from '../lib/share.js';
import { button, confirmDialog, openDialog, toast } from '../lib/ui.js';
import { nameTag } from '../table/names.js';

export function openAccount() {
  const player = me();
  const arrive = h('a', { class: 'button', href: '/transfer' }, t('account.arrive'));
  if (!player) {
    const dialog = openDialog(
      t('account.title'),
      h('p', null, t('account.nobody')),
      button(t('account.pick_name'), () => (dialog.close(), requirePlayer()), 'primary'),
      arrive,
    );
    return;
  }
  openDialog(
    nameTag(player),
    h('p', { class: 'muted' }, t('account.text')),
    button(t('account.transfer'), openTransfer, 'primary'),
    arrive,
    button(t('account.sign_out_others'), () => signOutOthers(player)),
    button(t('account.erase'), erase, 'danger'),
  );
}

async function openTransfer() {
  const { code, expires_at: expiry } = await post('/v1/me/transfers');
  openDialog(
    t('account.transfer'),
    h('p', null, t('account.transfer_text', { time: dateTime(expiry) })),
    h('div', { class: 'stack tight center' }, qrCode(`/transfer#${code}`), h('code', null, code)),
    shareBox(`/transfer#${code}`),
  );
}

/** @param {Wire.Player} player */
async function signOutOthers(player) {
  const { token } = await post('/v1/me/sign-out-others');
  setPlayer({ ...player, token });
  toast(t('account.signed_out_others'), 'good');
}

async function erase() {
  if (!(await confirmDialog(t('account.erase'), t('account.erase_text'), t('account.erase_yes')))) return;
  await request('DELETE', '/v1/me');
  setPlayer(null);
  await navigate('/');
  toast(t('account.erased'), 'good');
}
