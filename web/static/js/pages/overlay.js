// The channel for a broadcast: 16:9, transparent, and with its middle left free for a camera.
import { logo } from '../lib/art.js';
import { fill, h } from '../lib/dom.js';
import { createChannel } from '../watch/channel.js';

export const bare = true;

/** @type {import('../lib/router.js').Page['mount']} */
export function mount(root, context) {
  document.documentElement.classList.add('overlaid');
  context.signal.addEventListener('abort', () => document.documentElement.classList.remove('overlaid'));
  const { heading, screen, standings } = createChannel(root, context);
  const hide = context.query.get('hide')?.replaceAll(',', ' ');
  const title = h('div', { class: 'overlay-title' }, logo(), heading);
  fill(root, h('div', { class: 'overlay', 'data-hide': hide }, title, screen, standings));
}
