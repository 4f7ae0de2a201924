// Choosing the tournaments whose best are invited to a final.
import { get } from '../lib/api.js';
import { icon } from '../lib/art.js';
import { fill, h } from '../lib/dom.js';
import { dateTime, isolate, t } from '../lib/i18n.js';
import { me } from '../lib/session.js';
import { button } from '../lib/ui.js';
import { choiceInput, numberInput } from './inputs.js';
import { eventName } from './parts.js';

const MOST_QUALIFIERS = 32;
const MOST_PLACES = 1000;
const USUAL_PLACES = 2;

/**
 * The tournaments that the reader runs, the coming ones first and then the latest.
 * @returns {Promise<Wire.TournamentSummary[]>}
 */
export async function myEvents() {
  /** @type {Wire.TournamentSummary[]} */
  const all = me() ? (await get('/v1/tournaments?mine=true&limit=500')).tournaments : [];
  return all.filter(({ organiser, status }) => organiser && status !== 'cancelled');
}

/**
 * @param {Wire.TournamentSummary[]} events Those to choose from.
 * @param {Wire.Qualifier[]} [chosen]
 * @param {() => void} [onFirst] Called when the first qualifier is added.
 * @returns {import('./inputs.js').Input<Wire.Qualifier[]>}
 */
export function qualifiersInput(events, chosen = [], onFirst) {
  /** The events of a series share a name. @type {Array<[string, string]>} */
  const choices = events.map((event) => [
    event.id,
    `${isolate(eventName(event))} · ${dateTime(event.starts_at ?? event.created)}`,
  ]);

  /** @param {Wire.Qualifier} qualifier */
  function rowOf({ tournament, top }) {
    /** @type {Array<[string, string]>} */
    const unlisted = events.some(({ id }) => id === tournament) ? [] : [[tournament, tournament]];
    const event = choiceInput(t('champ.qualifier'), [...unlisted, ...choices], tournament);
    const places = numberInput(t('champ.top'), [1, MOST_PLACES], top);
    const remove = button(t('tour.remove'), () => show(rows.filter((other) => other !== row)), 'small');
    const row = {
      node: h('li', { class: 'tour-stage stack tight' }, event.node, places.node, h('div', null, remove)),
      read: () => ({ tournament: event.read(), top: places.read() ?? 0 }),
    };
    return row;
  }

  /** @type {Array<import('./inputs.js').Input<Wire.Qualifier>>} */
  let rows = [];
  const read = () => rows.map((row) => row.read());
  const list = h('ol', { class: 'plain tour-cards' });
  const addButton = button([icon('plus'), t('champ.add')], add, 'small');

  /** @param {typeof rows} next */
  function show(next) {
    rows = next;
    fill(
      list,
      rows.map((row) => row.node),
    );
    addButton.disabled = rows.length >= Math.min(MOST_QUALIFIERS, events.length);
  }

  function add() {
    const free = events.find(({ id }) => !read().some(({ tournament }) => tournament === id));
    if (!free) return;
    if (!rows.length) onFirst?.();
    show([...rows, rowOf({ tournament: free.id, top: read().at(-1)?.top || USUAL_PLACES })]);
  }

  show(chosen.map(rowOf));
  const hint = h('p', { class: 'muted small' }, t(events.length ? 'champ.edit_hint' : 'champ.edit_none'));
  return { node: h('div', { class: 'stack tight' }, hint, list, h('div', null, addButton)), read };
}
