import { logo } from '../lib/art.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';

/**
 * The one way out of an embedded page.
 * @param {string} href
 */
export const brandLink = (href) =>
  h(
    'a',
    { class: 'watch-brand', href, target: '_blank', rel: 'noopener', title: t('watch.open') },
    logo(),
    h('span', null, t('app.name')),
  );
