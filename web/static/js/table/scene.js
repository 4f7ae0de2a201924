import { icon, piece, portrait } from '../lib/art.js';
import { h, redraw } from '../lib/dom.js';
import { list, t } from '../lib/i18n.js';
import { card, markTaken } from './cards.js';
import { createVista } from './vista.js';

/** The upper half of a table: the vista, the boat's progress, and the island cards on the beach. */
export function createScene() {
  const vista = createVista();
  const gauge = h('p', { class: 'gauge' });
  const foresight = h('p', { class: 'foresight' });
  const cards = h('ul', { class: 'cards plain', 'aria-label': t('table.island') });
  const element = h(
    'div',
    { class: 'scene' },
    h('div', { class: 'window' }, vista.element),
    gauge,
    foresight,
    h('div', { class: 'beach' }, cards),
  );

  /** @param {import('./frames.js').Frame} frame */
  function show({ view, happenings, beat }) {
    const { boat_wood: needed, boat_seats: seats } = view.rules;
    const island = view.island ?? [];
    const aboard = view.seats.filter((seat) => seat.status === 'boarded').map((seat) => seat.character);
    vista.showBoat({ wood: view.wood, needed, seats, aboard });
    element.classList.toggle('stormy', island.includes('storm') && !aboard.length);
    element.classList.toggle('ended', view.phase === 'over');
    element.classList.toggle('striking', beat?.kind === 'storm');
    redraw(gauge, [view.wood, needed, seats], () => [
      h('span', null, piece('wood'), t('table.wood', { wood: view.wood, needed })),
      h('span', null, icon('people'), t('table.boat_seats', { count: seats })),
    ]);
    redraw(cards, [view.round, island], () => island.map(card));
    cards.classList.toggle('many', island.length > 7);
    markTaken(cards, happenings);
    // No round follows the vote at the boat.
    const you = view.phase === 'board' ? undefined : view.you;
    redraw(foresight, [you?.next_island, you?.next_lot], () => nextCards(you?.next_island) ?? nextTurn(you, view));
  }
  return { element, show };
}

/** @param {Wire.Card[]} [next] */
function nextCards(next) {
  if (!next?.length) return null;
  const spoken = h('span', { class: 'sr-only' }, list(next.map((kind) => t(`card.${kind}`))));
  return [h('span', null, icon('eye'), t('table.next_island')), h('span', null, [...next].sort().map(piece)), spoken];
}

/** @type {(you: Wire.View['you'], view: Wire.View) => HTMLElement[] | null} */
function nextTurn(you, view) {
  const lot = you?.next_lot;
  if (!lot) return null;
  const faces = lot.map((seat) => portrait(view.seats[seat].character));
  return [
    h('span', null, icon('eye'), t('table.next_island')),
    h('span', { class: 'next-lot' }, faces),
    h('span', null, t('contest.next_turn', { turn: lot.indexOf(you.seat) + 1, living: lot.length })),
  ];
}
