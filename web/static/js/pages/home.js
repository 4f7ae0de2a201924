import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';

/** @param {HTMLElement} root */
export function mount(root) {
  fill(root, h('div', { class: 'page' }, h('h1', null, t('app.name'))));
}
