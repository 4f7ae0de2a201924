import { subscribe } from '../lib/connection.js';
import { h } from '../lib/dom.js';
import { num, t } from '../lib/i18n.js';
import { dataTable, pagedList, searchBox } from '../lib/paged.js';
import { button } from '../lib/ui.js';
import { formatsBegun, hasEnded } from './live.js';
import { badge, entrantName, isSuspended } from './parts.js';

/** As many as the server pushes. */
const PAGE = 25;
const TIE_BREAK = { minimumFractionDigits: 2, maximumFractionDigits: 2 };

/** @param {import('./live.js').Live} live */
export function standingsTab(live) {
  const search = searchBox(t('tour.search'), () => list.restart());
  const depends = () => JSON.stringify([live.now.status, live.now.you?.standing?.entrant, columnsInUse(live.now)]);
  /** @type {ReturnType<typeof pagedList>} */
  const list = pagedList({
    path: `${live.path}/standings`,
    field: 'standings',
    limit: PAGE,
    signal: live.signal,
    // Without min_version, everyone asks for the same few pages, which caches can serve.
    query: () => ({ q: search.text(), min_version: list.version() < live.written && live.written }),
    depends,
    searchField: search.node,
    empty: () => t(search.text() ? 'tour.no_match' : 'tour.standings.empty'),
    draw: (/** @type {Wire.Standing[]} */ rows) => table(live.now, rows),
  });
  /** The first page, while the server pushes it. @type {unknown} */
  let pushed;
  let drawnFor = '';
  function update() {
    const stale = list.version() < live.now.version || drawnFor !== depends();
    drawnFor = depends();
    if (pushed && list.isFirst() && !search.text() && list.version() >= live.written) list.offerFirst(pushed);
    else if (stale) list.refresh();
  }
  /** @type {(event: string, page: unknown) => void} */
  const onEvent = (_, page) => {
    pushed = page;
    if (!search.text()) list.offerFirst(page);
  };
  subscribe(`standings/${live.now.id}`, { onEvent, onLost: () => (pushed = undefined) }, live.signal);
  live.watch(update);

  function findMe() {
    const rank = live.now.you?.standing?.rank ?? 1;
    search.node.value = '';
    return list.restart(String(Math.floor((rank - 1) / PAGE) * PAGE || ''));
  }

  const finder = live.part(
    (now) => Boolean(now.you?.standing?.rank) && now.entrants > PAGE,
    (now) => Boolean(now.you?.standing?.rank) && now.entrants > PAGE && button(t('tour.standings.find_me'), findMe),
  );
  const exports = ['csv', 'ndjson'].map((format) =>
    h(
      'a',
      {
        class: 'button small',
        href: `${live.path}/standings.${format}${format === 'csv' ? '?bom=true' : ''}`,
        download: `standings.${format}`,
      },
      t('tour.standings.export', { format: format.toUpperCase() }),
    ),
  );
  return [h('div', { class: 'row' }, search.node, finder), list.node, legend(), h('div', { class: 'row' }, exports)];
}

/** @param {Wire.Tournament} now */
function columnsInUse(now) {
  const reached = formatsBegun(now);
  return { cuts: reached.includes('cut'), final: reached.includes('final') };
}

/** @type {(now: Wire.Tournament, rows: Wire.Standing[]) => HTMLElement} */
function table(now, rows) {
  /** @type {(key: 'cuts' | 'final' | 'points' | 'games' | 'opponents' | 'margin', kind?: string, format?: Intl.NumberFormatOptions) => import('../lib/paged.js').Column<Wire.Standing>} */
  const figure = (key, kind = '', format) => ({
    title: t(`tour.column.${key}`),
    kind: `figure ${kind}`,
    cell: (row) => num(row[key], format),
  });
  const inUse = columnsInUse(now);
  return dataTable(
    t('tour.tab.standings'),
    [
      { title: t('tour.column.rank'), kind: 'rank', cell: (row) => num(row.rank) },
      { title: t('tour.column.name'), kind: 'named', cell: (row) => who(now, row) },
      inUse.final && figure('final', 'strong'),
      figure('points', 'strong'),
      figure('games'),
      inUse.cuts && figure('cuts'),
      figure('opponents', 'muted', TIE_BREAK),
      figure('margin', 'muted', TIE_BREAK),
      {
        title: t('tour.column.lot'),
        kind: 'figure muted',
        cell: (row) => num(row.lot / 2 ** 32, { minimumFractionDigits: 3 }),
      },
    ],
    rows,
    (row) => row.entrant === now.you?.standing?.entrant,
  );
}

/** @type {(now: Wire.Tournament, row: Wire.Standing) => HTMLElement} */
function who(now, row) {
  const name = entrantName(row);
  return h(
    'div',
    { class: 'tour-who' },
    row.player && row.name && !row.bot ? h('a', { href: `/p/${row.player}` }, name) : name,
    row.team && h('bdi', { class: 'muted small' }, row.team),
    row.status !== 'active' && !isSuspended(row) && badge('entrant', row.status),
    row.qualifies &&
      row.games > 0 &&
      !hasEnded(now) &&
      h('span', { class: 'badge good' }, t('tour.standings.qualifies')),
  );
}

function legend() {
  const terms = ['cuts', 'final', 'points', 'opponents', 'margin', 'lot'].map((key) =>
    h('li', null, h('strong', null, t(`tour.column.${key}`), ': '), t(`tour.legend.${key}`)),
  );
  return h(
    'details',
    { class: 'small' },
    h('summary', null, t('tour.legend.title')),
    h('ol', { class: 'stack tight' }, terms),
  );
}
