import { ApiError } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { rich, t } from '../lib/i18n.js';
import { nameInput, rename, signInLink, signUp } from '../lib/identity.js';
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
    fill(slot, field(t('name.label'), name, me() ? t('name.changes') : t('name.hint')));
    fill(submit, label);
    name.select();
  }

  async function join() {
    if (!slot.hidden && name.value.trim() !== me()?.name) await takeName(name.value);
    try {
      await sit();
    } catch (error) {
      if (error instanceof ApiError && ['name_taken', 'unauthenticated'].includes(error.code)) askName();
      throw error;
    }
  }

  if (known) fill(submit, h('span', null, rich('lobby.join_as', { name: nameTag(known) })));
  else askName();
  return form(join, slot, submit, !known && signInLink(t('sign_in.played_before'), 'small'));
}

/** @param {string} name */
async function takeName(name) {
  if (!me()) return signUp(name);
  await rename(name);
}
