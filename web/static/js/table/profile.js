import { piece, portrait } from '../lib/art.js';
import { h } from '../lib/dom.js';
import { num, t } from '../lib/i18n.js';
import { openDialog } from '../lib/ui.js';
import { nameTag } from './names.js';
import { cardText } from './ruleset.js';

/**
 * A character's face, name and ability.
 * @param {number | undefined} version Of the rules.
 * @param {string} character
 * @param {boolean} [spent]
 */
export const characterCard = (version, character, spent) =>
  h(
    'div',
    { class: 'character' },
    portrait(character),
    h(
      'p',
      null,
      h('strong', null, t(`character.${character}`)),
      ' ',
      spent && h('span', { class: 'badge' }, t('seat.spent')),
      h('br'),
      cardText(version, character),
    ),
  );

/**
 * Everything that is known of one seat.
 * @param {Wire.View} view
 * @param {number} number
 * @param {import('../lib/dom.js').Child} [more]
 */
export function openProfile(view, number, more) {
  const seat = view.seats[number];
  const counts = { life: seat.life, water: seat.water, food: seat.food, wood: seat.built };
  const facts = Object.entries(counts).map(([art, count]) =>
    h(
      'div',
      null,
      h('dt', null, piece(art), art === 'wood' ? t('seat.built') : t(`supply.${art}`)),
      h('dd', null, num(count)),
    ),
  );
  const turn = (view.order ?? []).indexOf(number) + 1;
  const standing = (view.standing ?? []).indexOf(number) + 1;
  const badges = [
    view.you?.seat === number && t('seat.you'),
    seat.host && t('seat.host'),
    seat.bot && t(`bot.${seat.strength ?? 'normal'}`),
    seat.away && t('seat.away'),
    seat.status !== 'alive' && t(`status.${seat.status}`),
    seat.reclaimed && t('seat.reclaimed'),
  ];
  return openDialog(
    [nameTag(seat), badges.flatMap((text) => (text ? [' ', h('span', { class: 'badge' }, text)] : []))],
    seat.character && characterCard(view.rules_version, seat.character, seat.spent),
    seat.character && h('dl', { class: 'facts' }, facts),
    turn > 0 &&
      standing > 0 &&
      h('p', { class: 'small muted' }, t('seat.places', { turn, standing, living: view.standing?.length ?? 0 })),
    more,
  );
}
