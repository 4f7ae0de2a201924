import { get } from '../lib/api.js';
import { onChange } from '../lib/changes.js';
import { fill, h, redraw } from '../lib/dom.js';
import { num, rich, t } from '../lib/i18n.js';
import { dataTable, pagedList, searchBox } from '../lib/paged.js';
import { setTitle } from '../lib/router.js';
import { me } from '../lib/session.js';
import { shareBox } from '../lib/share.js';
import { button } from '../lib/ui.js';
import { pageTools } from '../moderation/tools.js';
import { eventCards } from '../tournament/cards.js';
import { eventName, linkButton, panel, personName } from '../tournament/parts.js';
import { countsInWords, editSeason } from '../tournament/seasons.js';

const ID_SHOWN = 4;

/** @type {import('../lib/router.js').Page['mount']} */
export async function mount(root, { params, signal }) {
  const path = `/v1/seasons/${params.id}`;
  /** @type {Wire.Season} */
  let season = await get(path, { signal });
  const search = searchBox(t('rating.search'), () => list.restart());
  /** @type {ReturnType<typeof pagedList>} */
  const list = pagedList({
    path: `${path}/standings`,
    field: 'standings',
    limit: 50,
    signal,
    query: () => ({ q: search.text() }),
    depends: () => season.best,
    empty: () => t(search.text() ? 'tour.no_match' : 'season.empty'),
    draw: (/** @type {Wire.SeasonStanding[]} */ rows) => table(season, rows),
  });
  const [head, events] = [h('div', { class: 'stack' }), h('div')];
  function draw() {
    setTitle(eventName(season));
    redraw(head, { ...season, events: null }, () => heading(season, reread));
    redraw(events, season.events, () =>
      season.events.length ? eventCards(season.events) : h('p', { class: 'muted' }, t('season.no_events')),
    );
    return list.refresh();
  }
  async function reread() {
    season = await get(path, { signal });
    await draw();
  }
  draw();
  onChange(['players', 'events'], reread, signal);
  const csv = { class: 'button small', href: `${path}/standings.csv?bom=true`, download: 'season.csv' };
  fill(
    root,
    h(
      'div',
      { class: 'page tour-editor' },
      head,
      panel(
        t('tour.tab.standings'),
        h('div', { class: 'row' }, search.node),
        list.node,
        h('p', { class: 'muted small' }, t('season.how')),
        h('div', { class: 'row' }, h('a', csv, t('tour.standings.export', { format: 'CSV' }))),
      ),
      panel(t('season.events'), events),
      shareBox(`/s/${season.id}`),
      pageTools({ season: season.id }, signal),
    ),
  );
}

/** @type {(season: Wire.Season, onEdited: () => unknown) => import('../lib/dom.js').Child} */
function heading(season, onEdited) {
  const editable = season.owner.player === me()?.id && !season.taken_down;
  const tools = editable && [
    linkButton(`/tournaments/new?season=${season.id}`, t('season.add_event'), 'small primary'),
    button(t('season.edit'), () => editSeason(onEdited, season), 'small', { 'data-key': 'edit' }),
  ];
  return [
    h(
      'div',
      { class: 'row spread' },
      h('h1', null, h('bdi', null, eventName(season))),
      h('div', { class: 'row' }, tools),
    ),
    season.taken_down && h('p', { class: 'notice bad' }, t('season.taken_down')),
    h('p', null, countsInWords(season), ' ', rich('tour.plan.run_by', { names: personName(season.owner) })),
  ];
}

/** Namesakes are told apart by the start of their IDs. @param {Wire.SeasonStanding} row */
const who = (row) => [
  row.name ? h('a', { href: `/p/${row.player}` }, personName(row)) : personName(row),
  row.namesake && [' ', h('bdi', { class: 'muted small' }, row.player.replace(/^program-/, '').slice(0, ID_SHOWN))],
];

/** @type {(season: Wire.Season, rows: Wire.SeasonStanding[]) => HTMLElement} */
const table = ({ best }, rows) =>
  dataTable(
    t('tour.tab.standings'),
    [
      { title: t('tour.column.rank'), kind: 'rank', cell: (row) => num(row.rank) },
      { title: t('tour.column.name'), kind: 'named', cell: who },
      { title: t('tour.column.points'), kind: 'figure strong', cell: (row) => num(row.points) },
      { title: t('season.events'), kind: 'figure', cell: (row) => num(row.events) },
      best > 0 && { title: t('season.total'), kind: 'figure muted', cell: (row) => num(row.total) },
    ],
    rows,
    (row) => row.player === me()?.id,
  );
