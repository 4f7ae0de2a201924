// The settings for an event's description, chat, season, qualifiers and repeat.
import { h } from '../../lib/dom.js';
import { t } from '../../lib/i18n.js';
import { button, form, openDialog, toast } from '../../lib/ui.js';
import { descriptionInput } from '../inputs.js';
import { mySeasons, seasonInput } from '../seasons.js';
import { orderButton } from './ask.js';
import { qualifiersButton } from './championship.js';

/** @typedef {import('../live.js').Live} Live */

/** @param {Live} live */
async function openSeason(live) {
  const season = seasonInput(await mySeasons(), live.now.season);
  async function submit() {
    await live.send({ type: 'set_season', season: season.read() });
    dialog.close();
    toast(t('tour.ask.done'), 'good');
  }
  const dialog = openDialog(
    t('tour.do.set_season'),
    form(submit, season.node, h('button', { class: 'button primary' }, t('season.save'))),
  );
}

/** @param {Live} live */
export function clubSettings(live) {
  const { you, no_chat, repeat, status } = live.now;
  return [
    orderButton(live, 'describe', { inputs: () => ({ text: descriptionInput(live.now.description) }) }),
    orderButton(live, no_chat ? 'open_chat' : 'close_chat'),
    you?.owner && button(t('tour.do.set_season'), () => openSeason(live), 'small'),
    you?.owner && status === 'open' && !repeat && qualifiersButton(live),
    you?.owner && repeat && orderButton(live, 'stop_repeat'),
  ];
}
