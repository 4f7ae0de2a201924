// A tournament's channel, in parts that each page lays out in its own way.
import { ApiError } from '../lib/api.js';
import { fill, h, redraw } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { setTitle } from '../lib/router.js';
import { explain } from '../lib/ui.js';
import { eventName, panel } from '../tournament/parts.js';
import { seriesScore, seriesTitle } from '../tournament/series.js';
import { championScreen } from './champion.js';
import { keepFitted } from './fit.js';
import { channelSlate, delayBadge, leaders, whereabouts } from './parts.js';
import { phaseLog } from './secrets.js';
import { followChannel, linkSecret } from './source.js';
import { createStage } from './stage.js';
import { talkLog } from './talk.js';
import { votePicture } from './votes.js';

/**
 * Replaces a page that can't go on. It has no link, as an embedded page must stay where it is.
 * @type {(root: HTMLElement, error: unknown) => void}
 */
export function refuse(root, error) {
  const text = error instanceof ApiError && error.code === 'forbidden' ? t('watch.revoked') : explain(error);
  // An overlay hides the words, so its title is where a caster finds the cause.
  setTitle(text);
  fill(
    root,
    h('div', { class: 'watch-refused panel stack center' }, h('h1', null, t('error.title')), h('p', null, text)),
  );
}

/**
 * @param {HTMLElement} root Is replaced if the stream is refused.
 * @param {import('../lib/router.js').Context} context
 * @param {(channel: Wire.Channel) => void} [onChannel] Hears each change, once the table has got that far.
 * @param {typeof followChannel} [follow]
 */
export function createChannel(root, { params, signal }, onChannel, follow = followChannel) {
  const title = h('div', { class: 'watch-title' }, h('h1', null, t('common.loading')));
  const facts = h('p', { class: 'watch-facts' });
  const trouble = h('p', { class: 'watch-trouble notice warn', role: 'status' });
  const [news, ending, waiting, ranks, log, lines, votes] = [
    'news',
    'ending',
    'waiting',
    'ranks',
    'phases',
    'lines',
    'votes',
  ].map((name) => h('div', { class: `watch-${name}` }));
  const ranksTitle = h('h2', null, t('tour.tab.standings'));
  const talk = panel(t('watch.talk'), lines);
  talk.classList.add('watch-talk');
  talk.hidden = true;
  keepFitted(ending, 'strong > span', signal);
  const stage = createStage(draw, signal);
  /** @type {Wire.Channel | undefined} */
  let told;

  /** @param {import('./stage.js').Shown} shown */
  function draw(shown) {
    const { channel, view, phases } = shown;
    if (!channel) return;
    const { delay, champion, announcement, series } = channel;
    const name = eventName(channel);
    const people = view?.seats.map((seat) => [seat.player, seat.name]);
    setTitle(name);
    const badged = delay > 0 || channel.status === 'running';
    redraw(title, [name, delay, badged], () => [
      h('h1', null, h('bdi', null, name || t('game.tournament'))),
      badged && delayBadge(delay),
    ]);
    redraw(facts, [view?.game, channel], () => whereabouts(shown));
    redraw(
      news,
      announcement ?? '',
      () => announcement && h('p', { class: 'watch-announcement notice' }, h('bdi', null, announcement)),
    );
    redraw(ending, champion ? [channel.standings, series] : null, () => champion && championScreen(champion, channel));
    redraw(waiting, [!view, channel.status, channel.starts_at], () => !view && !champion && channelSlate(channel));
    const ranked = series ? seriesTitle(series) : t('tour.tab.standings');
    redraw(ranksTitle, ranked, () => ranked);
    redraw(ranks, series ?? [channel.standings, people], () => (series ? seriesScore(series) : leaders(shown)));
    talk.hidden = !channel.chat_on_air || !view;
    redraw(lines, [shown.talk, people], () => talkLog(shown.talk, view?.seats ?? []));
    redraw(
      votes,
      [view?.game, phases.length, people],
      () => view && votePicture(phases.at(-1)?.moves ?? [], view.seats),
    );
    redraw(log, [view?.game, phases.length, people], () => phaseLog(shown));
    if (told === channel) return;
    told = channel;
    onChannel?.(channel);
  }

  /** @param {boolean} lost */
  const onTrouble = (lost) => redraw(trouble, lost, () => lost && t('game.reconnecting'));
  follow(params.id, { hear: stage.hear, onTrouble, onRefused: (error) => refuse(root, error) }, signal);

  return {
    heading: h('div', { class: 'watch-heading' }, title, facts),
    screen: h('div', { class: 'watch-screen' }, trouble, news, ending, waiting, stage.element),
    standings: h('section', { class: 'watch-standings panel stack' }, ranksTitle, ranks),
    news,
    talk,
    votes,
    secrets: Boolean(linkSecret()) && panel(t('watch.secrets'), votes, log),
  };
}
