// The home page's lists of tables.
import { get } from '../lib/api.js';
import { fill, h, redraw } from '../lib/dom.js';
import { dateTime, rich, t } from '../lib/i18n.js';
import { me, session } from '../lib/session.js';
import { button } from '../lib/ui.js';
import { sleep } from '../lib/wait.js';
import { nameTag } from '../table/names.js';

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
 * One of the player's own tables. A finished one leads to its replay.
 * @param {Wire.OwnGame} game
 */
export function ownGameRow({ id, phase, round, seats, origin, status, ending, at }) {
  const over = phase === 'over';
  const kind = origin ? t(`games.kind.${origin.kind}`) : t('games.kind.table');
  const stage = phase === 'lobby' ? t('phase.lobby') : t('story.round', { round });
  const outcome = status === 'alive' ? over && t(`result.${ending}`) : t(`result.${status}`);
  const facts = [t('tables.players', { count: seats }), stage, dateTime(at)].join(t('tables.separator'));
  return h(
    'li',
    null,
    h(
      'a',
      { class: 'listing', href: over ? `/g/${id}/replay` : `/g/${id}`, 'data-key': id },
      h('span', { class: 'grow' }, kind, outcome && `: ${outcome}`, ' ', h('small', null, facts)),
      ' ',
      h('strong', null, over ? t('result.replay') : t('tables.return')),
    ),
  );
}

/**
 * The unfinished games that the player has a seat in, on whatever device they sat down.
 * @param {AbortSignal} signal
 */
export function myTables(signal) {
  const element = h('div', { class: 'panel stack tight', hidden: true });

  async function load() {
    /** @type {Wire.OwnGame[]} */
    const games = me() ? (await get(`/v1/me/games?live=true&limit=${MOST_OF_MINE}`, { signal })).games : [];
    element.hidden = games.length === 0;
    fill(element, h('h2', null, t('tables.mine')), h('ul', { class: 'plain' }, games.map(ownGameRow)));
  }
  // The public list beside it says when the server can't be reached.
  const refresh = () => load().catch(() => {});
  session.addEventListener('change', refresh, { signal });
  refresh();
  return element;
}
