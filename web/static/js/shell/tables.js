// The home page's lists of tables.
import { ApiError, get } from '../lib/api.js';
import { fill, h, redraw } from '../lib/dom.js';
import { rich, t } from '../lib/i18n.js';
import { me } from '../lib/session.js';
import { button } from '../lib/ui.js';
import { sleep } from '../lib/wait.js';
import { nameTag } from '../table/names.js';
import { forgetTable, noteTable, recentTables } from './recent.js';

const REFRESH_MS = 8000;
const PAGE = 8;
const MOST_OF_MINE = 4;

/** @typedef {{id: string, phase: Wire.Phase, round: number, host?: string, seats: number, record: string}} Listing */

/** @type {(table: Listing, verb: string) => HTMLElement} */
function row(table, verb) {
  const title = table.host ? rich('lobby.title', { name: nameTag({ name: table.host }) }) : t('tables.hostless');
  const stage = table.phase === 'lobby' ? t('phase.lobby') : t('story.round', { round: table.round });
  const facts = [t('tables.players', { count: table.seats }), stage, t(`tables.record.${table.record}`)].join(
    t('tables.separator'),
  );
  return h(
    'li',
    null,
    h(
      'a',
      { class: 'listing', href: `/g/${table.id}`, 'data-key': table.id },
      h('span', { class: 'grow' }, title, ' ', h('small', null, facts)),
      ' ',
      h('strong', null, verb),
    ),
  );
}

/** @param {AbortSignal} signal */
export function publicTables(signal) {
  const body = h('div', { class: 'stack tight' }, h('p', { class: 'muted' }, t('common.loading')));
  let pages = 1;

  async function refresh() {
    /** @type {Listing[]} */
    const games = [];
    let next = '';
    for (let page = 0; page < pages && (next || !page); page++) {
      const reply = await get(`/v1/games?limit=${PAGE}${next && `&after=${encodeURIComponent(next)}`}`, { signal });
      games.push(...(reply.games ?? []));
      next = reply.next ?? '';
    }
    const rows = () => games.map((game) => row(game, game.phase === 'lobby' ? t('tables.join') : t('tables.watch')));
    redraw(body, [games, next], () => [
      games.length ? h('ul', { class: 'plain' }, rows()) : h('p', { class: 'muted' }, t('tables.none')),
      next && button(t('common.more'), () => (pages++, refresh()), 'small', { 'data-key': 'more' }),
    ]);
  }

  async function keepFresh() {
    for (; !signal.aborted; await sleep(REFRESH_MS, signal)) {
      if (!document.hidden)
        await refresh().catch(() => redraw(body, 'offline', () => h('p', { class: 'muted' }, t('error.offline'))));
    }
  }
  keepFresh();
  return h('div', { class: 'panel stack tight' }, h('h2', null, t('tables.public')), body);
}

/**
 * The unfinished games that the player has a seat in.
 * @param {AbortSignal} signal
 */
export function myTables(signal) {
  const element = h('div', { class: 'panel stack tight', hidden: true });

  async function load() {
    /** @type {Wire.Table[]} */
    const seated = (await get('/v1/me/tables', { signal })).tables ?? [];
    const games = new Set([...seated, ...recentTables().filter(({ live }) => live)].map(({ game }) => game));
    const tables = (await Promise.all([...games].slice(0, MOST_OF_MINE).map((game) => stillMine(game, signal)))).flat();
    element.hidden = tables.length === 0;
    fill(
      element,
      h('h2', null, t('tables.mine')),
      h(
        'ul',
        { class: 'plain' },
        tables.map((table) => row(table, t('tables.return'))),
      ),
    );
  }
  // The public list beside it says when the server can't be reached.
  if (me()) load().catch(() => {});
  return element;
}

/** @type {(game: string, signal: AbortSignal) => Promise<Listing[]>} */
async function stillMine(game, signal) {
  try {
    /** @type {Wire.View} */
    const view = await get(`/v1/games/${game}`, { signal });
    if (view.phase === 'over' || !view.you) return (noteTable(view), []);
    const host = view.seats.find((seat) => seat.host)?.name;
    return [
      {
        id: game,
        phase: view.phase,
        round: view.round,
        host,
        seats: view.seats.length,
        record: view.settings.record ?? 'open',
      },
    ];
  } catch (error) {
    if (error instanceof ApiError && error.code === 'not_found') forgetTable(game);
    return [];
  }
}
