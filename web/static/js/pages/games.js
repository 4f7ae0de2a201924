import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { pagedList } from '../lib/paged.js';
import { navigate, setTitle } from '../lib/router.js';
import { me } from '../lib/session.js';
import { ownGameRow } from '../shell/tables.js';

/** @type {import('../lib/router.js').Page['mount']} */
export async function mount(root, { signal }) {
  if (!me()) return navigate('/sign-in?next=/games', { replace: true });
  setTitle(t('games.title'));
  const games = pagedList({
    path: '/v1/me/games',
    field: 'games',
    draw: (/** @type {Wire.OwnGame[]} */ items) => h('ul', { class: 'own-games plain' }, items.map(ownGameRow)),
    empty: () => t('games.none'),
    signal,
  });
  fill(
    root,
    h('div', { class: 'page narrow' }, h('h1', null, t('games.title')), h('div', { class: 'panel' }, games.node)),
  );
  await games.refresh();
}
