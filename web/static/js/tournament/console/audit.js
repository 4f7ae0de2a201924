import { h } from '../../lib/dom.js';
import { dateTime, isolate, list, t } from '../../lib/i18n.js';
import { pagedList } from '../../lib/paged.js';
import { nameOf } from '../../table/names.js';
import { entrantNumber, personName, tableName, timeSpan, written, zonedTime } from '../parts.js';
import { orderButton } from './ask.js';

/** @typedef {import('../live.js').Live} Live */

/** @param {Live} live */
export function auditTab(live) {
  const log = pagedList({
    path: `${live.path}/audit`,
    field: 'lines',
    signal: live.signal,
    query: () => ({ min_version: live.written }),
    empty: () => t('tour.no_match'),
    draw: (/** @type {Wire.AuditLine[]} */ lines) =>
      h(
        'ol',
        { class: 'plain tour-log' },
        lines.map((line) => entry(live, line)),
      ),
  });
  live.watch(log.refresh);
  return log.node;
}

/** @type {(live: Live, line: Wire.AuditLine) => HTMLElement} */
function entry(live, line) {
  const erasable = line.text && line.action !== 'create' && line.action !== 'rename';
  return h(
    'li',
    { class: 'row' },
    h(
      'div',
      { class: 'grow' },
      h(
        'p',
        { class: 'row tour-facts' },
        h('strong', null, t(`tour.did.${line.action}`)),
        particulars(line).map((fact) => (fact ? h('span', null, fact) : null)),
      ),
      line.text && written(line.text),
      h(
        'p',
        { class: 'row tour-facts muted small' },
        h('span', null, t('tour.audit.line', { number: line.number })),
        personName(line.by),
        h('time', { datetime: line.at }, dateTime(line.at)),
      ),
    ),
    erasable && orderButton(live, 'redact', { about: h('bdi', null, line.text), fixed: { number: line.number } }),
  );
}

/** @param {Wire.AuditLine} line */
function particulars(line) {
  const winners = line.winners?.length
    ? t('tour.audit.winners', { numbers: list(line.winners.map(entrantNumber)) })
    : t('tour.audit.no_winner');
  return [
    line.entrant ? [personName(line), ' ', entrantNumber(line.entrant)] : line.player && personName(line),
    line.entrants && t('tour.entrants', { count: line.entrants.length }),
    line.names && groupNames(line),
    line.table && tableName(line),
    line.action === 'correct' && winners,
    line.count && t(line.action === 'set_qualifiers' ? 'champ.count' : 'tour.entrants', { count: line.count }),
    line.stage && t('tour.audit.stage', { stage: line.stage }),
    line.seconds && timeSpan(line.seconds),
    line.starts_at && zonedTime(line.starts_at),
    line.redacts && t('tour.audit.line', { number: line.redacts }),
  ];
}

/** @param {Wire.AuditLine} line */
function groupNames({ entrants = [], names = [] }) {
  const named = names.map((name, index) => isolate(nameOf({ name, entrant: entrants[index], namesake: true })));
  const unnamed = entrants.length - names.length;
  return unnamed > 0 ? `${named.join(t('tables.separator'))} ${t('tour.flags.more', { count: unnamed })}` : list(named);
}
