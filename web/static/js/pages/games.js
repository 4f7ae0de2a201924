import { onChange } from '../lib/changes.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { pagedList } from '../lib/paged.js';
import { navigate, setTitle } from '../lib/router.js';
import { me } from '../lib/session.js';
import { liveGames, ownGameRow } from '../shell/own-games.js';

/** @type {import('../lib/router.js').Page['mount']} */
export async function mount(root, { signal }) {
  if (!me()) return navigate('/sign-in?next=/games', { replace: true });
  setTitle(t('games.title'));
  const readWaiting = async () => (await liveGames(signal)).filter((game) => game.your_move);
  let waiting = await readWaiting();
  /** The games that wait head the first page, whichever page the server has them on. @param {Wire.OwnGame[]} items */
  function draw(items) {
    const others = items.filter((item) => !waiting.some((game) => game.id === item.id));
    return h('ul', { class: 'own-games plain' }, [...(games.isFirst() ? waiting : []), ...others].map(ownGameRow));
  }
  /** @type {ReturnType<typeof pagedList>} */
  const games = pagedList({
    path: '/v1/me/games',
    field: 'games',
    draw,
    depends: () => waiting,
    empty: () => t('games.none'),
    signal,
  });
  fill(
    root,
    h('div', { class: 'page narrow' }, h('h1', null, t('games.title')), h('div', { class: 'panel' }, games.node)),
  );
  async function reread() {
    waiting = await readWaiting();
    await games.refresh();
  }
  onChange(['players', 'results'], reread, signal);
  await games.refresh();
}
