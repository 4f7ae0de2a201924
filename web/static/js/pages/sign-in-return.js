import { arriveAs } from '../account/devices.js';
import { settleOffer } from '../account/keep.js';
import { returnFromProvider } from '../account/provider.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { navigate } from '../lib/router.js';
import { me } from '../lib/session.js';
import { showError, toast } from '../lib/ui.js';

/** @type {import('../lib/router.js').Page['mount']} */
export async function mount(root, { query }) {
  fill(root, h('p', { class: 'page center muted' }, t('common.loading')));
  // The provider's code stays out of the browser's history.
  history.replaceState(null, '', me() ? '/account' : '/sign-in');
  const stay = () => navigate(location.pathname, { replace: true });
  try {
    const { player, next } = await returnFromProvider(query);
    if (player) return void ((await arriveAs(player, next)) || (await stay()));
    settleOffer();
    await navigate(next ?? '/account', { replace: true });
    toast(t('keep.added'), 'good');
  } catch (error) {
    await stay();
    showError(error);
  }
}
