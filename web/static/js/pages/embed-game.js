import { Feed } from '../game/feed.js';
import { fill, h, redraw } from '../lib/dom.js';
import { isolate, list, t } from '../lib/i18n.js';
import { nameOf } from '../table/names.js';
import { tableName } from '../tournament/parts.js';
import { followDocument } from '../watch/cdn.js';
import { refuse } from '../watch/channel.js';
import { brandLink } from '../watch/embed.js';
import { delayBadge, slate } from '../watch/parts.js';
import { createStage } from '../watch/stage.js';

export const bare = true;

/** @type {import('../lib/router.js').Page['mount']} */
export function mount(root, { params, signal }) {
  const title = h('div', { class: 'watch-title' }, h('h1', null, t('common.loading')));
  const waiting = h('div', { class: 'watch-waiting' });
  const trouble = h('p', { class: 'watch-trouble notice warn', role: 'status' });
  const stage = createStage(({ view }) => view && draw(view), signal, 0);

  /** @param {Wire.View} view */
  function draw({ phase, round, origin, seats }) {
    const name = origin?.tournament ? tableName(origin) : t('game.title');
    const gathered = seats.map((seat) => isolate(nameOf(seat)));
    const state = phase === 'lobby' ? t('phase.lobby') : t('result.abandoned');
    redraw(title, phase === 'over', () => [h('h1', null, name), phase !== 'over' && delayBadge(0)]);
    redraw(waiting, !round && [state, gathered], () => !round && slate(state, h('p', null, list(gathered))));
    stage.element.hidden = !round;
  }

  /** @param {boolean} lost */
  const onTrouble = (lost) => redraw(trouble, lost, () => lost && t('game.reconnecting'));

  /** @param {{view: Wire.View}} document */
  function onDocument({ view }) {
    onTrouble(false);
    stage.hear('view', view);
  }

  /** @type {import('../game/feed.js').ViewListeners} */
  const listeners = {
    onView: (view) => stage.hear('view', view),
    onRefused: (error) => refuse(root, error),
    onLink: (link) => onTrouble(link === 'offline'),
  };
  const path = `/v1/games/${params.id}/public`;
  followDocument(path, onDocument, (connected) => new Feed(params.id, listeners, connected), signal);
  const top = h('div', { class: 'watch-top' }, title, brandLink(`/g/${params.id}`));
  fill(
    root,
    h(
      'div',
      { class: 'watch embedded alone' },
      top,
      h('div', { class: 'watch-screen' }, trouble, waiting, stage.element),
    ),
  );
}
