// The commands that concern the whole tournament.
import { h } from '../../lib/dom.js';
import { t } from '../../lib/i18n.js';
import { asSeconds, numberInput, startInput, textInput } from '../inputs.js';
import { hasEnded } from '../live.js';
import { linkButton } from '../parts.js';
import { orderButton } from './ask.js';

export const extendInputs = () => ({ seconds: asSeconds(numberInput(t('tour.minutes'), [1, 1440], 2)) });

/** @param {import('../live.js').Live} live */
export function controls(live) {
  /** @type {(type: string, kind?: string, inputs?: import('./ask.js').Order['inputs']) => HTMLElement} */
  const order = (type, kind = '', inputs) => orderButton(live, type, { kind, inputs });
  /** @param {Wire.Tournament} now */
  const waits = (now) => now.status === 'running' && (now.waiting_for_go || Boolean(now.next_round_at));
  const announcement = () => ({
    text: textInput(t('tour.ask.announcement'), { rows: 4, required: true, maxlength: 2000 }),
  });
  return live.part(
    (now) => [now.status, waits(now), hasEnded(now) || now.pending],
    (now) => [
      h(
        'div',
        { class: 'row', role: 'group', 'aria-label': t('tour.console.controls') },
        now.status === 'open' && [
          order('start', 'primary'),
          order('schedule', '', () => ({ starts_at: startInput(live.now.starts_at) })),
        ],
        waits(now) && order('go', 'primary'),
        now.status === 'running' && [order('pause'), order('extend', '', extendInputs)],
        now.status === 'paused' && order('resume', 'primary'),
        order('announce', '', announcement),
      ),
      !hasEnded(now) &&
        now.pending > 0 &&
        h(
          'div',
          { class: 'notice warn row' },
          h('p', { class: 'grow' }, t('tour.console.pending', { count: now.pending })),
          linkButton(`/t/${now.id}/console?tab=entrants&status=pending`, t('tour.console.see_them'), 'small'),
          orderButton(live, 'approve', { label: t('tour.console.approve_all'), fixed: { all: true } }),
        ),
    ],
  );
}
