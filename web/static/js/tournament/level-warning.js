import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { numberInput } from './inputs.js';
import { crowding } from './level.js';

const USUAL_ENTRANTS = 100;

/**
 * Tells an organiser when a plan will leave many entrants level. The count that it asks for is no part of the plan.
 * @param {() => import('./level.js').Plan & {max_entrants?: number}} readPlan
 */
export function levelWarning(readPlan) {
  const expected = numberInput(t('level.expected'), [3, 250_000]);
  const notice = h('p', { class: 'notice warn', role: 'status' });

  function update() {
    const plan = readPlan();
    const entrants = expected.read() || plan.max_entrants || USUAL_ENTRANTS;
    const found = crowding(plan, entrants);
    const text = found ? warningText(found, entrants) : '';
    // A screen reader says the notice again whenever it is filled.
    if (text !== notice.textContent) fill(notice, text);
  }
  return { node: h('div', { class: 'stack tight' }, expected.node, notice), update };
}

/** @type {(found: import('./level.js').Crowding, entrants: number) => string} */
function warningText({ level, rounds, stage, places = 0 }, entrants) {
  const problem = stage ? t('level.cut', { entrants, level, stage, places }) : t('level.top', { entrants, level });
  const cure = stage ? t('level.add_rounds', { count: rounds }) : t('level.add_final', { count: rounds });
  return `${problem} ${rounds === Infinity ? t('level.all_fit') : cure}`;
}
