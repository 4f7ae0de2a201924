import { ApiError } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { rich, t } from '../lib/i18n.js';
import { nameInput, signUp } from '../lib/identity.js';
import { me } from '../lib/session.js';
import { field, form } from '../lib/ui.js';
import { nameTag } from '../table/names.js';

/**
 * Takes a seat in one step. It asks for a name only from a visitor, or when theirs is taken at this table.
 * @param {string} label The button's, while it doesn't name the player.
 * @param {() => Promise<unknown>} sit
 */
export function joinForm(label, sit) {
  const name = nameInput();
  const slot = h('div', { class: 'stack tight', hidden: true });
  const submit = h('button', { class: 'button primary large' });
  const known = me();

  function askName() {
    slot.hidden = false;
    // Names can't change, so another name is another player.
    const loss = known && me()?.id === known.id && rich('name.replaces', { name: nameTag(known) });
    fill(slot, field(t('name.label'), name, t('name.hint')), loss && h('p', { class: 'notice warn small' }, loss));
    fill(submit, label);
    name.select();
  }

  async function join() {
    if (!slot.hidden && name.value.trim() !== me()?.name) await signUp(name.value);
    try {
      await sit();
    } catch (error) {
      if (error instanceof ApiError && ['name_taken', 'unauthenticated'].includes(error.code)) askName();
      throw error;
    }
  }

  if (known) fill(submit, h('span', null, rich('lobby.join_as', { name: nameTag(known) })));
  else askName();
  return form(join, slot, submit);
}
