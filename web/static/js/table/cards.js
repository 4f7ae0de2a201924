import { piece } from '../lib/art.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';

/**
 * The kind of island card that an action takes.
 * @type {Record<string, Wire.Card | undefined>}
 */
export const CARD_OF = { water: 'water', food: 'food', build: 'boat' };

/**
 * @param {Wire.Card} kind
 * @param {number} [index] Its place in the deal, which staggers the animation.
 */
export const card = (kind, index = 0) =>
  h(
    'li',
    { class: ['card', kind], vars: { index } },
    piece(kind),
    h('span', { class: 'card-name' }, t(`card.${kind}`)),
    h('span', { class: 'sr-only' }),
  );

/**
 * Marks the cards that have been taken so far.
 * @param {HTMLElement} row The cards, as `card` drew them.
 * @param {Wire.Happening[]} happenings
 */
export function markTaken(row, happenings) {
  const taken = happenings.filter((happening) => happening.card).map(({ action }) => CARD_OF[action ?? '']);
  for (const element of row.children) {
    const at = taken.findIndex((kind) => kind && element.classList.contains(kind));
    if (at >= 0) taken.splice(at, 1);
    element.classList.toggle('taken', at >= 0);
    element.lastElementChild?.replaceChildren(at >= 0 ? ` ${t('card.taken')}` : '');
  }
}
