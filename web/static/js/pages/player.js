import { get } from '../lib/api.js';
import { onChange } from '../lib/changes.js';
import { fill, h, redraw } from '../lib/dom.js';
import { dateTime, num, t } from '../lib/i18n.js';
import { dataTable } from '../lib/paged.js';
import { setTitle } from '../lib/router.js';
import { pageTools } from '../moderation/tools.js';
import { ratingChart } from '../player/chart.js';
import { statsPanels } from '../player/stats.js';
import { figures, linkButton, panel, personName, ratingText } from '../tournament/parts.js';

/** @type {import('../lib/router.js').Page['mount']} */
export async function mount(root, { params, signal }) {
  const path = `/v1/players/${params.id}`;
  const body = h('div', { class: 'stack' });
  async function read() {
    const [player, stats] = await Promise.all([get(path, { signal }), get(`${path}/stats`, { signal })]);
    setTitle(player.name || t('common.unnamed'));
    redraw(body, [player, stats], () => profile(player, stats));
  }
  await read();
  onChange(['players', 'results'], read, signal);
  fill(root, h('div', { class: 'page tour-editor' }, body, pageTools({ player: params.id }, signal)));
}

/** @type {(player: Wire.Profile, stats: Wire.PlayerStats) => import('../lib/dom.js').Child} */
const profile = (player, stats) => [
  h(
    'div',
    { class: 'row spread' },
    h('h1', null, personName({ name: player.name, player: player.id })),
    linkButton('/leaderboard', t('rating.leaderboard'), 'small'),
  ),
  !player.name && h('p', { class: 'muted' }, t('rating.unnamed')),
  player.games > 0 && ratingPanel(player, stats),
  statsPanels(stats),
  player.games > 0 && panel(t('rating.recent'), recentGames(player.recent)),
  !player.games && stats.games > 0 && h('p', { class: 'notice' }, t('rating.unrated')),
  h('p', { class: 'muted small' }, t('rating.how')),
];

/** @type {(player: Wire.Profile, stats: Wire.PlayerStats) => HTMLElement} */
const ratingPanel = (player, { ratings }) =>
  panel(
    t('rating.rated'),
    figures([
      [t('tour.column.rating'), ratingText(player.rating)],
      [t('tour.column.rank'), player.rank ? num(player.rank) : '–'],
      [t('tour.column.games'), num(player.games)],
      [t('rating.wins'), num(player.wins)],
    ]),
    !player.rank && h('p', { class: 'notice' }, t('rating.unranked')),
    ratings.length > 0 && ratingChart(ratings),
    h('p', { class: 'muted small' }, t('rating.skill', { mu: ratingText(player.mu), sigma: ratingText(player.sigma) })),
  );

/** @param {Wire.RatedGame[]} games */
function recentGames(games) {
  /** @param {Wire.RatedGame} game */
  const when = (game) => [
    h('a', { href: `/g/${game.game}` }, dateTime(game.ended_at)),
    h(
      'div',
      { class: 'small' },
      game.tournament ? h('a', { href: `/t/${game.tournament}` }, t('rating.tournament')) : t('rating.quick_match'),
    ),
  ];
  /** @param {Wire.RatedGame} game */
  const result = ({ won, winners, seats }) => [
    h('span', { class: ['badge', won && 'good'] }, t(won ? 'rating.won' : 'rating.lost')),
    h('div', { class: 'muted small' }, t('rating.boarded', { winners, seats })),
  ];
  return dataTable(
    t('rating.recent'),
    [
      { title: t('rating.game'), kind: 'named', cell: when },
      { title: t('rating.result'), cell: result },
      { title: t('rating.change'), kind: 'figure strong', cell: (game) => ratingText(game.change, 'exceptZero') },
    ],
    games,
  );
}
