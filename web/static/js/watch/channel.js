// A tournament's channel, in parts that each page lays out in its own way.
import { ApiError } from '../lib/api.js';
import { fill, h, redraw } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { setTitle } from '../lib/router.js';
import { explain } from '../lib/ui.js';
import { panel } from '../tournament/parts.js';
import { championBanner, channelSlate, delayBadge, leaders, whereabouts } from './parts.js';
import { phaseLog } from './secrets.js';
import { followChannel, linkSecret } from './source.js';
import { createStage } from './stage.js';

/**
 * Replaces a page that can't go on. It has no link, as an embedded page must stay where it is.
 * @type {(root: HTMLElement, error: unknown) => void}
 */
export function refuse(root, error) {
  const text = error instanceof ApiError && error.code === 'forbidden' ? t('watch.revoked') : explain(error);
  fill(
    root,
    h('div', { class: 'watch-refused panel stack center' }, h('h1', null, t('error.title')), h('p', null, text)),
  );
}

/**
 * @param {HTMLElement} root Is replaced if the stream is refused.
 * @param {import('../lib/router.js').Context} context
 * @param {(channel: Wire.Channel) => void} [onChannel] Hears each change, once the table has got that far.
 */
export function createChannel(root, { params, signal }, onChannel) {
  const title = h('div', { class: 'watch-title' }, h('h1', null, t('common.loading')));
  const facts = h('p', { class: 'watch-facts' });
  const trouble = h('p', { class: 'watch-trouble notice warn', role: 'status' });
  const [news, waiting, ranks, log] = ['news', 'waiting', 'ranks', 'phases'].map((name) =>
    h('div', { class: `watch-${name}` }),
  );
  const stage = createStage(draw, signal);
  /** @type {Wire.Channel | undefined} */
  let told;

  /** @param {import('./stage.js').Shown} shown */
  function draw(shown) {
    const { channel, view, phases } = shown;
    if (!channel) return;
    const { name, delay, champion, announcement } = channel;
    const people = view?.seats.map((seat) => [seat.player, seat.name]);
    setTitle(name);
    const badged = delay > 0 || channel.status === 'running';
    redraw(title, [name, delay, badged], () => [
      h('h1', null, h('bdi', null, name || t('game.tournament'))),
      badged && delayBadge(delay),
    ]);
    redraw(facts, [view?.game, channel], () => whereabouts(shown));
    redraw(news, [champion, announcement], () => [
      champion && championBanner(champion),
      announcement && h('p', { class: 'watch-announcement notice' }, h('bdi', null, announcement)),
    ]);
    redraw(waiting, [!view, channel.status, channel.starts_at], () => !view && channelSlate(channel));
    redraw(ranks, [channel.standings, people], () => leaders(shown));
    redraw(log, [view?.game, phases.length, people], () => phaseLog(shown));
    if (told !== channel) onChannel?.((told = channel));
  }

  /** @param {boolean} lost */
  const onTrouble = (lost) => redraw(trouble, lost, () => lost && t('game.reconnecting'));
  followChannel(params.id, { hear: stage.hear, onTrouble }, signal).catch((error) => refuse(root, error));

  const standings = panel(t('tour.tab.standings'), ranks);
  standings.classList.add('watch-standings');
  return {
    heading: h('div', { class: 'watch-heading' }, title, facts),
    screen: h('div', { class: 'watch-screen' }, trouble, news, waiting, stage.element),
    standings,
    secrets: Boolean(linkSecret()) && panel(t('watch.secrets'), log),
  };
}
