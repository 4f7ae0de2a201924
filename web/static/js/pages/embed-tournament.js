import { fill, h } from '../lib/dom.js';
import { createChannel } from '../watch/channel.js';
import { brandLink } from '../watch/embed.js';
import { withSecret } from '../watch/source.js';

export const bare = true;

/** @type {import('../lib/router.js').Page['mount']} */
export function mount(root, context) {
  const { heading, screen, standings, talk } = createChannel(root, context);
  const top = h('div', { class: 'watch-top' }, heading, brandLink(withSecret(`/t/${context.params.id}/channel`)));
  fill(root, h('div', { class: 'watch embedded' }, top, screen, h('div', { class: 'watch-side' }, standings, talk)));
}
