// Addresses and code to copy.
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { copy } from '../lib/share.js';
import { button, openDialog } from '../lib/ui.js';

/** @type {(label: string, value: string) => HTMLElement} */
export function copyField(label, value) {
  const text = h('input', { class: 'grow', readonly: true, dir: 'ltr', value, 'aria-label': label });
  text.addEventListener('focus', () => text.select());
  const copyButton = button(t('share.copy'), () => copy(text), '', { 'aria-label': t('watch.copy', { what: label }) });
  return h(
    'div',
    { class: 'field' },
    h('span', { 'aria-hidden': true }, label),
    h('div', { class: 'row' }, text, copyButton),
  );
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
  /** @param {string} path */
  const url = (path) => location.origin + path + (secret && `#${secret}`);
  return [
    h('p', { class: 'muted small' }, secret ? t('desk.secret_hint') : t('desk.public_hint')),
    ...(secret ? [copyField(t('tour.console.desk'), url(`/t/${id}/desk`))] : []),
    copyField(t('desk.channel'), url(`/t/${id}/channel`)),
    copyField(t('desk.overlay'), url(`/embed/t/${id}/overlay`)),
    ...(secret ? [] : [embedField(`/t/${id}`)]),
  ];
}
