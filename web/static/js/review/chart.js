// The chance of winning after each of a seat's moves, and then the result.
import { h, svg } from '../lib/dom.js';
import { list, num, t } from '../lib/i18n.js';
import { percent } from './words.js';

const [WIDTH, HEIGHT] = [230, 115];
const [LEFT, RIGHT, TOP, BOTTOM] = [38, WIDTH - 14, 10, HEIGHT - 24];
const MOST_LABELS = 8;

/**
 * @param {Wire.Decision[]} moves
 * @param {Wire.Decision[]} marked
 * @param {boolean} won
 */
export function createChart(moves, marked, won) {
  /** @param {number} point */
  const xOf = (point) => LEFT + ((RIGHT - LEFT) * point) / moves.length;
  /** @param {number} chance */
  const yOf = (chance) => BOTTOM - (BOTTOM - TOP) * chance;

  const grid = [0, 0.5, 1].flatMap((chance) => [
    svg('line', { class: 'grid', x1: LEFT, x2: RIGHT, y1: yOf(chance), y2: yOf(chance) }),
    svg('text', { x: LEFT - 22, y: yOf(chance) + 3 }, percent(chance)),
  ]);
  const every = Math.ceil(moves[moves.length - 1].round / MOST_LABELS);
  const rounds = moves.map(({ phase, round }, point) => {
    const fits = phase === 'choose' && (round - 1) % every === 0 && RIGHT - xOf(point) > 20;
    return fits && svg('text', { x: xOf(point), y: HEIGHT - 4 }, num(round));
  });
  const end = svg('text', { x: RIGHT, y: HEIGHT - 4 }, t('replay.end'));
  const points = [...moves.map(({ win }) => win), Number(won)].map((win, point) => `${xOf(point)},${yOf(win)}`);
  // A mark hangs from where the best move would have been.
  const marks = marked.map((move, number) => {
    const [x, y] = [xOf(moves.indexOf(move)), yOf(move.win)];
    return svg(
      'g',
      { class: 'mark' },
      svg('line', { x1: x, x2: x, y1: yOf(move.win + move.cost), y2: y }),
      svg('circle', { cx: x, cy: y, r: 7 }),
      svg('text', { x, y: y + 3.5 }, num(number + 1)),
    );
  });
  const cursor = svg('line', { class: 'cursor', y1: TOP - 4, y2: BOTTOM + 4 });
  const told = `${t('review.chart')}: ${list(moves.map(({ win }) => percent(win)))}`;
  const picture = svg(
    'svg',
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img', 'aria-label': told },
    [grid, rounds, end, cursor],
    svg('polyline', { points: points.join(' ') }),
    marks,
  );

  /** @param {number} step */
  function show(step) {
    const x = String(xOf(moves.filter((move) => move.step < step).length));
    for (const edge of ['x1', 'x2']) cursor.setAttribute(edge, x);
  }
  const element = h('figure', { class: 'replay-charts' }, h('figcaption', null, t('review.chart')), picture);
  return { element, show };
}
