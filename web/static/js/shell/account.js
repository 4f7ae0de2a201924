import { openTransfer, otherPlayerList } from '../account/devices.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { requirePlayer, signInLink } from '../lib/identity.js';
import { me } from '../lib/session.js';
import { button, openDialog } from '../lib/ui.js';
import { nameTag } from '../table/names.js';

export function openAccount() {
  const player = me();
  if (!player) {
    const dialog = openDialog(
      t('account.title'),
      h('p', null, t('account.nobody')),
      button(t('account.pick_name'), () => (dialog.close(), requirePlayer()), 'primary'),
      signInLink(t('sign_in.title'), 'button'),
      otherPlayerList(),
    );
    return;
  }
  openDialog(
    nameTag(player),
    h('a', { class: 'button primary', href: '/account' }, t('account.open')),
    h('a', { class: 'button', href: '/games' }, t('games.title')),
    button(t('account.transfer'), openTransfer),
    signInLink(t('sign_in.another'), 'button'),
    otherPlayerList(),
  );
}
