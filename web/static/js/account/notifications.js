// Where a player turns pushes on and off.
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { pushState, turnPushOff, turnPushOn } from '../lib/push.js';
import { button, toast } from '../lib/ui.js';

export async function askToPush() {
  try {
    if (await turnPushOn()) toast(t('push.state.on'), 'good');
  } catch (error) {
    // Some browsers have the interface, and no push service behind it.
    if (!(error instanceof DOMException)) throw error;
    toast(t('push.failed'), 'bad');
  }
}

/** The account page's panel. */
export function pushPanel() {
  const panel = h('section', { class: 'panel stack tight' });
  /** @type {(label: string, task: () => Promise<void>) => HTMLElement} */
  const toggle = (label, task) => button(label, () => task().finally(draw), '', { 'data-key': 'push' });
  function draw() {
    const state = pushState();
    fill(
      panel,
      h('h2', null, t('push.title')),
      h('p', null, t('push.about')),
      state !== 'off' && h('p', { class: 'notice' }, t(`push.state.${state}`)),
      state === 'off' && toggle(t('push.turn_on'), askToPush),
      state === 'on' && toggle(t('push.turn_off'), turnPushOff),
    );
  }
  draw();
  return panel;
}

/** An offer to an entrant, which goes once it is taken up. */
export function pushOffer() {
  if (pushState() === 'install') return h('p', { class: 'small muted' }, t('push.state.install'));
  if (pushState() !== 'off') return null;
  const accept = () => askToPush().then(() => pushState() !== 'off' && offer.remove());
  /** @type {HTMLElement} */
  const offer = h('div', null, button(t('push.remind_me'), accept, 'small', { 'data-key': 'push' }));
  return offer;
}
