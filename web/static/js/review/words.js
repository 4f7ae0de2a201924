import { num, t } from '../lib/i18n.js';
import { moveText } from '../table/names.js';

/** @param {number} chance */
export const percent = (chance) => num(chance, { style: 'percent' });

/**
 * Why a move was a mistake. It does not name the best move, which "Try it again" asks for.
 * @param {Wire.Decision} move
 * @param {Wire.Seat[]} seats
 */
export function whyText({ played, missed, options, win, mistake = 'left' }, seats) {
  const [best] = options;
  const chosen = options.find(({ move }) => JSON.stringify(move) === JSON.stringify(played)) ?? best;
  const values = {
    move: moveText(played, seats),
    win: percent(win),
    best: percent(best.win),
    risk: percent(chosen[mistake] ?? 0),
    least: percent(best[mistake] ?? 0),
  };
  return `${t(missed ? 'review.cost_missed' : 'review.cost', values)} ${t(`review.why.${mistake}`, values)}`;
}
