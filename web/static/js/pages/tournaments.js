import { icon } from '../lib/art.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { pagedList } from '../lib/paged.js';
import { setTitle } from '../lib/router.js';
import { me } from '../lib/session.js';
import { hasEnded } from '../tournament/live.js';
import { badge, linkButton, panel, zonedTime } from '../tournament/parts.js';

/** @type {import('../lib/router.js').Page['mount']} */
export function mount(root, { signal }) {
  /** @param {'mine' | 'public'} which */
  function section(which) {
    const list = pagedList({
      path: '/v1/tournaments',
      field: 'tournaments',
      limit: 12,
      signal,
      query: () => ({ mine: which === 'mine' }),
      empty: () => t(`tour.list.no_${which}`),
      draw: (/** @type {Wire.TournamentSummary[]} */ all) => h('ul', { class: 'plain tour-cards' }, all.map(card)),
    });
    list.refresh();
    return panel(t(`tour.list.${which}`), list.node);
  }
  setTitle(t('tour.list.title'));
  const head = h(
    'div',
    { class: 'row spread' },
    h('h1', null, t('tour.list.title')),
    h(
      'div',
      { class: 'row' },
      linkButton('/tournaments/new', [icon('plus'), t('tour.edit.title')], 'primary'),
      linkButton('/leaderboard', [icon('chart'), t('rating.leaderboard')]),
    ),
  );
  fill(root, h('div', { class: 'page' }, head, me() && section('mine'), section('public')));
}

/** @param {Wire.TournamentSummary} event */
const card = (event) =>
  h(
    'li',
    { class: 'tour-card stack tight' },
    h('h3', null, h('a', { href: `/t/${event.id}` }, h('bdi', null, event.name))),
    h('p', { class: 'row small' }, badge('status', event.status), t('tour.entrants', { count: event.entrants })),
    !hasEnded(event) && h('p', { class: 'muted small' }, t(`tour.entry.${event.entry}`)),
    event.starts_at && h('p', { class: 'small' }, zonedTime(event.starts_at)),
  );
