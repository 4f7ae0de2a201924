// The three ways to keep a player, and the offer of them after a game.
import { get, post } from '../lib/api.js';
import { h } from '../lib/dom.js';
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

/** Notes that the player needs no offer on this device. */
export const settleOffer = () => remember('keep_settled', me()?.id ?? null);

/**
 * The offer at the end of a game. It asks the server nothing, as a tournament's games all end together.
 * @param {boolean} [compact] Makes it an icon, where a line would push the game's ending out of view.
 */
export function keepOffer(compact) {
  if (!me() || recall('keep_settled') === me()?.id) return null;
  function dismiss() {
    settleOffer();
    element.remove();
  }
  async function open() {
    const [account, provider] = await Promise.all([get('/v1/me'), providerName()]);
    if (account.signed_in) return (dismiss(), toast(t('keep.already'), 'good'));
    const ways = keepButtons({ provider }, () => (dialog.close(), dismiss()));
    const dialog = openDialog(t('keep.title'), h('p', null, t('keep.text')), ways);
  }
  const element = compact
    ? iconButton('person', t('keep.title'), open)
    : h(
        'div',
        { class: 'keep-offer notice row' },
        h('span', { class: 'grow small' }, t('keep.offer')),
        button(t('keep.title'), open, 'small'),
        iconButton('close', t('follow.decline'), dismiss),
      );
  return element;
}
