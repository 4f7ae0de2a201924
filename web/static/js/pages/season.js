import { get } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { num, rich, t } from '../lib/i18n.js';
import { dataTable, pagedList, searchBox } from '../lib/paged.js';
import { setTitle, showPage } from '../lib/router.js';
import { me } from '../lib/session.js';
import { shareBox } from '../lib/share.js';
import { button } from '../lib/ui.js';
import { eventCards } from '../tournament/cards.js';
import { linkButton, panel, personName } from '../tournament/parts.js';
import { countsInWords, editSeason } from '../tournament/seasons.js';

/** @type {import('../lib/router.js').Page['mount']} */
export async function mount(root, { params, signal }) {
  const path = `/v1/seasons/${params.id}`;
  /** @type {Wire.Season} */
  const season = await get(path, { signal });
  const search = searchBox(t('rating.search'), () => list.restart());
  /** @type {ReturnType<typeof pagedList>} */
  const list = pagedList({
    path: `${path}/standings`,
    field: 'standings',
    limit: 50,
    signal,
    query: () => ({ q: search.text() }),
    empty: () => t(search.text() ? 'tour.no_match' : 'season.empty'),
    draw: (/** @type {Wire.SeasonStanding[]} */ rows) => table(season, rows),
  });
  list.refresh();
  setTitle(season.name);
  const tools = season.owner.player === me()?.id && [
    linkButton(`/tournaments/new?season=${season.id}`, t('season.add_event'), 'small primary'),
    button(t('season.edit'), () => editSeason(() => showPage(), season), 'small'),
  ];
  const csv = { class: 'button small', href: `${path}/standings.csv?bom=true`, download: 'season.csv' };
  fill(
    root,
    h(
      'div',
      { class: 'page tour-editor' },
      h('div', { class: 'row spread' }, h('h1', null, h('bdi', null, season.name)), h('div', { class: 'row' }, tools)),
      h('p', null, countsInWords(season), ' ', rich('tour.plan.run_by', { names: personName(season.owner) })),
      panel(
        t('tour.tab.standings'),
        h('div', { class: 'row' }, search.node),
        list.node,
        h('p', { class: 'muted small' }, t('season.how')),
        h('div', { class: 'row' }, h('a', csv, t('tour.standings.export', { format: 'CSV' }))),
      ),
      panel(
        t('season.events'),
        season.events.length ? eventCards(season.events) : h('p', { class: 'muted' }, t('season.no_events')),
      ),
      shareBox(`/s/${season.id}`),
    ),
  );
}

/** @type {(season: Wire.Season, rows: Wire.SeasonStanding[]) => HTMLElement} */
const table = ({ best }, rows) =>
  dataTable(
    t('tour.tab.standings'),
    [
      { title: t('tour.column.rank'), kind: 'rank', cell: (row) => num(row.rank) },
      {
        title: t('tour.column.name'),
        kind: 'named',
        cell: (row) => (row.name ? h('a', { href: `/p/${row.player}` }, personName(row)) : personName(row)),
      },
      { title: t('tour.column.points'), kind: 'figure strong', cell: (row) => num(row.points) },
      { title: t('season.events'), kind: 'figure', cell: (row) => num(row.events) },
      best > 0 && { title: t('season.total'), kind: 'figure muted', cell: (row) => num(row.total) },
    ],
    rows,
    (row) => row.player === me()?.id,
  );
