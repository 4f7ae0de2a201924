// Taking over from a host who has gone.
import { h } from '../lib/dom.js';
import { rich, t } from '../lib/i18n.js';
import { button } from '../lib/ui.js';
import { nameTag } from '../table/names.js';
import { ticker } from '../tournament/parts.js';
import { mySeat } from './sitting.js';

/**
 * For a lobby or a paused game: the claim that is waiting, or the way to make one.
 * @param {import('./sitting.js').Sitting} sitting
 * @param {Wire.View} view
 */
export function hostClaim(sitting, view) {
  const claim = view.host_claim;
  if (claim) {
    const name = nameTag(view.seats.find(({ player }) => player === claim.player));
    return h('p', { class: 'notice warn small' }, rich('host.claimed', { name, time: ticker(claim.due) }));
  }
  const own = mySeat(view);
  if (!own || own.host || !view.seats.some((seat) => seat.host)) return null;
  const take = button(t('host.claim'), () => sitting.send({ type: 'claim_host' }), 'small', { 'data-key': 'claim' });
  return h('div', { class: 'row small' }, h('span', { class: 'grow muted' }, t('host.gone')), take);
}

/**
 * Whether the player's claim has just ended with the host keeping the role.
 * @type {(before: Wire.View | undefined, view: Wire.View) => boolean}
 */
export function wasAnswered(before, view) {
  const own = mySeat(view);
  return Boolean(own && before?.host_claim?.player === own.player && !view.host_claim && !own.host);
}
