// Says that this device was signed out, or that its player is erased or banned, until that ends or the notice is closed.
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { signInLink } from '../lib/identity.js';
import { banRefusal, embedded, me, session } from '../lib/session.js';
import { recall, remember } from '../lib/storage.js';
import { explain, iconButton } from '../lib/ui.js';

/** @type {Error | undefined} */
let closedBan;

function draw() {
  document.querySelector('.signed-out')?.remove();
  if (embedded) return;
  const [ban, cause] = [banRefusal(), recall('signed_out')];
  if (ban && ban !== closedBan)
    show(explain(ban), h('a', { class: 'button small', href: '/account' }, t('account.data')));
  else if (cause && !me())
    show(
      t(cause === 'erased' ? 'error.reason.erased' : 'account.signed_out'),
      signInLink(t('sign_in.title'), 'button primary small'),
    );
}

/** @type {(text: string, link: HTMLElement) => void} */
function show(text, link) {
  link.addEventListener('click', dismiss);
  const notice = h(
    'aside',
    { class: 'signed-out offer panel row', 'aria-label': text },
    h('strong', { class: 'grow', role: 'alert' }, text),
    link,
    iconButton('close', t('common.close'), dismiss),
  );
  document.getElementById('page')?.before(notice);
}

function dismiss() {
  closedBan = banRefusal();
  remember('signed_out', null);
  draw();
}

export function watchSignOut() {
  session.addEventListener('stored', draw);
  session.addEventListener('ban', draw);
  draw();
}
