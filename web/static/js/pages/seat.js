import { joinForm } from '../game/join.js';
import { post } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { navigate, setTitle } from '../lib/router.js';

/**
 * Only the button uses the link up, so a link preview can't.
 * @param {HTMLElement} root
 */
export function mount(root) {
  async function claim() {
    const { game } = await post('/v1/seat-links/claim', { code: location.hash.slice(1) });
    await navigate(`/g/${game}`, { replace: true });
  }
  const steps = h('div', { class: 'panel stack' }, h('p', null, t('reclaim.text')), joinForm(t('reclaim.go'), claim));
  setTitle(t('reclaim.title'));
  fill(root, h('div', { class: 'page narrow' }, h('h1', null, t('reclaim.title')), steps));
}
