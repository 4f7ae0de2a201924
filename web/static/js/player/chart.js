// A player's rating after each rated game, as a line.
import { h, svg } from '../lib/dom.js';
import { language, t } from '../lib/i18n.js';
import { ratingText } from '../tournament/parts.js';

/** The drawing is stretched to its box, so its units are percentages. */
const SIZE = 100;

/** @param {string} time */
const day = (time) => new Date(time).toLocaleDateString(language(), { dateStyle: 'medium' });

/**
 * Games are evenly spaced, as an evening's would otherwise hide each other.
 * @param {Wire.PlayerStats['ratings']} points At least one.
 */
export function ratingChart(points) {
  const ratings = [0, ...points.map((point) => point.rating)]; // Everyone starts at 0.
  const [lowest, highest] = [Math.min(...ratings), Math.max(...ratings)];
  const [bottom, top] = [Math.floor(lowest), Math.max(Math.ceil(highest), Math.floor(lowest) + 1)];
  const line = ratings.map(
    (rating, index) => `${(SIZE * index) / points.length},${(SIZE * (top - rating)) / (top - bottom)}`,
  );
  const last = points[points.length - 1];
  const label = t('rating.chart', {
    first: ratingText(0),
    last: ratingText(last.rating),
    highest: ratingText(highest),
  });
  /** @type {(kind: string, texts: string[]) => HTMLElement} */
  const axis = (kind, texts) =>
    h(
      'div',
      { class: kind },
      texts.map((text) => h('bdi', null, text)),
    );
  return h(
    'div',
    { class: 'rating-chart muted small', role: 'img', 'aria-label': label, dir: 'ltr' },
    axis('rating-chart-values', [ratingText(top), ratingText(bottom)]),
    svg(
      'svg',
      { viewBox: `0 0 ${SIZE} ${SIZE}`, preserveAspectRatio: 'none' },
      svg('polygon', { points: `0,${SIZE} ${line.join(' ')} ${SIZE},${SIZE}` }),
      svg('polyline', { points: line.join(' ') }),
    ),
    axis('rating-chart-days', [...new Set([day(points[0].at), day(last.at)])]),
  );
}
