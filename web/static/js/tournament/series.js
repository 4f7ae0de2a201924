// The story of a final: its game, its score, and what each finalist needs.
import { h } from '../lib/dom.js';
import { list, num, t } from '../lib/i18n.js';
import { entrantName, panel } from './parts.js';

/** @param {Wire.Series} series */
export function seriesTitle({ games, played, playing }) {
  if (!playing) return played ? t('series.after', { count: played }) : t('tour.format.final');
  return played < games
    ? t('series.game', { number: played + 1, games })
    : t('series.extra_game', { number: played + 1 - games });
}

/**
 * A mark for each game that was won or lost, and for each that is still to come.
 * @param {boolean[]} boarded
 */
export function gameMarks(boarded, games = 0) {
  const won = boarded.flatMap((has, index) => (has ? num(index + 1) : []));
  const marks = Array.from({ length: Math.max(games, boarded.length) }, (_, index) =>
    h('i', { class: index < boarded.length && (boarded[index] ? 'won' : 'lost') }),
  );
  const told = won.length ? t('series.won_games', { numbers: list(won) }) : t('series.won_none');
  return h('span', { class: 'series-marks', role: 'img', 'aria-label': told }, marks);
}

/** @param {Wire.Finalist} finalist */
function needText({ need, count = 0, status }) {
  if (status !== 'active') return t(`tour.entrant.${status}`);
  return need && t(`series.need.${need}`, { count });
}

/** @param {Wire.Series} series */
export function seriesScore({ finalists, games, played, playing }) {
  const rows = finalists.map((finalist) =>
    h(
      'li',
      { 'data-need': finalist.need },
      h('span', { class: 'series-name' }, entrantName(finalist)),
      h('b', null, h('span', { class: 'sr-only' }, t('series.wins'), ' '), num(finalist.final)),
      h(
        'span',
        { class: 'series-state' },
        gameMarks(finalist.boarded, Math.max(games, played + Number(playing))),
        h('small', null, needText(finalist)),
      ),
    ),
  );
  return h('ol', { class: 'series plain' }, rows);
}

/** @param {Wire.Tournament} now */
export const seriesPanel = ({ series }) => series && panel(seriesTitle(series), seriesScore(series));
