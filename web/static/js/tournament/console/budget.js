// Tells an owner why their tournament stands still, when the cause is their storage budget.
import { get } from '../../lib/api.js';
import { h, redraw } from '../../lib/dom.js';
import { t } from '../../lib/i18n.js';

const STILL_MS = 3000;

/** It asks once each time that a running tournament has stopped changing. @param {import('../live.js').Live} live */
export function budgetNotice(live) {
  const node = h('div', { class: 'tour-part' });
  /** @param {string} [reason] */
  const show = (reason) =>
    redraw(
      node,
      [reason],
      () =>
        reason &&
        h('p', { class: 'notice warn', role: 'status' }, t('tour.console.bots_wait'), ' ', t(`error.reason.${reason}`)),
    );
  const ask = () =>
    get('/v1/me/budget', { signal: live.signal }).then(
      ({ reason }) => show(reason),
      () => show(),
    );
  let timer = 0;
  let version = 0;
  live.watch(() => {
    if (live.now.version === version) return;
    version = live.now.version;
    clearTimeout(timer);
    show();
    if (live.now.status === 'running' && live.now.you?.owner) timer = setTimeout(ask, STILL_MS);
  });
  live.signal.addEventListener('abort', () => clearTimeout(timer));
  return node;
}
