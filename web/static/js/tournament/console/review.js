// A finished game as an organiser reads it: its reports, every secret move, and its chat.
import { get } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { dateTime, rich, t } from '../../lib/i18n.js';
import { dataTable } from '../../lib/paged.js';
import { openDialog } from '../../lib/ui.js';
import { messageText, moveText } from '../../table/names.js';
import { badge, entrantNumber, knownAs, linkButton, personName, tableName, written } from '../parts.js';
import { seatList } from '../tables.js';
import { orderButton } from './ask.js';

/** @typedef {import('../live.js').Live} Live */
/** @typedef {import('../../lib/dom.js').Child} Child */

/** @type {(live: Live, report: Wire.Report, extra?: Child) => HTMLElement} */
export function reportCard(live, report, extra) {
  const accused = () =>
    h('span', null, personName(report.about), ' ', report.entrant > 0 && entrantNumber(report.entrant));
  return h(
    'li',
    { class: 'tour-card stack tight' },
    h(
      'p',
      { class: 'row spread' },
      h('strong', null, rich('tour.review.reported', { by: personName(report.by), about: accused() })),
      h('time', { class: 'muted small', datetime: report.at }, dateTime(report.at)),
    ),
    written(report.reason),
    h(
      'div',
      { class: 'row' },
      extra,
      report.entrant > 0 && orderButton(live, 'disqualify', { about: accused(), fixed: { entrant: report.entrant } }),
    ),
  );
}

/**
 * @param {Live} live
 * @param {{round: number, table: number}} place
 * @param {(table: Wire.TournamentTable) => Child} rulings
 */
export async function openReview(live, { round, table }, rulings) {
  /** @type {Wire.TableReview} */
  const review = await get(`${live.path}/tables/${round}/${table}/review`, { signal: live.signal });
  const { reports } = review;
  const view = {
    ...review.view,
    seats: review.view.seats.map((seat) => ({ ...seat, namesake: false, name: knownAs(review.table, seat) })),
  };
  const chat = review.chat ?? [];
  const dialog = openDialog(
    tableName(review.table),
    h('div', { class: 'row' }, badge('table', review.table.status), seatList(review.table)),
    h('div', { class: 'row' }, linkButton(`/g/${view.game}`, t('tour.review.game'), 'small'), rulings(review.table)),
    reports?.length > 0 && [
      h('h3', null, t('tour.tab.reports')),
      h(
        'ul',
        { class: 'plain stack tight' },
        reports.map((report) => reportCard(live, report)),
      ),
    ],
    h('h3', null, t('tour.review.moves')),
    movesTable({ ...review, view }),
    h('h3', null, t('tour.review.chat')),
    chat.length
      ? h(
          'ul',
          { class: 'plain stack tight' },
          chat.map((message) => chatLine(view, { ...message, name: knownAs(review.table, message) })),
        )
      : h('p', { class: 'muted' }, t('tour.review.no_chat')),
  );
  dialog.classList.add('wide');
  live.closeOnWrite(dialog);
}

/** A row for each seat, a column for each round. @param {Wire.TableReview} review */
function movesTable({ view, rounds }) {
  /** @param {Wire.SeatMove} made */
  const words = ({ phase, move }) =>
    h('div', { class: phase === 'choose' ? null : 'muted' }, moveText(move, view.seats));
  const byRound = (rounds ?? []).map(({ round, moves = [] }) => ({
    title: t('tour.review.round', { round }),
    kind: 'small tour-moves',
    cell: (/** @type {number} */ seat) => moves.filter((made) => made.seat === seat && !made.replaced).map(words),
  }));
  return dataTable(
    t('tour.review.moves'),
    [{ title: t('tour.column.name'), cell: (/** @type {number} */ seat) => personName(view.seats[seat]) }, ...byRound],
    [...view.seats.keys()],
  );
}

/** @type {(view: Wire.View, message: Wire.Message) => HTMLElement} */
function chatLine(view, message) {
  return h('li', null, h('strong', null, personName(message), ': '), h('bdi', null, messageText(message, view.seats)));
}
