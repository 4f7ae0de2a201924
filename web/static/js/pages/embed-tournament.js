import { fill, h } from '../lib/dom.js';
import { createChannel } from '../watch/channel.js';
import { brandLink } from '../watch/embed.js';

export const bare = true;

/** @type {import('../lib/router.js').Page['mount']} */
export function mount(root, context) {
  const { heading, screen, standings } = createChannel(root, context);
  const top = h('div', { class: 'watch-top' }, heading, brandLink(`/t/${context.params.id}/channel${location.hash}`));
  fill(root, h('div', { class: 'watch embedded' }, top, screen, h('div', { class: 'watch-side' }, standings)));
}
