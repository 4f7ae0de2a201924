// What the channel, the desk, the embeds and the overlay say about a tournament.
import { icon } from '../lib/art.js';
import { h } from '../lib/dom.js';
import { duration, num, rich, t } from '../lib/i18n.js';
import { createVista } from '../table/vista.js';
import { badge, entrantName, isSuspended, tableName, ticker, zonedTime } from '../tournament/parts.js';
import { seriesTitle } from '../tournament/series.js';
import { later } from './stage.js';

/** @param {number} delay In seconds. */
export const delayBadge = (delay) =>
  delay
    ? h('span', { class: 'watch-badge delayed' }, icon('eye'), t('watch.delayed', { time: duration(delay) }))
    : h('span', { class: 'watch-badge' }, t('watch.live'));

/**
 * Which table is shown, and how far the round is.
 * @param {import('./stage.js').Shown} shown
 */
export function whereabouts({ view, channel }) {
  if (!channel) return [];
  const { status, round, format, tables, tables_open: open, next_round_at: next } = channel;
  const origin = view?.origin;
  // A second screen may be kept on a table of an earlier round.
  const series = channel.following?.round === round && channel.series;
  return [
    series && seriesTitle(series),
    !series && origin?.round === round && format !== 'swiss' && t(`tour.format.${format}`),
    !series && origin && tableName(origin),
    status !== 'running' && t(`tour.status.${status}`),
    open > 0 && tables > 1 && t('tour.tables_open', { count: open, total: tables }),
    next && rich('tour.next_round', { time: ticker(later(next, channel.delay)) }),
    status === 'open' && t('tour.entrants', { count: channel.entrants }),
  ].flatMap((fact) => (fact ? h('span', null, fact) : []));
}

/**
 * What stands in for the table while there is none.
 * @param {string} title
 * @param {...import('../lib/dom.js').Child} lines
 */
export function slate(title, ...lines) {
  const vista = createVista();
  vista.showBoat({ wood: 0, needed: 6, seats: 3, aboard: [] });
  return h(
    'div',
    { class: 'watch-slate' },
    vista.element,
    h('div', { class: 'stack tight center' }, h('h2', null, title), ...lines),
  );
}

/** @param {Wire.Channel} channel */
export function channelSlate({ status, starts_at: startsAt, delay }) {
  if (status === 'over' || status === 'cancelled') return slate(t(`tour.status.${status}`));
  if (status !== 'open') return slate(t('watch.no_table'));
  if (!startsAt) return slate(t('watch.soon'), h('p', { class: 'muted' }, t('tour.starts_by_hand')));
  const airsAt = later(startsAt, delay);
  return slate(
    t('watch.soon'),
    h('p', { class: 'watch-countdown' }, ticker(airsAt)),
    h('p', { class: 'muted' }, rich('tour.starts_at', { time: zonedTime(airsAt) })),
  );
}

/**
 * The top of the standings. Those who sit at the table that is shown are marked, and so are those who are out,
 * who may rank below someone with fewer points.
 * @param {import('./stage.js').Shown} shown
 */
export function leaders({ view, channel }) {
  if (!channel?.standings.length) return h('p', { class: 'muted small' }, t('tour.standings.empty'));
  const columns = [t('tour.column.rank'), t('tour.column.name'), t('tour.column.points')];
  const rows = channel.standings.map((line) =>
    h(
      'tr',
      { class: view?.seats.some(({ player }) => player === line.player) && 'seated' },
      h('td', null, num(line.rank)),
      h(
        'th',
        { scope: 'row' },
        entrantName(line),
        channel.round > 0 && line.status !== 'active' && !isSuspended(line) && badge('entrant', line.status),
      ),
      h('td', null, num(line.points)),
    ),
  );
  const head = h(
    'tr',
    null,
    columns.map((column) => h('th', { scope: 'col' }, column)),
  );
  return h('table', { class: 'watch-leaders' }, h('thead', null, head), h('tbody', null, rows));
}
