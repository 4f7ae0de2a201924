// Entrants who may be acting together, and the rulings on a whole flag.
import { h } from '../../lib/dom.js';
import { t } from '../../lib/i18n.js';
import { pagedList } from '../../lib/paged.js';
import { button } from '../../lib/ui.js';
import { hasEnded } from '../live.js';
import { badge, bannedBadge, entrantNumber, personName, tableName } from '../parts.js';
import { orderButton } from './ask.js';
import { openReview } from './review.js';
import { rulings } from './tables.js';

/** @typedef {import('../live.js').Live} Live */

/** @param {Live} live */
export function flagsTab(live) {
  const list = pagedList({
    path: `${live.path}/flags`,
    field: 'flags',
    limit: 10,
    signal: live.signal,
    query: () => ({ min_version: live.now.version }),
    depends: () => live.now.status,
    empty: () => t('tour.flags.none'),
    draw: (/** @type {Wire.Flag[]} */ flags) =>
      h(
        'ul',
        { class: 'plain stack tight' },
        flags.map((flag) => card(live, flag)),
      ),
  });
  live.watch(list.refresh);
  return [h('p', { class: 'muted small' }, t('tour.flags.about')), list.node];
}

/** @type {(live: Live, flag: Wire.Flag) => HTMLElement} */
function card(live, { kind, entrants, total, members, out = [], evidence = [] }) {
  const title = t(`tour.flags.${kind}`, { count: total });
  /** @type {(type: string, entrants: number[]) => HTMLElement} */
  const order = (type, entrants) =>
    orderButton(live, type, { label: t(`tour.flags.${type}`), about: title, fixed: { entrants } });
  const someAreIn = out.length < entrants.length;
  /** @param {Wire.Standing} member */
  const line = (member) =>
    h(
      'li',
      { class: 'row' },
      personName(member),
      h('span', null, entrantNumber(member.entrant)),
      badge('entrant', member.status),
      member.banned && bannedBadge(),
    );
  return h(
    'li',
    { class: 'tour-card stack tight' },
    h('h3', null, title),
    h('ul', { class: 'plain stack tight' }, members.map(line)),
    total > members.length && h('p', { class: 'muted small' }, t('tour.flags.more', { count: total - members.length })),
    evidence.map((game) => sharedGame(live, game)),
    h(
      'div',
      { class: 'row' },
      someAreIn && order('disqualify', entrants),
      someAreIn && !hasEnded(live.now) && order('remove', entrants),
      out.length > 0 && order('reinstate', out),
    ),
  );
}

/** @type {(live: Live, game: Wire.SharedGame) => HTMLElement} */
const sharedGame = (live, game) =>
  h(
    'div',
    { class: 'row' },
    button(tableName(game), () => openReview(live, game, (table) => rulings(live, table)), 'small'),
    h('p', { class: 'grow small' }, t('tour.flags.evidence', { ...game })),
  );
