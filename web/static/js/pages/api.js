import { get } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { language, t } from '../lib/i18n.js';
import { setTitle } from '../lib/router.js';
import { field } from '../lib/ui.js';
import { commandView, operationsOf, operationView } from '../reference/operation.js';
import { prose } from '../reference/schema.js';

/** @type {import('../lib/router.js').Page['mount']} */
export async function mount(root, { signal }) {
  /** @type {OpenAPI.Document} */
  const api = await get('/openapi.json', { signal });
  const operations = operationsOf(api);
  const sections = h('div', { class: 'stack', lang: 'en', dir: 'ltr' });
  const found = h('p', { class: 'muted small', role: 'status' });
  const search = h('input', { type: 'search', oninput: draw });

  function draw() {
    const words = search.value.toLowerCase().split(/\s+/);
    const matching = operations.filter((operation) => {
      const text = `${operation.method} ${operation.path} ${operation.summary} ${operation.description}`.toLowerCase();
      return words.every((word) => text.includes(word));
    });
    fill(found, t('api.found', { count: matching.length }));
    fill(
      sections,
      api.tags.map((tag) => tagSection(api, tag, matching)),
    );
  }

  setTitle(t('api.title'));
  draw();
  fill(
    root,
    h(
      'div',
      { class: 'page reference' },
      h(
        'div',
        { class: 'row spread' },
        h('h1', null, t('api.title')),
        h('a', { href: '/openapi.json', dir: 'ltr' }, 'openapi.json'),
      ),
      language() !== 'en' && h('p', { class: 'notice' }, t('api.in_english')),
      h(
        'div',
        { class: 'stack tight', lang: 'en', dir: 'ltr' },
        prose(api.info.description),
        commandView(api.info['x-set-up']),
      ),
      field(t('api.search'), search),
      found,
      sections,
    ),
  );
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
}

/**
 * @param {OpenAPI.Document} api
 * @param {OpenAPI.Tag} tag
 * @param {OpenAPI.Route[]} operations
 */
function tagSection(api, tag, operations) {
  const own = operations.filter((operation) => operation.tags?.includes(tag.name));
  return (
    own.length > 0 &&
    h(
      'section',
      { class: 'panel stack tight' },
      h('h2', null, tag.name),
      prose(tag.description),
      own.map((operation) => operationView(api, operation)),
    )
  );
}
