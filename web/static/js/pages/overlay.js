// The channel for a broadcast: 16:9, transparent, and with its middle left free for a camera.
import { logo } from '../lib/art.js';
import { fill, h } from '../lib/dom.js';
import { createChannel } from '../watch/channel.js';
import { keepFitted } from '../watch/fit.js';

export const bare = true;

const NAMES = '.seat .who, .seat .secret, h1 bdi, .watch-leaders th > span:first-child, .series-name';

/** @type {import('../lib/router.js').Page['mount']} */
export function mount(root, context) {
  document.documentElement.classList.add('overlaid');
  context.signal.addEventListener('abort', () => document.documentElement.classList.remove('overlaid'));
  const { heading, screen, standings, news, votes, talk } = createChannel(root, context);
  const hide = context.query.get('hide')?.replaceAll(',', ' ');
  const title = h('div', { class: 'overlay-title' }, logo(), heading);
  const aside = h('div', { class: 'overlay-aside' }, news, votes, talk);
  keepFitted(root, NAMES, context.signal);
  fill(root, h('div', { class: 'overlay', 'data-hide': hide }, title, screen, aside, standings));
}
