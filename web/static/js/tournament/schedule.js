import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { checkInput, startInput } from './inputs.js';

/**
 * A start time, and whether the event is held at that time every week.
 * @param {string} [start]
 * @returns {import('./inputs.js').Input<Pick<Wire.Tournament, 'starts_at' | 'repeat'>>}
 */
export function scheduleInput(start) {
  const startsAt = startInput(start);
  const weekly = checkInput(t('tour.edit.repeat'));
  weekly.node.addEventListener(
    'input',
    () => startsAt.node.querySelector('input')?.toggleAttribute('required', weekly.read()),
    true,
  );
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return {
    node: h('div', null, startsAt.node, weekly.node),
    read: () => ({ starts_at: startsAt.read(), repeat: weekly.read() ? { every: 'week', zone } : undefined }),
  };
}
