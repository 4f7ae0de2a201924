import { get } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { isolate, t } from '../lib/i18n.js';
import { setTitle } from '../lib/router.js';

const CONDUCT = ['one', 'alone', 'kind', 'bots', 'report'];
const STORED = ['player', 'games', 'chat', 'events', 'address', 'device', 'erase'];

/** @type {import('../lib/router.js').Page['mount']} */
export async function mount(root, { signal }) {
  /** @type {Wire.Site} */
  const site = await get('/v1/site', { signal });
  const title = t('about.title', { name: isolate(site.name) });
  setTitle(title);
  fill(
    root,
    h(
      'div',
      { class: 'page narrow' },
      h('h1', null, title),
      h('p', null, t('about.what')),
      section(t('about.contact'), h('p', null, site.contact ? contact(site.contact) : t('about.no_contact'))),
      section(t('about.conduct'), points('about.conduct', CONDUCT)),
      section(t('about.stored'), points('about.stored', STORED)),
      h(
        'p',
        { class: 'row spread muted small' },
        h('a', { href: '/api' }, t('api.title')),
        h('span', null, t('about.version', { version: isolate(site.version) })),
      ),
    ),
  );
}

/**
 * @param {string} title
 * @param {Node} content
 */
const section = (title, content) => h('section', { class: 'panel stack tight' }, h('h2', null, title), content);

/**
 * @param {string} prefix
 * @param {string[]} keys
 */
const points = (prefix, keys) =>
  h(
    'ul',
    { class: 'stack tight about-points' },
    keys.map((key) => h('li', null, t(`${prefix}.${key}`))),
  );

/**
 * A link if the whole text is a web or email address, and otherwise text.
 * @param {string} text
 */
function contact(text) {
  const shown = h('bdi', null, text);
  if (/^https?:\/\/\S+$/.test(text)) return h('a', { href: text, rel: 'noopener' }, shown);
  if (/^[^\s@:]+@[^\s@]+$/.test(text)) return h('a', { href: `mailto:${text}` }, shown);
  return shown;
}
