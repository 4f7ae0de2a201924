// A tournament's tables, for spectators and for organisers.
import { icon } from '../lib/art.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { pagedList } from '../lib/paged.js';
import { badge, entrantName, tableName } from './parts.js';

/** @typedef {import('./live.js').Live} Live */
/** @typedef {(table: Wire.TournamentTable) => import('../lib/dom.js').Child} Extras */

/**
 * @param {Live} live
 * @param {Extras} [extras] More for each table's card.
 */
export function tablesTab(live, extras) {
  let chosen = '';
  const filter = () => chosen || (live.now.tables_open ? 'open' : String(live.now.round));
  const list = tableList(live, () => (filter() === 'open' ? { open: true } : { round: Number(filter()) }), extras);
  /** @param {Event} event */
  const onchange = (event) => {
    chosen = /** @type {HTMLSelectElement} */ (event.target).value;
    list.restart();
  };
  /** @type {(value: string, label: string) => HTMLElement} */
  const option = (value, label) => h('option', { value, selected: value === filter() }, label);
  const picker = live.part(
    (now) => [now.round, filter()],
    ({ round }) =>
      round > 0 &&
      h(
        'select',
        { 'aria-label': t('tour.tables.which'), 'data-key': 'round', onchange },
        option('open', t('tour.tables.open')),
        Array.from({ length: round }, (_, index) =>
          option(String(index + 1), t('tour.tables.round', { round: index + 1 })),
        ),
      ),
  );
  live.watch(list.refresh);
  return [h('div', { class: 'row' }, picker), list.node];
}

/**
 * @param {Live} live
 * @param {() => Record<string, number | boolean | undefined>} query
 * @param {Extras} [extras]
 */
export const tableList = (live, query, extras) =>
  pagedList({
    path: `${live.path}/tables`,
    field: 'tables',
    limit: 12,
    signal: live.signal,
    query: () => ({ ...query(), min_version: live.written }),
    empty: () => t('tour.tables.empty'),
    draw: (/** @type {Wire.TournamentTable[]} */ tables) =>
      h(
        'ul',
        { class: 'plain tour-cards' },
        tables.map((table) => card(table, extras)),
      ),
  });

/** @type {(table: Wire.TournamentTable, extras?: Extras) => HTMLElement} */
const card = (table, extras) =>
  h(
    'li',
    { class: 'tour-card stack tight' },
    h(
      'div',
      { class: 'row spread' },
      h('a', { href: `/g/${table.game}` }, h('strong', null, tableName(table))),
      badge('table', table.status),
    ),
    seatList(table),
    extras?.(table),
  );

/** @param {Wire.TournamentTable} table */
export const seatList = ({ seats }) =>
  h(
    'ul',
    { class: 'plain tour-seats' },
    seats.map((seat) =>
      h(
        'li',
        { class: seat.won ? 'won' : null },
        seat.won && [icon('trophy'), h('span', { class: 'sr-only' }, t('tour.tables.won'))],
        entrantName(seat),
        seat.no_show && badge('entrant', 'no_show'),
      ),
    ),
  );
