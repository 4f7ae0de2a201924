// Tournaments in a list.
import { get } from '../lib/api.js';
import { onChange } from '../lib/changes.js';
import { h, redraw } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { hasEnded } from './live.js';
import { badge, eventName, officialBadge, zonedTime } from './parts.js';

const NEXT_EVENTS = 3;

/** @param {Wire.TournamentSummary[]} events */
export const eventCards = (events) => h('ul', { class: 'plain tour-cards' }, events.map(card));

/** A season lists a private event with no ID. @param {Wire.TournamentSummary} event */
function card(event) {
  const name = h('bdi', null, eventName(event));
  const bots = event.entrants - event.people;
  return h(
    'li',
    { class: 'tour-card stack tight' },
    h('h3', null, event.id ? h('a', { href: `/t/${event.id}` }, name) : name),
    h(
      'p',
      { class: 'row small' },
      badge('status', event.status),
      event.invited && h('span', { class: 'badge warn' }, t('tour.enter.invited')),
      event.official && officialBadge(),
      h('span', null, t('tour.people', { count: event.people })),
      bots > 0 && h('span', { class: 'muted' }, t('games.bots', { count: bots })),
    ),
    !hasEnded(event) && h('p', { class: 'muted small' }, t(`tour.entry.${event.entry}`)),
    event.starts_at && h('p', { class: 'small' }, zonedTime(event.starts_at)),
  );
}

/** The next public events, for the home page. It shows nothing if there are none. @param {AbortSignal} signal */
export function nextEvents(signal) {
  const section = h('section', { class: 'panel stack tight', hidden: true });
  async function read() {
    const { tournaments } = await get(`/v1/tournaments?upcoming=true&limit=${NEXT_EVENTS}`, { signal });
    section.hidden = tournaments.length === 0;
    redraw(section, tournaments, () => [h('h2', null, t('tour.list.next')), eventCards(tournaments)]);
  }
  // The page is whole without them.
  read().catch(() => {});
  onChange(['events'], read, signal);
  return section;
}
