import { piece, portrait } from '../lib/art.js';
import { h, redraw } from '../lib/dom.js';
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
 * Everything that is known of one seat, in a dialog that follows the views given to `show`.
 * @param {Wire.View} first
 * @param {number} number
 * @param {(seat: number) => import('../lib/dom.js').Child} [makeTools]
 */
export function openProfile(first, number, makeTools) {
  const [title, body, tools] = [h('span'), h('div', { class: 'stack' }), h('div', { class: 'stack' })];
  const dialog = openDialog(title, body, makeTools && tools);

  /** @param {Wire.View} view */
  function show(view) {
    if (view.game !== first.game) dialog.close();
    if (!dialog.open) return;
    const seat = view.seats[number];
    redraw(title, [seat, view.you?.seat], () => heading(seat, view.you?.seat === number));
    dialog.setAttribute('aria-label', title.textContent);
    redraw(body, [seat, view.order, view.standing], () => details(view, number));
    const people = view.seats.map(({ player, name, away, host }) => [player, name, away, host]);
    redraw(tools, [people, view.phase === 'over'], () => makeTools?.(number));
  }
  show(first);
  return { show };
}

/** @type {(seat: Wire.Seat, mine: boolean) => import('../lib/dom.js').Child} */
function heading(seat, mine) {
  const badges = [
    mine && t('seat.you'),
    seat.host && t('seat.host'),
    seat.bot && t(`bot.${seat.strength ?? 'normal'}`),
    seat.barred ? t(`seat.barred_${seat.barred}`) : seat.away && t('seat.away'),
    seat.status !== 'alive' && t(`status.${seat.status}`),
    seat.reclaimed && t('seat.reclaimed'),
  ];
  return [nameTag(seat), badges.flatMap((text) => (text ? [' ', h('span', { class: 'badge' }, text)] : []))];
}

/** @type {(view: Wire.View, number: number) => import('../lib/dom.js').Child} */
function details(view, number) {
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
  return [
    seat.character && characterCard(view.rules_version, seat.character, seat.spent),
    seat.character && h('dl', { class: 'facts' }, facts),
    turn > 0 &&
      standing > 0 &&
      h('p', { class: 'small muted' }, t('seat.places', { turn, standing, living: view.standing?.length ?? 0 })),
  ];
}
