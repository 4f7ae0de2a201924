import { openTransfer, otherPlayerList } from '../account/devices.js';
import { get } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { requirePlayer, signInLink } from '../lib/identity.js';
import { me } from '../lib/session.js';
import { button, openDialog } from '../lib/ui.js';
import { nameTag } from '../table/names.js';

export function openAccount() {
  const player = me();
  const shown = new AbortController();
  const choices = player
    ? ownChoices()
    : [
        h('p', null, t('account.nobody')),
        button(t('account.pick_name'), () => (dialog.close(), requirePlayer()), 'primary'),
        signInLink(t('sign_in.title'), 'button'),
      ];
  const dialog = openDialog(player ? nameTag(player) : t('account.title'), choices, otherPlayerList(shown.signal));
  dialog.addEventListener('close', () => shown.abort());
}

function ownChoices() {
  const last = signInLink(t('sign_in.another'), 'button');
  const queue = h('a', { class: 'button', href: '/moderation' }, t('moderation.title'));
  // The menu is whole without it.
  get('/v1/me', { attempts: 1 }).then(
    ({ moderator }) => moderator && last.after(queue),
    () => {},
  );
  return [
    h('a', { class: 'button primary', href: '/account' }, t('account.open')),
    h('a', { class: 'button', href: '/games' }, t('games.title')),
    button(t('account.transfer'), openTransfer),
    last,
  ];
}
