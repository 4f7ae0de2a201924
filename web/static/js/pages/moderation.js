import { get } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { dateTime, rich, t } from '../lib/i18n.js';
import { pagedList } from '../lib/paged.js';
import { setTitle } from '../lib/router.js';
import { actionButton } from '../moderation/tools.js';
import { messageText } from '../table/names.js';
import { linkButton, panel, personName, written } from '../tournament/parts.js';

const REFRESH_MS = 15_000;

/** @type {Record<string, string>} */
const UNDO = { ban: 'unban', hide_name: 'show_name', unlist: 'relist' };

/** @type {import('../lib/router.js').Page['mount']} */
export async function mount(root, { signal }) {
  // Anyone else gets the refusal as the whole page.
  await get('/v1/moderation/log', { signal });
  /** @type {<T>(path: string, field: string, item: (one: T, done: () => unknown) => HTMLElement) => ReturnType<typeof pagedList>} */
  const list = (path, field, item) =>
    pagedList({
      path: `/v1/moderation/${path}`,
      field,
      signal,
      empty: () => t(`moderation.no_${field}`),
      draw: (/** @type {any[]} */ all) =>
        h(
          'ul',
          { class: 'plain stack tight' },
          all.map((one) => item(one, refresh)),
        ),
    });
  const [reports, log] = [list('reports', 'reports', reportCard), list('log', 'lines', logLine)];
  const refresh = () => Promise.all([reports.refresh(), log.refresh()]);
  const timer = setInterval(() => document.hidden || refresh(), REFRESH_MS);
  signal.addEventListener('abort', () => clearInterval(timer));
  refresh();
  setTitle(t('moderation.title'));
  const panels = [panel(t('moderation.reports'), reports.node), panel(t('moderation.log'), log.node)];
  fill(root, h('div', { class: 'page tour-editor' }, h('h1', null, t('moderation.title')), panels));
}

/** @param {{about?: Wire.Person, tournament?: string}} item */
const subjectOf = ({ about, tournament }) => (about?.player ? { player: about.player } : { tournament });

/** @param {{about?: Wire.Person, tournament?: string}} item */
const subjectLink = ({ about, tournament }) =>
  about?.player
    ? h('a', { href: `/p/${about.player}` }, personName(about))
    : h('a', { href: `/t/${tournament}` }, t('moderation.tournament'));

/** @param {string} at */
const when = (at) => h('time', { class: 'muted small', datetime: at }, dateTime(at));

/** @type {(report: Wire.Case, done: () => unknown) => HTMLElement} */
function reportCard(report, done) {
  const types = report.about.player
    ? [report.banned ? 'unban' : 'ban', report.name_hidden ? 'show_name' : 'hide_name']
    : [report.unlisted ? 'relist' : 'unlist'];
  const title = rich('moderation.reported', { by: personName(report.by), about: subjectLink(report) });
  return h(
    'li',
    { class: 'tour-card stack tight' },
    h('p', { class: 'row spread' }, h('strong', null, title), when(report.at)),
    written(report.reason),
    report.said.length > 0 && [
      h('p', { class: 'muted small' }, t('moderation.said')),
      ...report.said.map((message) => written(messageText(message, []))),
    ],
    h(
      'div',
      { class: 'row' },
      report.game && linkButton(`/g/${report.game}`, t('moderation.game'), 'small'),
      types.map((type) => actionButton(type, subjectOf(report), done)),
    ),
  );
}

/** @type {(line: Wire.LogLine, done: () => unknown) => HTMLElement} */
const logLine = (line, done) =>
  h(
    'li',
    { class: 'tour-card stack tight' },
    h(
      'p',
      { class: 'row' },
      h('strong', null, t(`moderation.did.${line.type}`)),
      subjectLink(line),
      line.until && h('span', null, t('moderation.until', { time: dateTime(line.until) })),
    ),
    line.reason && written(line.reason),
    h(
      'div',
      { class: 'row' },
      h('span', { class: 'muted small' }, line.by.player ? personName(line.by) : t('moderation.operator')),
      when(line.at),
      UNDO[line.type] && actionButton(UNDO[line.type], subjectOf(line), done),
    ),
  );
