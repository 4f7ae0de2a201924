// A table's chat, for those who only read it.
import { portrait } from '../lib/art.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { messageText, nameTag } from '../table/names.js';

/** @type {(messages: Wire.Message[], seats: Wire.Seat[]) => HTMLElement} */
export function talkLog(messages, seats) {
  if (!messages.length) return h('p', { class: 'watch-quiet muted small' }, t('watch.talk_none'));
  const lines = messages.map((message) => {
    const seat = seats.find(({ player }) => player === message.player);
    const words = h('bdi', null, messageText(message, seats));
    return h('li', null, portrait(seat?.character), h('p', null, nameTag(seat ?? message), ' ', words));
  });
  return h(
    'div',
    { class: 'watch-talk-log', tabindex: 0, role: 'group', 'aria-label': t('watch.talk'), 'data-key': 'talk' },
    h('ol', { class: 'plain' }, lines),
  );
}
