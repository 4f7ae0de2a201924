// The commands that fill a final: invitations, and its qualifiers.
import { h } from '../../lib/dom.js';
import { t } from '../../lib/i18n.js';
import { button, form, openDialog, toast } from '../../lib/ui.js';
import { textInput } from '../inputs.js';
import { myEvents, qualifiersInput } from '../qualifiers.js';
import { orderButton } from './ask.js';

/** @typedef {import('../live.js').Live} Live */

/** @param {Live} live */
export const inviteButton = (live) => orderButton(live, 'invite', { inputs: () => ({ players: playersInput() }) });

/** Takes the addresses of players' pages, or their bare IDs. */
function playersInput() {
  const { node, read } = textInput(
    t('champ.players'),
    { rows: 4, required: true, dir: 'ltr' },
    t('champ.players_hint'),
  );
  const words = () =>
    read()
      .split(/[\s,;،]+/)
      .filter(Boolean);
  return { node, read: () => words().map((word) => /\/p\/([\w-]+)/.exec(word)?.[1] ?? word) };
}

/** @param {Live} live */
export const qualifiersButton = (live) => button(t('tour.do.set_qualifiers'), () => openQualifiers(live), 'small');

/** @param {Live} live */
async function openQualifiers(live) {
  const others = (await myEvents()).filter(({ id }) => id !== live.now.id);
  const qualifiers = qualifiersInput(others, live.now.qualifiers);
  async function submit() {
    await live.send({ type: 'set_qualifiers', qualifiers: qualifiers.read() });
    dialog.close();
    toast(t('tour.ask.done'), 'good');
  }
  const dialog = openDialog(
    t('tour.do.set_qualifiers'),
    h('p', null, t('tour.effect.set_qualifiers')),
    form(submit, qualifiers.node, h('button', { class: 'button primary' }, t('season.save'))),
  );
}
