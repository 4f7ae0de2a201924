// "Try it again": asks for a better move than the one played, and says how each answer would have done.
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { button } from '../lib/ui.js';
import { moveText } from '../table/names.js';
import { percent } from './words.js';

/**
 * @param {Wire.Decision} move
 * @param {Wire.View} view The moment, as the move's seat saw it.
 * @param {() => void} onDone
 */
export function retryPanel({ played, options, win, noise }, { seats, standing = [], you }, onDone) {
  const seat = you?.seat ?? 0;
  const place = { place: standing.indexOf(seat) + 1, living: standing.length, built: seats[seat].built };
  const [best] = options;
  const verdict = h('p', { role: 'status' });

  /** @param {Wire.Decision['options'][number]} option */
  function judge(option) {
    const grade = best.win - option.win <= noise ? 'best' : option.win - win > noise ? 'better' : 'no_better';
    verdict.className = grade;
    fill(verdict, t(`review.try.${grade}`, { move: moveText(option.move, seats), win: percent(option.win) }));
  }

  // The server lists the best first, which would give it away.
  const answers = options
    .map((option) => ({ option, text: moveText(option.move, seats) }))
    .filter(({ option }) => JSON.stringify(option.move) !== JSON.stringify(played))
    .sort((a, b) => a.text.localeCompare(b.text))
    .map(({ option, text }) => button(text, () => judge(option), 'small'));

  function reveal() {
    verdict.className = 'best';
    fill(verdict, t('review.try.answer', { move: moveText(best.move, seats), win: percent(best.win) }));
  }
  return h(
    'section',
    { class: 'review-retry panel stack tight', tabindex: -1, 'aria-label': t('review.retry') },
    h(
      'p',
      null,
      t('review.try.place', place),
      ' ',
      t('review.try.prompt', { move: moveText(played, seats), win: percent(win) }),
    ),
    h('div', { class: 'review-answers' }, answers),
    verdict,
    h(
      'div',
      { class: 'row' },
      button(t('review.try.reveal'), reveal, 'small'),
      button(t('review.try.done'), onDone, 'small'),
    ),
  );
}
