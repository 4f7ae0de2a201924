import { ApiError, randomId } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { rich, t } from '../lib/i18n.js';
import { nameInput, signUp } from '../lib/identity.js';
import { me } from '../lib/session.js';
import { field, form } from '../lib/ui.js';
import { nameTag } from '../table/names.js';

/**
 * Takes a seat in one step. It asks for a name only from a visitor, or when theirs is taken at this table.
 * @param {import('./sitting.js').Sitting} sitting
 */
export function joinForm(sitting) {
  const name = nameInput();
  const slot = h('div', { hidden: true });
  const submit = h('button', { class: 'button primary large' });

  function askName() {
    slot.hidden = false;
    if (!name.isConnected) fill(slot, field(t('name.label'), name, t('name.hint')));
    fill(submit, t('lobby.join'));
    name.select();
  }

  async function join() {
    if (!slot.hidden && name.value.trim() !== me()?.name) await signUp(name.value);
    try {
      await sitting.send({ type: 'join', entropy: randomId() });
    } catch (error) {
      if (error instanceof ApiError && ['name_taken', 'unauthenticated'].includes(error.code)) askName();
      throw error;
    }
  }

  const player = me();
  if (player) fill(submit, h('span', null, rich('lobby.join_as', { name: nameTag(player) })));
  else askName();
  return form(join, slot, submit);
}
