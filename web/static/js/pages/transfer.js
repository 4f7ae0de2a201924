import { post } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { asciiDigits, rich, t } from '../lib/i18n.js';
import { navigate, setTitle } from '../lib/router.js';
import { me, setPlayer } from '../lib/session.js';
import { field, form, toast } from '../lib/ui.js';
import { nameTag } from '../table/names.js';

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
    setPlayer(player);
    await navigate('/', { replace: true });
    toast(rich('transfer.done', { name: nameTag(player) }), 'good');
  }
  const current = me();
  const warning = current && h('p', { class: 'notice warn' }, rich('transfer.replaces', { name: nameTag(current) }));
  const steps = form(
    claim,
    field(t('transfer.code'), code, t('transfer.hint')),
    warning,
    h('button', { class: 'button primary' }, t('transfer.go')),
  );
  setTitle(t('transfer.title'));
  fill(
    root,
    h('div', { class: 'page narrow' }, h('h1', null, t('transfer.title')), h('div', { class: 'panel' }, steps)),
  );
}
