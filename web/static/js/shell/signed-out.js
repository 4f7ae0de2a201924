// Says that this device was signed out, until someone signs in or the notice is closed.
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { signInLink } from '../lib/identity.js';
import { embedded, me, session } from '../lib/session.js';
import { recall, remember } from '../lib/storage.js';
import { iconButton } from '../lib/ui.js';

function draw() {
  document.querySelector('.signed-out')?.remove();
  if (embedded || me() || !recall('signed_out')) return;
  const signIn = signInLink(t('sign_in.title'), 'button primary small');
  signIn.addEventListener('click', dismiss);
  const notice = h(
    'aside',
    { class: 'signed-out offer panel row', 'aria-label': t('account.signed_out') },
    h('strong', { class: 'grow', role: 'alert' }, t('account.signed_out')),
    signIn,
    iconButton('close', t('common.close'), dismiss),
  );
  document.getElementById('page')?.before(notice);
}

function dismiss() {
  remember('signed_out', null);
  draw();
}

export function watchSignOut() {
  session.addEventListener('stored', draw);
  draw();
}
