import { arriveAs } from '../account/devices.js';
import { post } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { asciiDigits, t } from '../lib/i18n.js';
import { setTitle } from '../lib/router.js';
import { field, form } from '../lib/ui.js';

/**
 * Only the button uses the code up, so a link preview can't.
 * @param {HTMLElement} root
 */
export function mount(root) {
  const code = h('input', {
    required: true,
    dir: 'ltr',
    autocomplete: 'off',
    autocapitalize: 'characters',
    value: location.hash.slice(1),
  });
  async function claim() {
    const player = await post('/v1/transfers/claim', { code: asciiDigits(code.value.trim()) });
    await arriveAs(player);
  }
  const steps = form(
    claim,
    field(t('transfer.code'), code, t('transfer.hint')),
    h('button', { class: 'button primary' }, t('transfer.go')),
  );
  setTitle(t('transfer.title'));
  fill(
    root,
    h('div', { class: 'page narrow' }, h('h1', null, t('transfer.title')), h('div', { class: 'panel' }, steps)),
  );
}
