// The keys by which a player's programs act for them.
import { get, post, request } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { dateTime, list, t } from '../lib/i18n.js';
import { copy } from '../lib/share.js';
import { button, confirmDialog, field, form, openDialog } from '../lib/ui.js';

/**
 * @param {AbortSignal} signal
 * @returns {Promise<{node: HTMLElement, refresh: () => Promise<void>}>}
 */
export async function keyList(signal) {
  const node = h('div', { class: 'stack tight' });

  /** @param {Wire.Key} key */
  function row({ id, name, scopes, created }) {
    async function revoke() {
      if (!(await confirmDialog(name, t('keys.revoke_text'), t('keys.revoke')))) return;
      await request('DELETE', `/v1/me/keys/${id}`).catch((error) => {
        // That is the answer to a second try, after the first one's reply was lost.
        if (error.code !== 'not_found') throw error;
      });
      await refresh();
    }
    const about = h(
      'div',
      { class: 'grow key-about' },
      h('p', null, h('bdi', null, name)),
      h('p', { class: 'small' }, list(scopes.map((scope) => t(`keys.scope.${scope}`)))),
      h('p', { class: 'small muted' }, t('account.added', { time: dateTime(created) })),
    );
    return h('li', { class: 'listing' }, about, button(t('keys.revoke'), revoke, 'small'));
  }

  async function refresh() {
    /** @type {Wire.Key[]} */
    const keys = (await get('/v1/me/keys', { signal })).keys;
    fill(
      node,
      h('p', null, t('keys.what'), ' ', h('a', { href: '/api' }, t('keys.api'))),
      keys.length > 0 && h('ul', { class: 'plain' }, keys.map(row)),
      button(t('keys.new'), () => askForKey(refresh)),
    );
  }
  await refresh();
  return { node, refresh };
}

/** @param {() => Promise<void>} onMade */
function askForKey(onMade) {
  const name = h('input', { dir: 'auto', autocomplete: 'off', required: true, maxlength: 100 });
  // Every key reads.
  const boxes = ['read', 'play', 'organise'].map((value) =>
    h('input', { type: 'checkbox', value, checked: value === 'read', disabled: value === 'read' }),
  );
  async function submit() {
    const scopes = boxes.filter((box) => box.checked).map((box) => box.value);
    const { token } = await post('/v1/me/keys', { name: name.value, scopes }, { attempts: 1 });
    dialog.close();
    showToken(token);
    await onMade();
  }
  const choices = boxes.map((box) => h('label', { class: 'check' }, box, h('span', null, t(`keys.may.${box.value}`))));
  const dialog = openDialog(
    t('keys.new'),
    form(
      submit,
      field(t('keys.name'), name),
      h('div', { role: 'group', 'aria-label': t('keys.scopes') }, choices),
      h('button', { class: 'button primary' }, t('keys.make')),
    ),
  );
  name.focus();
}

/** @param {string} token */
function showToken(token) {
  const text = h('input', { readonly: true, dir: 'ltr', value: token, 'aria-label': t('keys.token') });
  text.addEventListener('focus', () => text.select());
  openDialog(
    t('keys.token'),
    h('p', null, t('keys.once')),
    text,
    button(t('share.copy'), () => copy(text), 'primary'),
  );
}
