import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { button } from '../lib/ui.js';
import { linkButton } from '../tournament/parts.js';
import { openEmbed, pageButton } from '../watch/addresses.js';
import { createChannel } from '../watch/channel.js';
import { hideLinkSecret, linkSecret } from '../watch/source.js';

/** @type {import('../lib/router.js').Page['mount']} */
export function mount(root, context) {
  const home = `/t/${context.params.id}`;
  hideLinkSecret();
  const { heading, screen, standings, secrets, talk } = createChannel(root, context);
  // A delayed page leads to no live one.
  const ways = linkSecret()
    ? pageButton(`${home}/desk`, t('tour.console.desk'))
    : [linkButton(home, t('game.tournament'), 'small'), button(t('watch.embed'), () => openEmbed(home), 'small')];
  const top = h('div', { class: 'watch-top' }, heading, h('div', { class: 'row' }, ways));
  fill(root, h('div', { class: 'watch' }, top, screen, h('div', { class: 'watch-side' }, standings, talk, secrets)));
}
