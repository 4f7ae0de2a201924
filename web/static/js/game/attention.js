// Tells a player whose tab is hidden that a move is due: in the title always, and by notification if they asked.
import { askToPush } from '../account/notifications.js';
import { t } from '../lib/i18n.js';
import { pushState } from '../lib/push.js';
import { setTitle } from '../lib/router.js';

export const canAskToNotify = () =>
  pushState() === 'off' || ('Notification' in window && Notification.permission === 'default');

export const askToNotify = () => (pushState() === 'off' ? askToPush() : Notification.requestPermission());

/**
 * @param {AbortSignal} signal
 * @returns {(view: Wire.View) => void}
 */
export function createAttention(signal) {
  /** @type {Wire.View} */
  let latest;
  /** @type {{close: () => void} | undefined} */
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
  const url = `/g/${view.game}`;
  const options = { body: t(`phase.${view.phase}`), tag: url, data: url, renotify: true };
  try {
    const notice = new Notification(t('game.your_move'), options);
    notice.onclick = () => focus();
    return notice;
  } catch {
    // Android has the class, but only a service worker may use it.
    const shown = navigator.serviceWorker.getRegistration().then(async (worker) => {
      await worker?.showNotification(t('game.your_move'), options);
      return (await worker?.getNotifications({ tag: url })) ?? [];
    });
    return { close: () => void shown.then((notices) => notices.forEach((notice) => notice.close())) };
  }
}
