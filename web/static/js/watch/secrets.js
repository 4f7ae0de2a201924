// Secret moves, as lists.
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { moveText, namedBy, nameTag } from '../table/names.js';

/** @param {{round: number, phase: Wire.Phase}} moment */
export const phaseName = ({ round, phase }) =>
  phase === 'over' ? t('phase.over') : t('watch.phase_name', { round, phase: t(`phase.${phase}`) });

/** @type {(view: Wire.View, phase: Wire.Phase) => boolean} */
export const isSealed = (view, phase) => view.settings.record === 'sealed' && (phase === 'vote' || phase === 'board');

/** @param {Wire.Move} move */
const isHostile = (move) => namedBy(move).length > 0 || Boolean(move.actions?.includes('sabotage'));

/**
 * @param {Wire.SeatMove[]} moves
 * @param {Wire.Seat[]} seats
 */
export function moveList(moves, seats) {
  const lines = [...moves]
    .sort((a, b) => a.seat - b.seat)
    .map(({ seat, move, replaced }) => {
      const text = moveText(move, seats);
      const told = replaced ? [h('s', null, text), ' ', t('replay.replaced')] : text;
      return h(
        'li',
        { class: replaced ? 'muted' : isHostile(move) && 'hostile' },
        nameTag(seats[seat]),
        h('span', null, told),
      );
    });
  return h('ul', { class: 'watch-moves plain' }, lines);
}

/**
 * The closed phases of a game, the latest first.
 * @param {import('./stage.js').Shown} shown
 */
export function phaseLog({ view, phases }) {
  if (!view || !phases.length) return h('p', { class: 'muted small' }, t('watch.secrets_wait'));
  const entries = [...phases].reverse().map((phase) => {
    const none = isSealed(view, phase.phase) ? t('watch.sealed') : t('watch.no_moves');
    const moves = phase.moves.length ? moveList(phase.moves, view.seats) : h('p', { class: 'muted small' }, none);
    return h('div', null, h('h3', null, phaseName(phase)), moves);
  });
  return h(
    'div',
    { class: 'watch-log', tabindex: 0, role: 'group', 'aria-label': t('watch.secrets'), 'data-key': 'log' },
    entries,
  );
}
