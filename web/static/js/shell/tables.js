// The home page's list of public tables.
import { ApiError, get } from '../lib/api.js';
import { h, redraw } from '../lib/dom.js';
import { rich, t } from '../lib/i18n.js';
import { button, explain, isAbort } from '../lib/ui.js';
import { sleep } from '../lib/wait.js';
import { nameTag } from '../table/names.js';

const REFRESH_MS = 8000;
const PAGE = 8;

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

  /** @param {unknown} error */
  function complain(error) {
    // A token that was refused is gone, and the list needs none.
    if (error instanceof ApiError && error.code === 'unauthenticated') return refresh().catch(() => {});
    if (!isAbort(error)) redraw(body, explain(error), () => h('p', { class: 'muted' }, explain(error)));
  }

  async function keepFresh() {
    for (; !signal.aborted; await sleep(REFRESH_MS, signal)) {
      if (!document.hidden) await refresh().catch(complain);
    }
  }
  keepFresh();
  return h('div', { class: 'panel stack tight' }, h('h2', null, t('tables.public')), body);
}
