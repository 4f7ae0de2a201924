// What the dock offers someone who has no move to make: a player who is out, or a visitor who may have lost their seat.
import { icon } from '../lib/art.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { signInLink } from '../lib/identity.js';
import { button, openDialog } from '../lib/ui.js';
import { isOut } from './sitting.js';

/** @type {(view: Wire.View, bar: Wire.Seat['barred']) => HTMLElement | null} */
export function asideOf(view, bar) {
  if (view.phase === 'over') return null;
  if (!view.you && !bar)
    return h(
      'div',
      { class: 'aside row' },
      button(t('lost.ask'), () => openWayBack(view), 'small'),
    );
  if (!isOut(view) && !bar) return null;
  const tournament = view.origin?.tournament;
  const ways = tournament
    ? [h('a', { class: 'button grow', href: `/t/${tournament}` }, icon('trophy'), t('game.tournament'))]
    : [
        h('a', { class: 'button primary grow', href: '/quick' }, t('home.quick')),
        h('a', { class: 'button grow', href: '/' }, t('out.another')),
      ];
  return h('div', { class: 'aside row' }, ways);
}

/** @param {Wire.View} view */
function openWayBack(view) {
  const tournament = view.origin?.tournament;
  const hosted = view.seats.some((seat) => seat.host);
  openDialog(
    t('lost.ask'),
    h('p', null, t('lost.sign_in')),
    signInLink(t('sign_in.title'), 'button primary'),
    tournament && h('p', null, t('lost.tournament')),
    hosted && h('p', null, t('lost.host')),
    hosted && view.paused && h('p', null, t('lost.paused')),
  );
}
