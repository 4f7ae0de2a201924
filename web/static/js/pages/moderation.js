import { get, post } from '../lib/api.js';
import { onChange } from '../lib/changes.js';
import { fill, h } from '../lib/dom.js';
import { dateTime, rich, t } from '../lib/i18n.js';
import { pagedList } from '../lib/paged.js';
import { setTitle } from '../lib/router.js';
import { button } from '../lib/ui.js';
import { stateBadges, undoingOf } from '../moderation/state.js';
import { actionButton, actionButtons } from '../moderation/tools.js';
import { messageText } from '../table/names.js';
import { linkButton, panel, personName, written } from '../tournament/parts.js';

/** @typedef {{about?: Wire.Person, tournament?: string, season?: string}} Item A report or a line of the log. */

/** @type {import('../lib/router.js').Page['mount']} */
export async function mount(root, { signal }) {
  // Anyone else gets the refusal as the whole page.
  await get('/v1/moderation/log', { signal });
  const closedToo = h('input', { type: 'checkbox', onchange: () => reports.restart() });
  /** @param {HTMLElement[]} items */
  const cards = (items) => h('ul', { class: 'plain stack tight' }, items);
  /** @type {ReturnType<typeof pagedList>} */
  const reports = pagedList({
    path: '/v1/moderation/reports',
    field: 'reports',
    signal,
    query: () => ({ open: !closedToo.checked }),
    empty: () => t(closedToo.checked ? 'moderation.no_reports' : 'moderation.no_open_reports'),
    draw: (/** @type {Wire.Case[]} */ all) => cards(all.map((report) => reportCard(report, refresh))),
  });
  /** @type {ReturnType<typeof pagedList>} */
  const log = pagedList({
    path: '/v1/moderation/log',
    field: 'lines',
    signal,
    empty: () => t('moderation.no_lines'),
    draw: (/** @type {Wire.LogLine[]} */ all) => cards(all.map((line) => logLine(line, refresh))),
  });
  const refresh = () => Promise.all([reports.refresh(), log.refresh()]);
  refresh();
  onChange(['moderation', 'players'], refresh, signal);
  setTitle(t('moderation.title'));
  const filter = h('label', { class: 'check' }, closedToo, t('moderation.closed_too'));
  const panels = [panel(t('moderation.reports'), filter, reports.node), panel(t('moderation.log'), log.node)];
  fill(root, h('div', { class: 'page tour-editor' }, h('h1', null, t('moderation.title')), panels));
}

/** @param {Item} item */
function subjectOf({ about, tournament, season }) {
  if (about?.player) return { player: about.player };
  return season ? { season } : { tournament };
}

/** @param {Wire.Person} person */
const playerLink = (person) => h('a', { href: `/p/${person.player}` }, personName(person));

/** @type {(item: Item, state: Wire.SubjectState) => HTMLElement} */
function subjectLink({ about, tournament, season }, { event }) {
  if (about?.player) return playerLink(about);
  const name = event?.name || t(season ? 'moderation.season' : 'moderation.tournament');
  return h('a', { href: season ? `/s/${season}` : `/t/${tournament}` }, h('bdi', null, name));
}

/** @param {string} at */
const when = (at) => h('time', { class: 'muted small', datetime: at }, dateTime(at));

/** @type {(report: Wire.Case, done: () => unknown) => HTMLElement} */
function reportCard(report, done) {
  const subject = subjectOf(report);
  const title = rich('moderation.reported', { by: personName(report.by), about: subjectLink(report, report) });
  const type = report.closed ? 'reopen_report' : 'close_report';
  const settle = () => post('/v1/moderation/actions', { type, ...subject, report: report.id }).then(done);
  const owner = report.event?.owner;
  const facts = [
    report.closed && h('span', { class: 'badge' }, t('moderation.is.closed')),
    ...stateBadges(report),
    owner?.player && h('span', null, rich('tour.plan.run_by', { names: playerLink(owner) })),
  ].filter(Boolean);
  return h(
    'li',
    { class: 'tour-card stack tight' },
    h('p', { class: 'row spread' }, h('strong', null, title), when(report.at)),
    facts.length > 0 && h('p', { class: 'row small' }, facts),
    report.reason && written(report.reason),
    report.said.length > 0 && [
      h('p', { class: 'muted small' }, t('moderation.said')),
      ...report.said.map((message) => written(messageText(message, []))),
    ],
    h(
      'div',
      { class: 'row' },
      report.game && linkButton(`/g/${report.game}`, t('moderation.game'), 'small'),
      actionButtons(subject, report, done),
      button(t(`moderation.do.${type}`), settle, 'small primary'),
    ),
  );
}

/** @type {(line: Wire.LogLine, done: () => unknown) => HTMLElement} */
function logLine(line, done) {
  const undo = undoingOf(line, subjectOf(line));
  return h(
    'li',
    { class: 'tour-card stack tight' },
    h(
      'p',
      { class: 'row' },
      h('strong', null, t(`moderation.did.${line.type}`)),
      subjectLink(line, line.now),
      line.until && h('span', null, t('moderation.until', { time: dateTime(line.until) })),
    ),
    line.reason && written(line.reason),
    h(
      'div',
      { class: 'row' },
      h('span', { class: 'muted small' }, line.by.player ? personName(line.by) : t('moderation.operator')),
      when(line.at),
      undo && actionButton(undo, subjectOf(line), line.now, done),
    ),
  );
}
