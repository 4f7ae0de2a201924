import { icon } from '../lib/art.js';
import { onChange } from '../lib/changes.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { pagedList } from '../lib/paged.js';
import { navigate, setTitle } from '../lib/router.js';
import { me } from '../lib/session.js';
import { button, showError } from '../lib/ui.js';
import { eventCards } from '../tournament/cards.js';
import { eventName, linkButton, panel } from '../tournament/parts.js';
import { countsInWords, editSeason, mySeasons } from '../tournament/seasons.js';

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
      draw: eventCards,
    });
    list.refresh();
    onChange(['events'], list.refresh, signal);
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
  fill(root, h('div', { class: 'page' }, head, me() && section('mine'), section('public'), me() && seasons()));
}

function seasons() {
  const list = h('ul', { class: 'plain tour-cards' });
  /** @param {Wire.SeasonSummary} season */
  const card = (season) =>
    h(
      'li',
      { class: 'tour-card stack tight' },
      h('h3', null, h('a', { href: `/s/${season.id}` }, h('bdi', null, eventName(season)))),
      h('p', { class: 'muted small' }, countsInWords(season)),
    );
  mySeasons().then((all) => fill(list, all.map(card)), showError);
  const add = () => editSeason(({ id }) => navigate(`/s/${id}`));
  return panel(t('season.mine'), list, h('div', null, button(t('season.new'), add, 'small')));
}
