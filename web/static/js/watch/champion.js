// The screen that a tournament's channel ends on.
import { icon } from '../lib/art.js';
import { h } from '../lib/dom.js';
import { num, t } from '../lib/i18n.js';
import { entrantName } from '../tournament/parts.js';
import { gameMarks } from '../tournament/series.js';

const RUNNERS_UP = 2;

/** @type {(champion: Wire.Standing, channel: Wire.Channel) => HTMLElement} */
export function championScreen(champion, { series, standings }) {
  /** @param {Wire.Standing} line */
  const score = (line) => (series ? line.final : line.points);
  const others = standings.filter(({ status }) => status !== 'disqualified').slice(1, 1 + RUNNERS_UP);
  const finalist = series?.finalists.find(({ entrant }) => entrant === champion.entrant);
  const record = [
    series
      ? t('watch.won_final', { count: champion.final, games: series.played })
      : t('watch.won_points', { count: champion.points }),
    others.length > 0 && score(others[0]) === score(champion) && t('watch.on_tie_breaks'),
  ];
  return h(
    'section',
    { class: 'watch-champion', 'aria-label': t('tour.champion') },
    icon('trophy'),
    h('h2', null, t('tour.champion')),
    h('strong', null, entrantName(champion)),
    champion.team && h('bdi', null, champion.team),
    finalist && gameMarks(finalist.boarded),
    h('p', null, record.filter(Boolean).join(' ')),
    h(
      'ol',
      { class: 'plain' },
      others.map((line) => h('li', null, h('b', null, num(line.rank)), entrantName(line))),
    ),
  );
}
