// The choice of a slow game, wherever timers are set.
import { h } from './dom.js';
import { t } from './i18n.js';

const DAY_S = 86_400;
const DAILY = { choose: DAY_S, vote: DAY_S, board: DAY_S };

/** @typedef {{choose?: number, vote?: number, board?: number}} Timers */

/** @param {Timers} [timers] */
export const isMoveADay = (timers) =>
  [timers?.choose, timers?.vote, timers?.board].every((seconds) => seconds === DAY_S);

/**
 * Offers "a move a day" in place of the fields for each phase's seconds.
 * @param {HTMLElement} fields
 * @param {() => Timers} readFields
 * @param {boolean} [checked]
 */
export function timersInput(fields, readFields, checked = false) {
  // A disabled field is not validated, which a hidden one still is.
  const seconds = h('fieldset', { hidden: checked, disabled: checked }, fields);
  const hint = h('p', { class: 'muted small', hidden: !checked }, t('settings.move_a_day_hint'));
  const box = h('input', { type: 'checkbox', checked });
  box.addEventListener('change', () => {
    seconds.hidden = box.checked;
    seconds.disabled = box.checked;
    hint.hidden = !box.checked;
  });
  return {
    node: h(
      'div',
      { class: 'stack tight' },
      h('label', { class: 'check' }, box, t('settings.move_a_day')),
      hint,
      seconds,
    ),
    read: () => (box.checked ? DAILY : readFields()),
  };
}
