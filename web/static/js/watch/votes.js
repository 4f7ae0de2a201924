// Who voted for whom: the seats in a ring, with an arrow for each name on a ballot.
import { piece, portrait } from '../lib/art.js';
import { h, svg } from '../lib/dom.js';
import { isolate, list, num, t } from '../lib/i18n.js';
import { moveText, namedBy, nameOf } from '../table/names.js';

// Lengths are in hundredths of the picture's side.
const [LABELLED_RING, BARE_RING] = [35, 42];
const CLEAR_OF_FACE = 8.5;
/** Arrows bend to the middle, clear of other faces, and to one side, so that two who name each other get two. */
const [INWARD_SHARE, BEND] = [0.5, 5];
const [MOST_LABELS, LONGEST_LABEL] = [6, 11];

/** @typedef {{x: number, y: number}} Point */

/**
 * Gives nothing unless the moves are ballots, and one of them names someone.
 * @param {Wire.SeatMove[]} moves Those of one phase.
 * @param {Wire.Seat[]} seats
 */
export function votePicture(moves, seats) {
  const ballots = moves.filter(({ phase, replaced }) => phase !== 'choose' && !replaced);
  const named = ballots.flatMap(({ move }) => namedBy(move));
  if (!named.length) return null;

  // Without room for every name, the portraits stand for them. They are the same as on the seats.
  const labelled = seats.length <= MOST_LABELS && seats.every(label);
  const radius = labelled ? LABELLED_RING : BARE_RING;
  const places = seats.map((_, seat) => {
    const angle = (2 * Math.PI * seat) / seats.length;
    return { x: 50 + radius * Math.sin(angle), y: 50 - radius * Math.cos(angle) };
  });
  const faces = seats.map((seat, number) => {
    const { x, y } = places[number];
    const ballot = ballots.find((one) => one.seat === number);
    const against = named.filter((other) => other === number).length;
    return h(
      'span',
      {
        class: ['vote-seat', y < 49 && 'upper', against > 0 && 'named', !ballot && !against && 'idle'],
        vars: { x: `${x}%`, y: `${y}%` },
        title: nameOf(seat),
      },
      portrait(seat.character),
      labelled && h('bdi', null, label(seat)),
      against > 0 && h('b', null, num(against)),
      ballot && !namedBy(ballot.move).length && h('i', null, piece('peace')),
    );
  });
  const arrows = ballots.flatMap(({ seat, move }) => namedBy(move).map((other) => arrow(places[seat], places[other])));
  const told = ballots.map(({ seat, move }) => `${isolate(nameOf(seats[seat]))}: ${moveText(move, seats)}`);
  return h(
    'div',
    { class: 'vote-picture', role: 'img', 'aria-label': `${t('watch.votes')}. ${list(told)}` },
    svg('svg', { viewBox: '0 0 100 100' }, arrows),
    faces,
  );
}

/** A name, or its first word, if that is short. @param {Wire.Seat} seat */
const label = (seat) => [nameOf(seat), seat.name.split(' ')[0]].find((text) => text.length <= LONGEST_LABEL);

/** @type {(from: Point, to: Point, length: number) => Point} */
function towards(from, to, length) {
  const share = length / Math.hypot(to.x - from.x, to.y - from.y);
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

/** @type {(from: Point, to: Point) => SVGElement} */
function arrow(from, to) {
  /** @param {number} at */
  const inward = (at) => at + (50 - at) * INWARD_SHARE;
  const middle = { x: inward((from.x + to.x) / 2), y: inward((from.y + to.y) / 2) };
  const bend = towards(middle, { x: middle.x - (to.y - from.y), y: middle.y + (to.x - from.x) }, BEND);
  const [start, tip] = [towards(from, bend, CLEAR_OF_FACE - 2), towards(to, bend, CLEAR_OF_FACE)];
  const degrees = (Math.atan2(to.y - bend.y, to.x - bend.x) * 180) / Math.PI;
  return svg(
    'g',
    { class: 'vote-arrow' },
    svg('path', { d: `M${start.x} ${start.y}Q${bend.x} ${bend.y} ${tip.x} ${tip.y}` }),
    svg('polygon', { points: '1.5,0 -3,2.2 -3,-2.2', transform: `translate(${tip.x} ${tip.y}) rotate(${degrees})` }),
  );
}
