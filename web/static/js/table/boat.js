import { portrait } from '../lib/art.js';
import { fill, h, redraw, svg } from '../lib/dom.js';

const HULL = 'M4 92Q30 100 100 100T196 88Q186 126 156 144H46Q16 128 4 92Z';
const HULL_TOP = 96;
const HULL_HEIGHT = 48;
let boats = 0;

/** The boat: a frame with one plank for each piece of wood that it needs, and a sail once it has them all. */
export function createBoat() {
  const clip = `hull-${boats++}`;
  const planks = svg('g', { 'clip-path': `url(#${clip})` });
  const crew = h('div', { class: 'crew' });
  const element = h(
    'div',
    { class: 'vessel' },
    svg(
      'svg',
      { viewBox: '0 0 200 150' },
      svg('path', { class: 'sail', d: 'M96 10Q52 40 38 78H96Z' }),
      svg('path', { class: 'sail jib', d: 'M105 20Q146 44 162 78H105Z' }),
      svg('path', { class: 'flag', d: 'M101 2l20 5-20 6z' }),
      svg('path', { class: 'timber', d: 'M100 3V102' }),
    ),
    crew,
    svg(
      'svg',
      { viewBox: '0 0 200 150' },
      svg('clipPath', { id: clip }, svg('path', { d: HULL })),
      svg('path', { class: 'hold', d: HULL }),
      svg('path', {
        class: 'timber ribs',
        d: 'M40 99q2 28 20 44M80 100q0 28 6 44M120 100q0 28-5 44M160 97q-2 28-19 46',
      }),
      planks,
      svg('path', { class: 'timber', d: HULL }),
    ),
  );

  /** @param {{wood: number, needed: number, seats: number, aboard?: Array<string | undefined>}} boat */
  function show({ wood, needed, seats, aboard = [] }) {
    redraw(planks, needed, () => layPlanks(needed));
    [...planks.children].forEach((plank, index) => plank.classList.toggle('laid', index < wood));
    element.classList.toggle('ready', wood >= needed);
    element.classList.toggle('sailing', aboard.length > 0);
    const places = aboard.length ? aboard.map(portrait) : Array.from({ length: seats }, () => h('i'));
    fill(crew, places);
  }
  return { element, show };
}

/**
 * Planks from the keel up, in rows as even as the count allows.
 * @param {number} count
 */
function layPlanks(count) {
  const rows = Math.min(4, Math.ceil(Math.sqrt(count)));
  const height = HULL_HEIGHT / rows;
  return Array.from({ length: rows }, (_, row) => {
    const across = Math.floor((count + row) / rows);
    const inset = 22 * (1 - (row + 1) / rows) + 4;
    const width = (200 - 2 * inset) / across;
    const y = HULL_TOP + HULL_HEIGHT - (row + 1) * height;
    const headroom = row === rows - 1 ? 10 : 0;
    return Array.from({ length: across }, (_, column) => {
      // The end planks run past the hull, which clips them.
      const left = column ? inset + column * width : 0;
      const right = column < across - 1 ? inset + (column + 1) * width : 200;
      const size = { width: right - left, height: height + headroom };
      return svg('rect', { class: ['plank', (row + column) % 2 && 'darker'], x: left, y: y - headroom, ...size });
    });
  }).flat();
}
