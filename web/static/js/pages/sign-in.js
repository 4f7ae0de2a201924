import { arriveAs, otherPlayerList } from '../account/devices.js';
import { hasPasskeys, signInByPasskey } from '../account/passkey.js';
import { goToProvider, providerName } from '../account/provider.js';
import { post } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { isolate, t } from '../lib/i18n.js';
import { setTitle } from '../lib/router.js';
import { button, field, form } from '../lib/ui.js';

/** @type {import('../lib/router.js').Page['mount']} */
export async function mount(root, { query, signal }) {
  setTitle(t('sign_in.title'));
  const next = query.get('next');
  const provider = await providerName();
  const code = h('input', {
    required: true,
    dir: 'ltr',
    autocomplete: 'off',
    autocapitalize: 'characters',
    spellcheck: 'false',
  });
  async function byCode() {
    // The saved file has the site's address on the line before the code, and may be pasted whole.
    const typed = code.value.replace(/https?:\S*\/sign-in/, '').trim();
    await arriveAs(await post('/v1/sign-in/recovery', { code: typed }, { attempts: 3 }), next);
  }
  const byPasskey = async () => arriveAs(await signInByPasskey(), next);
  const byProvider = () => goToProvider('/v1/sign-in/provider', next);
  const ways = h(
    'div',
    { class: 'panel stack' },
    hasPasskeys() && button(t('sign_in.passkey'), byPasskey, 'primary'),
    provider && button(t('sign_in.provider', { provider: isolate(provider) }), byProvider),
    form(byCode, field(t('method.recovery'), code), h('button', { class: 'button' }, t('sign_in.code'))),
    h('a', { href: '/transfer' }, t('account.arrive')),
    otherPlayerList(signal),
  );
  fill(
    root,
    h('div', { class: 'page narrow' }, h('h1', null, t('sign_in.title')), h('p', null, t('sign_in.text')), ways),
  );
}
