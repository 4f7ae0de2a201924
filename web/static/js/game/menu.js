import { command } from '../lib/api.js';
import { icon } from '../lib/art.js';
import { notedDeal } from '../lib/deals.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { navigate } from '../lib/router.js';
import { shareBox } from '../lib/share.js';
import { button, confirmDialog, openDialog, toast } from '../lib/ui.js';
import { forgetTable } from '../shell/recent.js';
import { askToNotify, canAskToNotify } from './attention.js';
import { fairDeal, summary } from './settings.js';
import { mySeat } from './sitting.js';

/** @param {import('./sitting.js').Sitting} sitting */
export async function leaveTable(sitting) {
  await sitting.send({ type: 'leave' });
  await navigate('/');
  forgetTable(sitting.view().game);
}

/** @param {import('./sitting.js').Sitting} sitting */
export function openMenu(sitting) {
  const view = sitting.view();
  const seat = view.phase === 'over' ? undefined : mySeat(view);
  /** @type {(task: () => Promise<unknown>) => () => Promise<void>} */
  const thenClose = (task) => () => task().then(() => dialog.close());
  const pause = thenClose(() => sitting.send({ type: view.paused ? 'resume' : 'pause' }));
  const leave = async () =>
    (await confirmDialog(t('game.leave'), t('game.leave_text'), t('game.leave_yes'))) && leaveTable(sitting);
  const call = thenClose(async () => {
    await command(`/v1/tournaments/${view.origin?.tournament}/commands`, { type: 'call_organiser' });
    toast(t('tour.call.sent'), 'good');
  });
  const dialog = openDialog(
    t('game.menu'),
    summary(view),
    fairDeal(notedDeal(view.game)?.commitment),
    seat?.host &&
      !view.settings.public &&
      button([icon(view.paused ? 'play' : 'pause'), view.paused ? t('game.resume') : t('game.pause')], pause),
    seat && canAskToNotify() && button(t('game.notify'), thenClose(askToNotify)),
    seat && view.origin?.tournament && button(t('tour.call.button'), call),
    view.origin?.tournament &&
      h('a', { class: 'button', href: `/t/${view.origin.tournament}` }, icon('trophy'), t('game.tournament')),
    h('div', { class: 'stack tight' }, h('h3', null, t('game.watch_link')), shareBox(`/g/${view.game}`)),
    button(t('watch.embed'), async () => (await import('../watch/addresses.js')).openEmbed(`/g/${view.game}`)),
    seat && button(t('game.leave'), leave, 'danger'),
  );
}
