// Tells a player whose tab is hidden that a move is due: in the title always, and by notification if they asked.
import { t } from '../lib/i18n.js';
import { setTitle } from '../lib/router.js';

export const canAskToNotify = () => 'Notification' in window && Notification.permission === 'default';

/**
 * @param {AbortSignal} signal
 * @returns {(view: Wire.View) => void}
 */
export function createAttention(signal) {
  /** @type {Wire.View} */
  let latest;
  /** @type {Notification | undefined} */
  let notice;
  let notifiedStep = -1;

  function update() {
    const due = document.hidden && latest.you?.legal && !latest.you.move;
    setTitle(due ? `🔔 ${t('game.your_move')}` : t(`phase.${latest.phase}`));
    if (!due) return notice?.close();
    if (notifiedStep === latest.step) return;
    notifiedStep = latest.step;
    notice = notify(latest);
  }
  document.addEventListener('visibilitychange', update, { signal });
  return (view) => {
    latest = view;
    update();
  };
}

/** @param {Wire.View} view */
function notify(view) {
  if (!('Notification' in window) || Notification.permission !== 'granted') return undefined;
  try {
    const notice = new Notification(t('game.your_move'), { body: t(`phase.${view.phase}`), tag: view.game });
    notice.onclick = () => focus();
    return notice;
  } catch {
    return undefined; // Android has the class, but only a service worker may use it.
  }
}
