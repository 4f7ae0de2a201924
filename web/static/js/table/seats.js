import { icon, piece, portrait } from '../lib/art.js';
import { h, redraw } from '../lib/dom.js';
import { num, t } from '../lib/i18n.js';
import { moveText, namedBy, nameOf, nameTag } from './names.js';

/** @typedef {import('./frames.js').Frame} Frame */

const SUPPLIES = /** @type {const} */ (['life', 'water', 'food']);

/**
 * The players' tiles. Each is kept for the whole game and only its parts are redrawn, so focus and taps survive.
 * @param {(seat: number) => void} onSeat
 */
export function createSeats(onSeat) {
  const element = h('ul', { class: 'seats plain', 'aria-label': t('table.players') });
  /** @type {ReturnType<typeof createTile>[]} */
  let tiles = [];

  /** @type {(frame: Frame, moves: Wire.SeatMove[]) => void} */
  function show(frame, moves) {
    const first = frame.view.you?.seat ?? 0;
    redraw(element, [frame.view.seats.length, first], () => {
      tiles = frame.view.seats.map((_, number) => createTile(number, onSeat));
      // Clockwise from the viewer, whose own supplies then show without scrolling at any table.
      return [...tiles.slice(first), ...tiles.slice(0, first)].map((tile) => tile.element);
    });
    element.dataset.count = String(tiles.length);
    element.classList.toggle('many', tiles.length > 6);
    for (const tile of tiles) tile.show(frame, moves);
  }
  return { element, show };
}

/**
 * @param {number} number
 * @param {(seat: number) => void} onSeat
 */
function createTile(number, onSeat) {
  const [face, label, stats, marks, secret] = ['face', 'label', 'stats', 'marks', 'secret'].map((name) =>
    h('span', { class: name }),
  );
  const tile = h('button', { type: 'button', onclick: () => onSeat(number) }, face, label, stats, marks, secret);
  const element = h('li', null, tile);
  /** @type {Wire.Seat | undefined} */
  let before;

  /** @type {(frame: Frame, moves: Wire.SeatMove[]) => void} */
  function show(frame, moves) {
    const { view, beat } = frame;
    const seat = view.seats[number];
    const mine = view.you?.seat === number;
    const acting = beat?.happenings.some((happening) => happening.seat === number);
    tile.className = ['seat', seat.status, mine && 'mine', acting && 'acting', seat.away && 'away']
      .filter(Boolean)
      .join(' ');
    const moved = seat.moved && view.phase !== 'over';
    const turn = view.phase === 'choose' ? (view.order ?? []).indexOf(number) + 1 : 0;
    const place = view.phase === 'vote' || view.phase === 'board' ? (view.standing ?? []).indexOf(number) + 1 : 0;
    redraw(face, [seat.character, moved, turn, place], () => [
      portrait(seat.character),
      moved && movedMark(),
      turn > 0 && badge(turn, t('seat.turn', { turn })),
      place > 0 && placeBadge(place, view.rules.boat_seats),
    ]);
    element.style.setProperty('--longest-word', String(longestWord(nameOf(seat))));
    redraw(label, [nameOf(seat), caption(seat), mine], () => [
      nameTag(seat),
      mine && h('span', { class: 'you' }, ' ', t('seat.you'), ' '),
      h('small', null, caption(seat)),
    ]);
    redraw(
      stats,
      SUPPLIES.map((supply) => seat[supply]),
      () => SUPPLIES.map((supply) => stat(supply, seat[supply], seat[supply] - (before ?? seat)[supply])),
    );
    const shown = marksOf(frame, number);
    redraw(marks, shown, () =>
      shown.map(({ art, text, count }) =>
        h('span', { class: ['mark', art], role: 'img', 'aria-label': text }, count ? num(count) : piece(art)),
      ),
    );
    const move = moves.findLast(
      (other) => other.seat === number && !other.replaced && (other.phase === view.phase || view.phase === 'over'),
    )?.move;
    redraw(secret, move ?? null, () => move && secretMove(move, view.seats));
    before = seat;
  }
  return { element, show };
}

/**
 * A ballot that names someone also comes as their faces, for where there is no room for its words.
 * @type {(move: Wire.Move, seats: Wire.Seat[]) => HTMLElement[]}
 */
function secretMove(move, seats) {
  const faces = namedBy(move).map((seat) => portrait(seats[seat].character));
  const words = h('span', { class: 'words' }, icon('eye'), moveText(move, seats));
  return faces.length ? [h('span', { class: 'faces' }, piece('expel'), faces), words] : [words];
}

/** An overlay gives a wider tile to a name that can't be wrapped. @param {string} name */
const longestWord = (name) => Math.max(...name.split(/[\s-]/).map((word) => word.length));

/** @type {(number: number, label: string, kind?: string) => HTMLElement} */
const badge = (number, label, kind) =>
  h('span', { class: ['turn', kind], role: 'img', 'aria-label': label, title: label }, num(number));

/** @type {(place: number, boatSeats: number) => HTMLElement} */
function placeBadge(place, boatSeats) {
  const kind = place <= boatSeats ? 'inside' : 'outside';
  return badge(place, t(`seat.place_${kind}`, { place }), kind);
}

const movedMark = () => h('span', { class: 'moved', role: 'img', 'aria-label': t('seat.moved') }, icon('check'));

/** @param {Wire.Seat} seat */
function caption(seat) {
  if (seat.status !== 'alive') return t(`status.${seat.status}`);
  if (seat.barred) return t(`seat.barred_${seat.barred}`);
  if (seat.away) return t('seat.away');
  return seat.character ? t(`character.${seat.character}`) : '';
}

/** @type {(supply: string, count: number, change: number) => HTMLElement} */
function stat(supply, count, change) {
  const float = change ? num(change, { signDisplay: 'always' }) : null;
  return h(
    'span',
    { class: ['stat', count === 0 && 'empty', change > 0 && 'gain'], 'data-change': float },
    piece(supply),
    h('span', { class: 'sr-only' }, ` ${t(`supply.${supply}`)} `),
    num(count),
  );
}

/**
 * What a seat chose this round, or the weight of the votes against it while a vote is told.
 * @param {Frame} frame
 * @param {number} number
 * @returns {Array<{art: string, text: string, count?: number}>}
 */
function marksOf({ view, happenings, beat }, number) {
  const count = beat?.happenings[0]?.named?.[number];
  if (count) return [{ art: 'votes', text: t('seat.votes', { count }), count }];
  if (view.phase === 'over')
    return view.seats[number].status === 'boarded' ? [{ art: 'star', text: t('seat.winner') }] : [];
  // All choices turn over at once, before the first of them plays.
  const chosen = (beat?.round.happenings ?? happenings).filter(({ kind, seat }) => kind === 'act' && seat === number);
  return chosen.map(({ action = 'water' }) => ({
    art: action,
    text: t('seat.chose', { action: t(`action.${action}`) }),
  }));
}
