// The three ways to keep a player, and the offer of them after a game.
import { get, post } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { isolate, t } from '../lib/i18n.js';
import { me } from '../lib/session.js';
import { copy } from '../lib/share.js';
import { recall, remember } from '../lib/storage.js';
import { button, confirmDialog, iconButton, openDialog, toast } from '../lib/ui.js';
import { addPasskey, hasPasskeys } from './passkey.js';
import { goToProvider, providerName } from './provider.js';

/**
 * @param {{provider?: string, hasCode?: boolean}} ways
 * @param {() => unknown} onAdded
 */
export function keepButtons({ provider, hasCode }, onAdded) {
  async function passkey() {
    await addPasskey();
    await onAdded();
    toast(t('keep.added'), 'good');
  }
  async function code() {
    if (hasCode && !(await confirmDialog(t('keep.new_code'), t('keep.new_code_text'), t('keep.new_code_yes')))) return;
    const made = await post('/v1/me/recovery-code', undefined, { attempts: 3 });
    showCode(made.code);
    await onAdded();
  }
  const viaProvider = () => goToProvider('/v1/me/provider', location.pathname);
  return [
    hasPasskeys() && button(t('keep.passkey'), passkey, 'primary'),
    provider && button(t('keep.provider', { provider: isolate(provider) }), viaProvider),
    button(hasCode ? t('keep.new_code') : t('keep.code'), code),
  ];
}

/** @param {string} code */
function showCode(code) {
  const label = t('method.recovery');
  const text = h('input', { class: 'recovery-code', readonly: true, dir: 'ltr', value: code, 'aria-label': label });
  const file = URL.createObjectURL(new Blob([`${location.origin}/sign-in\n${code}\n`], { type: 'text/plain' }));
  const save = h('a', { class: 'button grow', href: file, download: 'hellapagos-recovery-code.txt' }, t('keep.save'));
  const actions = h(
    'div',
    { class: 'row' },
    button(t('share.copy'), () => copy(text), 'grow'),
    save,
  );
  const dialog = openDialog(label, h('p', null, t('keep.code_text')), text, actions);
  dialog.addEventListener('close', () => URL.revokeObjectURL(file));
}

/** One line for the end of a game. It stays empty for a player who is kept, or who has said no. */
export function keepOffer() {
  const element = h('div', { class: 'keep-offer' });
  const player = me()?.id;
  function dismiss() {
    remember('keep_settled', player);
    fill(element);
  }
  async function open() {
    const ways = keepButtons({ provider: await providerName() }, () => (dialog.close(), dismiss()));
    const dialog = openDialog(t('keep.title'), h('p', null, t('keep.text')), ways);
  }
  /** @param {{signed_in?: boolean}} account */
  function offer(account) {
    if (account.signed_in) return dismiss();
    const why = h('span', { class: 'grow small' }, t('keep.offer'));
    const decline = iconButton('close', t('follow.decline'), dismiss);
    fill(element, h('div', { class: 'notice row' }, why, button(t('keep.title'), open, 'small'), decline));
  }
  // The result is whole without the offer.
  if (player && recall('keep_settled') !== player) get('/v1/me').then(offer, () => {});
  return element;
}
