// Running an event again.
import { create } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { t } from '../../lib/i18n.js';
import { navigate } from '../../lib/router.js';
import { button, form, openDialog } from '../../lib/ui.js';
import { textInput } from '../inputs.js';
import { scheduleInput } from '../schedule.js';
import { mySeasons, seasonInput } from '../seasons.js';
import { showRecoveryCode } from './staff.js';

/** @typedef {import('../live.js').Live} Live */

/** @param {Live} live */
export const copyButton = (live) => button(t('tour.copy.title'), () => openCopy(live), 'small');

/** The next time, from now on, that has the start's weekday and local time. @param {string} [start] */
function weekAfter(start) {
  if (!start) return undefined;
  const next = new Date(start);
  do next.setDate(next.getDate() + 7);
  while (next.getTime() < Date.now());
  return next.toISOString();
}

/** @param {Live} live */
async function openCopy(live) {
  const { now } = live;
  const name = textInput(t('tour.edit.name'), { value: now.name, required: true, maxlength: 120 });
  const schedule = scheduleInput(weekAfter(now.starts_at));
  const season = seasonInput(await mySeasons(), now.season);
  async function submit() {
    const { starts_at = null, repeat } = schedule.read();
    const body = { copy_of: now.id, name: name.read(), season: season.read(), starts_at, repeat };
    const { id, recovery_code } = await create('/v1/tournaments', body);
    dialog.close();
    await navigate(`/t/${id}/console`);
    showRecoveryCode(id, recovery_code);
  }
  const dialog = openDialog(
    t('tour.copy.title'),
    h('p', null, t('tour.copy.what')),
    (now.repeat || now.repeated_as) && h('p', { class: 'notice warn' }, t('tour.copy.repeats')),
    form(
      submit,
      name.node,
      schedule.node,
      season.node,
      h('button', { class: 'button primary' }, t('tour.edit.create')),
    ),
  );
}
