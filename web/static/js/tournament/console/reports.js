import { h } from '../../lib/dom.js';
import { t } from '../../lib/i18n.js';
import { pagedList } from '../../lib/paged.js';
import { button } from '../../lib/ui.js';
import { personName, tableName } from '../parts.js';
import { orderButton } from './ask.js';
import { openReview, reportCard } from './review.js';
import { rulings } from './tables.js';

/** @param {import('../live.js').Live} live */
export function reportsTab(live) {
  /** @param {Wire.Report} report */
  const game = (report) =>
    report.finished
      ? button(
          t('tour.review.open_table', { table: tableName(report) }),
          () => openReview(live, report, (table) => rulings(live, table)),
          'small',
        )
      : h('span', { class: 'muted small' }, t('tour.review.not_yet', { table: tableName(report) }));
  const list = pagedList({
    path: `${live.path}/reports`,
    field: 'reports',
    signal: live.signal,
    empty: () => t('tour.review.no_reports'),
    draw: (/** @type {Wire.Report[]} */ reports) =>
      h(
        'ul',
        { class: 'plain stack tight' },
        reports.map((report) => reportCard(live, report, report.game ? game(report) : inChat(live, report))),
      ),
  });
  live.watch(list.refresh);
  return list.node;
}

/** @type {(live: import('../live.js').Live, report: Wire.Report) => import('../../lib/dom.js').Leaf[]} */
const inChat = (live, { about, entrant }) => [
  h('span', { class: 'muted small' }, t('tour.chat.reported')),
  entrant > 0 && orderButton(live, 'mute', { about: personName(about), fixed: { entrant } }),
];
