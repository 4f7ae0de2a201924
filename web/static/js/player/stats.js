// A player's games and wins, rated or not.
import { portrait } from '../lib/art.js';
import { h } from '../lib/dom.js';
import { num, t } from '../lib/i18n.js';
import { dataTable } from '../lib/paged.js';
import { figures, panel } from '../tournament/parts.js';

/** @typedef {{games: number, wins: number}} Tally */

/** @param {Tally} tally */
const winRate = ({ games, wins }) => (games ? num(wins / games, { style: 'percent' }) : '–');

/**
 * @param {string} label
 * @param {string} kind What the rows are of.
 * @param {Array<Tally & {name: import('../lib/dom.js').Child}>} rows
 */
const tallies = (label, kind, rows) =>
  dataTable(
    label,
    [
      { title: kind, kind: 'named', cell: (row) => row.name },
      { title: t('tour.column.games'), kind: 'figure', cell: (row) => num(row.games) },
      { title: t('rating.wins'), kind: 'figure', cell: (row) => num(row.wins) },
      { title: t('stats.share'), kind: 'figure strong', cell: winRate },
    ],
    rows,
  );

/** @param {Wire.PlayerStats} stats */
export function statsPanels(stats) {
  if (!stats.games) return [h('p', { class: 'notice' }, t('stats.none'))];
  const characters = Object.entries(stats.by_character)
    .map(([id, tally]) => ({ ...tally, name: [portrait(id), ' ', t(`character.${id}`)] }))
    .sort((a, b) => b.games - a.games);
  return [
    panel(
      t('stats.title'),
      figures([
        [t('tour.column.games'), num(stats.games)],
        [t('rating.wins'), num(stats.wins)],
        [t('stats.share'), winRate(stats)],
      ]),
      tallies(t('stats.title'), t('stats.company'), [
        { ...stats.with_people, name: t('stats.with_people') },
        { ...stats.with_bots, name: t('stats.with_bots') },
      ]),
    ),
    characters.length > 0 &&
      panel(t('stats.by_character'), tallies(t('stats.by_character'), t('stats.character'), characters)),
  ];
}
