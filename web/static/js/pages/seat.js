import { post } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { requirePlayer } from '../lib/identity.js';
import { navigate, setTitle } from '../lib/router.js';
import { form } from '../lib/ui.js';

/**
 * Only the button uses the link up, so a link preview can't.
 * @param {HTMLElement} root
 */
export function mount(root) {
  async function claim() {
    if (!(await requirePlayer())) return;
    const { game } = await post('/v1/seat-links/claim', { code: location.hash.slice(1) });
    await navigate(`/g/${game}`, { replace: true });
  }
  const steps = form(
    claim,
    h('p', null, t('reclaim.text')),
    h('button', { class: 'button primary large' }, t('reclaim.go')),
  );
  setTitle(t('reclaim.title'));
  fill(
    root,
    h('div', { class: 'page narrow' }, h('h1', null, t('reclaim.title')), h('div', { class: 'panel' }, steps)),
  );
}
