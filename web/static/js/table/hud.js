import { icon } from '../lib/art.js';
import { clockSynced, serverNow } from '../lib/clock.js';
import { h, redraw } from '../lib/dom.js';
import { duration, t } from '../lib/i18n.js';

const URGENT_SECONDS = 10;

/**
 * The round, the phase and the clock.
 * @param {{signal?: AbortSignal, clock?: boolean}} options
 */
export function createHud({ signal, clock = true }) {
  const title = h('h2', { class: 'phase grow' });
  const time = h('p', { class: 'clock', role: 'timer', 'aria-label': t('table.time_left'), hidden: true });
  const element = h('div', { class: 'hud' }, title, time);
  /** @type {Wire.View | undefined} */
  let current;

  function tick() {
    if (!current || !clock) return;
    const { deadline, paused, phase, settings } = current;
    const left = deadline && clockSynced() ? Math.max(0, (Date.parse(deadline) - serverNow()) / 1000) : null;
    const length = settings.timers?.[/** @type {'vote'} */ (phase)] ?? 1;
    time.hidden = left === null && !paused;
    element.classList.toggle('urgent', left !== null && left <= URGENT_SECONDS);
    element.style.setProperty('--left', String(Math.min(1, (left ?? 0) / length)));
    const text = paused ? t('table.paused') : duration(Math.round(left ?? 0));
    redraw(time, text, () => [icon(paused ? 'pause' : 'clock'), text]);
  }
  const timer = setInterval(tick, 250);
  signal?.addEventListener('abort', () => clearInterval(timer));

  /** @param {Wire.View} view */
  function show(view) {
    current = view;
    const round = view.round > 0 && t('table.round', { round: view.round, rounds: view.rules.max_rounds });
    redraw(title, [round, view.phase], () => [round && h('small', null, round, ' '), t(`phase.${view.phase}`)]);
    tick();
  }
  return { element, show };
}
