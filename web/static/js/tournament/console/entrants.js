import { h } from '../../lib/dom.js';
import { num, t } from '../../lib/i18n.js';
import { dataTable, pagedList, searchBox } from '../../lib/paged.js';
import { shareBox } from '../../lib/share.js';
import { button, openDialog } from '../../lib/ui.js';
import { choiceInput, numberInput } from '../inputs.js';
import { hasEnded } from '../live.js';
import { badge, bannedBadge, entrantNumber, personName, written } from '../parts.js';
import { tableList } from '../tables.js';
import { orderButton } from './ask.js';
import { inviteButton } from './championship.js';
import { messageButton } from './controls.js';
import { rosterTools } from './roster.js';
import { tableTools } from './tables.js';

/** @typedef {import('../live.js').Live} Live */

/** What an organiser may do to an entrant of each status. @type {Record<string, string[]>} */
const ORDERS = {
  invited: ['remove', 'disqualify'],
  pending: ['approve', 'reject'],
  registered: ['remove', 'disqualify'],
  active: ['remove', 'disqualify'],
  resting: ['remove', 'disqualify'],
  withdrawn: ['reinstate', 'remove', 'disqualify'],
  no_show: ['reinstate', 'remove', 'disqualify'],
  eliminated: ['disqualify'],
  removed: ['reinstate', 'disqualify'],
  disqualified: ['reinstate'],
  rejected: ['approve'],
  replaced: [],
};
const MARKS = /** @type {const} */ (['muted', 'name_hidden', 'team_hidden', 'unclaimed']);
const NOT_FOR_THE_BANNED = ['approve', 'reinstate'];
const AFTER_THE_END = ['disqualify', 'reinstate'];

/** @param {Live} live */
export function entrantsTab(live) {
  const query = new URLSearchParams(location.search);
  const search = searchBox(t('tour.search'), () => list.restart());
  const status = h(
    'select',
    { 'aria-label': t('tour.column.status'), onchange: () => list.restart() },
    h('option', { value: '' }, t('tour.console.everyone')),
    Object.keys(ORDERS).map((value) =>
      h('option', { value, selected: value === query.get('status') }, t(`tour.entrant.${value}`)),
    ),
  );
  const list = pagedList({
    path: `${live.path}/entrants`,
    field: 'entrants',
    signal: live.signal,
    query: () => ({ q: search.text(), status: status.value, min_version: live.written }),
    depends: () => live.now.status,
    empty: () => t(search.text() || status.value ? 'tour.no_match' : 'tour.console.no_entrants'),
    draw: (/** @type {Wire.EntrantDetail[]} */ rows) => table(live, rows),
  });
  live.watch(list.refresh);
  const tools = live.part(
    hasEnded,
    (now) =>
      !hasEnded(now) &&
      h(
        'div',
        { class: 'row' },
        rosterTools(live),
        inviteButton(live),
        orderButton(live, 'add_bots', { inputs: botInputs }),
      ),
  );
  return [tools, h('div', { class: 'row' }, search.node, status), list.node];
}

const botInputs = () => ({
  count: numberInput(t('tour.ask.count'), [1, 250_000], 1),
  strength: choiceInput(
    t('tour.ask.strength'),
    ['easy', 'normal', 'hard', 'expert'].map((strength) => [strength, t(`tour.strength.${strength}`)]),
    'normal',
  ),
});

/** @type {(live: Live, rows: Wire.EntrantDetail[]) => HTMLElement} */
function table(live, rows) {
  /** @param {Wire.EntrantDetail} row */
  const who = (row) =>
    h(
      'div',
      { class: 'tour-who' },
      personName(row),
      badge('entrant', row.status),
      row.banned && bannedBadge(),
      MARKS.map((mark) => row[mark] && h('span', { class: 'badge warn' }, t(`tour.console.${mark}`))),
      [row.team, row.ref, row.rating != null && num(row.rating)].map(
        (note) => note && h('bdi', { class: 'muted small' }, note),
      ),
    );
  return dataTable(
    t('tour.tab.entrants'),
    [
      { title: t('tour.column.number'), kind: 'rank', cell: (row) => entrantNumber(row.entrant) },
      { title: t('tour.column.name'), kind: 'named', cell: who },
      {
        title: h('span', { class: 'sr-only' }, t('tour.column.actions')),
        kind: 'figure',
        cell: (row) => quickTools(live, row),
      },
    ],
    rows,
  );
}

/** @type {(row: Wire.Entrant) => HTMLElement} */
const fullName = (row) => h('span', null, personName(row), ' ', entrantNumber(row.entrant));

/** @type {(live: Live, row: Wire.EntrantDetail) => HTMLElement} */
function quickTools(live, row) {
  const approve = () => live.send({ type: 'approve', entrant: row.entrant });
  return h(
    'div',
    { class: 'row tour-end' },
    row.status === 'pending' && !hasEnded(live.now) && button(t('tour.do.approve'), approve, 'small primary'),
    button(t('tour.console.manage'), () => manage(live, row), 'small', { 'data-key': `manage-${row.entrant}` }),
  );
}

/**
 * One entrant's link, games and commands. It closes once a command has made it out of date.
 * @type {(live: Live, row: Wire.EntrantDetail) => void}
 */
function manage(live, row) {
  const types = [...ORDERS[row.status], ...(row.code ? ['reissue_link'] : [])];
  const orders = types
    .filter((type) => !hasEnded(live.now) || AFTER_THE_END.includes(type))
    .filter((type) => !row.banned || !NOT_FOR_THE_BANNED.includes(type))
    .map((type) => orderButton(live, type, { about: fullName(row), fixed: { entrant: row.entrant } }));
  const games = tableList(
    live,
    () => ({ entrant: row.entrant }),
    (table) => tableTools(live, table),
  );
  const dialog = openDialog(
    fullName(row),
    h('div', { class: 'row' }, badge('entrant', row.status), orders),
    !row.bot && h('div', { class: 'row' }, conductTools(live, row)),
    row.answer && [h('h3', null, t('tour.console.answer')), written(row.answer)],
    row.code && [h('h3', null, t('tour.console.personal_link')), shareBox(`/t/${live.now.id}#${row.code}`)],
    live.now.round > 0 && [h('h3', null, t('tour.tab.tables')), games.node],
  );
  if (live.now.round > 0) games.refresh();
  live.closeOnWrite(dialog);
}

/** @type {(live: Live, row: Wire.EntrantDetail) => Array<HTMLElement | false>} */
function conductTools(live, row) {
  const { you, owner, organisers } = live.now;
  const mayPromote = you?.owner && row.player && ![owner, ...organisers].some(({ player }) => player === row.player);
  return [
    messageButton(live, row.entrant, fullName(row)),
    ...[row.muted ? 'unmute' : 'mute', row.name_hidden ? 'show_name' : 'hide_name'].map((type) =>
      orderButton(live, type, { about: fullName(row), fixed: { entrant: row.entrant } }),
    ),
    Boolean(row.team) &&
      orderButton(live, row.team_hidden ? 'show_team' : 'hide_team', {
        about: h('bdi', null, row.team),
        fixed: { entrant: row.entrant },
      }),
    Boolean(mayPromote) && orderButton(live, 'add_organiser', { about: fullName(row), fixed: { player: row.player } }),
  ];
}
