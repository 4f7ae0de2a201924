import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { choiceInput, startInput } from './inputs.js';

const PERIODS = /** @type {const} */ (['week', 'day', 'hour']);

/**
 * A start time, and how often the event is held from then on.
 * @param {string} [start]
 * @returns {import('./inputs.js').Input<Pick<Wire.Tournament, 'starts_at' | 'repeat'>>}
 */
export function scheduleInput(start) {
  const startsAt = startInput(start);
  const period = choiceInput(
    t('tour.edit.repeat'),
    ['never', ...PERIODS].map((every) => [every, t(`tour.every.${every}`)]),
  );
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  function repeat() {
    const every = PERIODS.find((known) => known === period.read());
    return every && { every, zone };
  }
  const requireStart = () => startsAt.node.querySelector('input')?.toggleAttribute('required', Boolean(repeat()));
  period.node.addEventListener('input', requireStart, true);
  return {
    node: h('div', { class: 'stack' }, startsAt.node, period.node),
    read: () => ({ starts_at: startsAt.read(), repeat: repeat() }),
  };
}
