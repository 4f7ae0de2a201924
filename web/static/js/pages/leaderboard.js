import { onChange } from '../lib/changes.js';
import { fill, h } from '../lib/dom.js';
import { num, t } from '../lib/i18n.js';
import { dataTable, pagedList, searchBox } from '../lib/paged.js';
import { setTitle } from '../lib/router.js';
import { me } from '../lib/session.js';
import { linkButton, personName, ratingText } from '../tournament/parts.js';

/** @type {import('../lib/router.js').Page['mount']} */
export function mount(root, { signal }) {
  const player = me();
  const search = searchBox(t('rating.search'), () => list.restart());
  /** @type {ReturnType<typeof pagedList>} */
  const list = pagedList({
    path: '/v1/leaderboard',
    field: 'players',
    limit: 50,
    signal,
    searchField: search.node,
    query: () => ({ q: search.text() }),
    empty: () => t(search.text() ? 'tour.no_match' : 'rating.empty'),
    draw: table,
  });
  list.refresh();
  onChange(['players', 'results'], list.refresh, signal);
  setTitle(t('rating.leaderboard'));
  fill(
    root,
    h(
      'div',
      { class: 'page tour-editor' },
      h(
        'div',
        { class: 'row spread' },
        h('h1', null, t('rating.leaderboard')),
        player && linkButton(`/p/${player.id}`, t('rating.own'), 'small'),
      ),
      h('div', { class: 'panel stack' }, h('div', { class: 'row' }, search.node), list.node),
      h('p', { class: 'muted small' }, t('rating.how')),
    ),
  );
}

/** @param {Wire.Ranked[]} players */
const table = (players) =>
  dataTable(
    t('rating.leaderboard'),
    [
      { title: t('tour.column.rank'), kind: 'rank', cell: (row) => num(row.rank) },
      {
        title: t('tour.column.name'),
        kind: 'named',
        cell: (row) => (row.name ? h('a', { href: `/p/${row.id}` }, personName(row)) : personName(row)),
      },
      { title: t('tour.column.rating'), kind: 'figure strong', cell: (row) => ratingText(row.rating) },
      { title: t('tour.column.games'), kind: 'figure', cell: (row) => num(row.games) },
      { title: t('rating.wins'), kind: 'figure', cell: (row) => num(row.wins) },
    ],
    players,
    (row) => row.id === me()?.id,
  );
