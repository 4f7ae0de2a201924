// The player's own games, on the home page and on theirs.
import { get } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { dateTime, isolate, list, rich, t } from '../lib/i18n.js';
import { me, session } from '../lib/session.js';
import { nameOf } from '../table/names.js';
import { ticker } from '../tournament/parts.js';

const MOST_ON_HOME = 4;
const LARGEST_PAGE = 200;

/** A paused game has no deadline, and so can wait. @param {Wire.OwnGame} game */
const dueAt = ({ deadline }) => (deadline ? Date.parse(deadline) : Number.MAX_SAFE_INTEGER);

/**
 * Every live game of the player's. Those that wait for them come first, the most urgent on top.
 * @param {AbortSignal} signal
 */
export async function liveGames(signal) {
  /** @type {Wire.OwnGame[]} */
  const games = [];
  let after = '';
  do {
    const page = await get(`/v1/me/games?live=true&limit=${LARGEST_PAGE}${after && `&after=${after}`}`, { signal });
    games.push(...page.games);
    after = page.next ?? '';
  } while (after);
  const waiting = games.filter((game) => game.your_move).sort((a, b) => dueAt(a) - dueAt(b));
  return [...waiting, ...games.filter((game) => !game.your_move)];
}

/** @param {Wire.OwnGame} game */
function company({ opponents = [], bots = 0, seats }) {
  const names = opponents.map((opponent) => isolate(nameOf(opponent)));
  if (bots) names.push(t('games.bots', { count: bots }));
  return seats > 1 && opponents.length + bots === seats - 1
    ? t('games.with', { names: list(names) })
    : t('tables.players', { count: seats });
}

/** @param {Wire.OwnGame} game */
const yourMove = ({ deadline }) =>
  h(
    'small',
    null,
    h('span', { class: 'badge warn' }, t('games.your_move')),
    ' ',
    deadline && rich('games.time_left', { time: ticker(deadline) }),
  );

/**
 * One of the player's own tables. A finished one leads to its replay.
 * @param {Wire.OwnGame} game
 */
export function ownGameRow(game) {
  const { id, phase, round, origin, status, ending, at } = game;
  const over = phase === 'over';
  const kind = origin ? t(`games.kind.${origin.kind}`) : t('games.kind.table');
  const stage = phase === 'lobby' ? t('phase.lobby') : t('story.round', { round });
  const outcome = status === 'alive' ? over && t(`result.${ending}`) : t(`result.${status}`);
  const facts = [
    game.your_move && yourMove(game),
    h('small', null, company(game)),
    h('small', null, stage, t('tables.separator'), dateTime(at)),
  ];
  return h(
    'li',
    null,
    h(
      'a',
      { class: 'listing', href: over ? `/g/${id}/replay` : `/g/${id}`, 'data-key': id },
      h('span', { class: 'grow' }, kind, outcome && `: ${outcome}`, ' ', facts),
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
    const games = me() ? (await liveGames(signal)).slice(0, MOST_ON_HOME) : [];
    element.hidden = games.length === 0;
    fill(element, h('h2', null, t('tables.mine')), h('ul', { class: 'plain' }, games.map(ownGameRow)));
  }
  // The public list beside it says when the server can't be reached.
  const refresh = () => load().catch(() => {});
  session.addEventListener('change', refresh, { signal });
  refresh();
  return element;
}
