// Tournaments in a list.
import { get } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { hasEnded } from './live.js';
import { badge, zonedTime } from './parts.js';

const NEXT_EVENTS = 3;

/** @param {Wire.TournamentSummary[]} events */
export const eventCards = (events) => h('ul', { class: 'plain tour-cards' }, events.map(card));

/** A season lists a private event with no ID. @param {Wire.TournamentSummary} event */
function card(event) {
  const name = h('bdi', null, event.name);
  return h(
    'li',
    { class: 'tour-card stack tight' },
    h('h3', null, event.id ? h('a', { href: `/t/${event.id}` }, name) : name),
    h('p', { class: 'row small' }, badge('status', event.status), t('tour.entrants', { count: event.entrants })),
    !hasEnded(event) && h('p', { class: 'muted small' }, t(`tour.entry.${event.entry}`)),
    event.starts_at && h('p', { class: 'small' }, zonedTime(event.starts_at)),
  );
}

/** The next public events, for the home page. It shows nothing if there are none. @param {AbortSignal} signal */
export function nextEvents(signal) {
  const section = h('section', { class: 'panel stack tight', hidden: true });
  /** @param {{tournaments: Wire.TournamentSummary[]}} list */
  function show({ tournaments }) {
    section.hidden = tournaments.length === 0;
    fill(section, h('h2', null, t('tour.list.next')), eventCards(tournaments.slice(0, NEXT_EVENTS)));
  }
  // A page comes short by the events that moderators have unlisted.
  get(`/v1/tournaments?upcoming=true&limit=${2 * NEXT_EVENTS}`, { signal }).then(show, () => {});
  return section;
}
