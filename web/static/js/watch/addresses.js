// Addresses and code to copy.
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { navigate } from '../lib/router.js';
import { copy } from '../lib/share.js';
import { button, openDialog } from '../lib/ui.js';
import { linkButton } from '../tournament/parts.js';
import { linkSecret, withSecret } from './source.js';

/** @type {(label: string, value: string) => HTMLElement} */
export function copyField(label, value) {
  const text = h('input', { class: 'grow', readonly: true, dir: 'ltr', value, 'aria-label': label });
  text.addEventListener('focus', () => text.select());
  return copyRow(label, text, value);
}

/** @type {(label: string, text: HTMLInputElement, value: string, extra?: HTMLElement) => HTMLElement} */
function copyRow(label, text, value, extra) {
  const copyButton = button(t('share.copy'), () => copy(text, value), '', {
    'aria-label': t('watch.copy', { what: label }),
  });
  return h(
    'div',
    { class: 'field' },
    h('span', { 'aria-hidden': true }, label),
    h('div', { class: 'row' }, text, extra, copyButton),
  );
}

const MASK = '•'.repeat(12);

/**
 * An address whose secret can be copied without being shown.
 * @type {(label: string, address: string, secret: string) => HTMLElement}
 */
function maskedField(label, address, secret) {
  const [masked, whole] = [withSecret(address, MASK), withSecret(address, secret)];
  const text = h('input', { class: 'grow', readonly: true, dir: 'ltr', value: masked, 'aria-label': label });
  // Whoever selects the text and copies it wants an address that works.
  text.addEventListener('focus', () => text.select());
  text.addEventListener('copy', (event) => {
    event.clipboardData?.setData('text/plain', whole);
    event.preventDefault();
  });
  const show = button(t('desk.show'), toggle, '', {
    'aria-label': t('desk.show_what', { what: label }),
    'aria-pressed': false,
  });
  function toggle() {
    text.value = text.value === masked ? whole : masked;
    show.setAttribute('aria-pressed', String(text.value === whole));
  }
  return copyRow(label, text, whole, show);
}

/** @param {string} path A game's or a tournament's page. */
export const embedField = (path) =>
  copyField(
    t('watch.embed_code'),
    `<iframe src="${location.origin}/embed${path}" title="Hellapagos" width="960" height="600" style="border:0;max-width:100%"></iframe>`,
  );

/** @param {string} path */
export const openEmbed = (path) => openDialog(t('watch.embed'), h('p', null, t('watch.embed_hint')), embedField(path));

/**
 * Where a tournament is watched: by anyone, or with a link's secret.
 * @type {(id: string, secret: string) => HTMLElement[]}
 */
export function channelAddresses(id, secret) {
  /** @type {(label: string, path: string) => HTMLElement} */
  const address = (label, path) =>
    secret ? maskedField(label, location.origin + path, secret) : copyField(label, location.origin + path);
  return [
    h('p', { class: 'muted small' }, secret ? t('desk.secret_hint') : t('desk.public_hint')),
    ...(secret ? [address(t('tour.console.desk'), `/t/${id}/desk`)] : []),
    address(t('desk.channel'), `/t/${id}/channel`),
    address(t('desk.overlay'), `/embed/t/${id}/overlay`),
    ...(secret ? [] : [embedField(`/t/${id}`)]),
  ];
}

/**
 * A way to another of the tournament's pages that takes the caster's link along. A link would show it on hover.
 * @type {(path: string, label: string) => HTMLElement}
 */
export const pageButton = (path, label) =>
  linkSecret() ? button(label, () => navigate(withSecret(path)), 'small') : linkButton(path, label, 'small');
