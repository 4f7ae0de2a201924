// The boat and each player's supplies, as each round began and at the end.
import { piece, portrait } from '../lib/art.js';
import { h, svg } from '../lib/dom.js';
import { list, num, t } from '../lib/i18n.js';
import { nameTag } from '../table/names.js';

const SUPPLIES = /** @type {const} */ (['life', 'water', 'food']);
const [WIDTH, HEIGHT] = [220, 100];
const [LEFT, RIGHT, TOP, BOTTOM] = [20, WIDTH - 14, 8, HEIGHT - 20];
/** Lines of equal values lie this far apart, so that none hides another. */
const SPREAD = 2;
const MOST_LABELS = 8;

/** @typedef {{kind: string, label: string, values: number[]}} Line */

/**
 * @param {Wire.Moment[]} moments
 * @returns {{element: HTMLElement, show: (view: Wire.View) => void}}
 */
export function createCharts(moments) {
  const views = moments.map(({ view }) => view).filter(({ phase }) => phase === 'choose' || phase === 'over');
  const { rules, seats } = views[views.length - 1];
  const steps = Math.max(views.length - 1, 1);
  /** @param {number} point */
  const xOf = (point) => LEFT + ((RIGHT - LEFT) * point) / steps;
  /** @type {SVGElement[]} */
  const cursors = [];

  /** @type {(caption: import('../lib/dom.js').Child, lines: Line[], most: number) => HTMLElement} */
  function chart(caption, lines, most) {
    /** @param {number} value */
    const yOf = (value) => BOTTOM - ((BOTTOM - TOP) * value) / most;
    const grid = [...new Set([0, Math.round(most / 2), most])].flatMap((value) => [
      svg('line', { class: 'grid', x1: LEFT, x2: RIGHT, y1: yOf(value), y2: yOf(value) }),
      svg('text', { x: LEFT - 11, y: yOf(value) + 3 }, num(value)),
    ]);
    const every = Math.ceil(views.length / MOST_LABELS);
    const rounds = views.map(({ phase, round }, point) => {
      const text = phase === 'over' ? t('replay.end') : num(round);
      const fits = phase === 'over' || (point % every === 0 && steps - point >= every);
      return fits && svg('text', { x: xOf(point), y: HEIGHT - 4 }, text);
    });
    const drawn = lines.map(({ kind, values }, number) => {
      const shift = (number - (lines.length - 1) / 2) * SPREAD;
      const points = values.map((value, point) => `${xOf(point)},${yOf(value) + shift}`);
      return svg('polyline', { class: kind, points: points.join(' ') });
    });
    const cursor = svg('line', { class: 'cursor', y1: TOP - 4, y2: BOTTOM + 4 });
    cursors.push(cursor);
    const told = lines.map(({ label, values }) => `${label}: ${list(values.map((value) => num(value)))}`).join('. ');
    return h(
      'figure',
      null,
      h('figcaption', null, caption),
      svg('svg', { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img', 'aria-label': told }, grid, rounds, cursor, drawn),
    );
  }

  const wood = views.map((view) => view.wood);
  const boatLines = [
    { kind: 'wood', label: t('replay.wood'), values: wood },
    { kind: 'needed', label: t('replay.needed'), values: views.map(() => rules.boat_wood) },
  ];
  const boat = chart([piece('boat'), h('b', null, t('replay.boat'))], boatLines, Math.max(rules.boat_wood, ...wood));
  const most = Math.max(1, ...views.flatMap((view) => view.seats.flatMap((seat) => SUPPLIES.map((key) => seat[key]))));
  const players = seats.map((seat, number) => {
    // A line ends with the round in which its player went out.
    const stages = views.filter((_, point) => !point || views[point - 1].seats[number].status === 'alive');
    const lines = SUPPLIES.map((kind) => ({
      kind,
      label: t(`supply.${kind}`),
      values: stages.map((view) => view.seats[number][kind]),
    }));
    const fate = h('small', null, t(`status.${seat.status}`));
    return chart([portrait(seat.character), h('span', null, nameTag(seat), ' ', fate)], lines, most);
  });
  const keys = [...boatLines, ...SUPPLIES.map((kind) => ({ kind, label: t(`supply.${kind}`) }))].map(
    ({ kind, label }) =>
      h(
        'li',
        null,
        svg('svg', { viewBox: '0 0 28 8', 'aria-hidden': true }, svg('polyline', { class: kind, points: '0,4 28,4' })),
        label,
      ),
  );

  /** @param {Wire.View} view */
  function show({ phase, round }) {
    const x = String(xOf(phase === 'over' ? steps : round - 1));
    for (const cursor of cursors) ['x1', 'x2'].forEach((end) => cursor.setAttribute(end, x));
  }
  const element = h(
    'div',
    { class: 'replay-charts stack tight' },
    h('ul', { class: 'plain small' }, keys),
    h('div', null, boat, players),
  );
  return { element, show };
}
