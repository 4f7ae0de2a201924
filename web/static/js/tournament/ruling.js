import { get } from '../lib/api.js';
import { onChange } from '../lib/changes.js';
import { h, redraw } from '../lib/dom.js';
import { isolate, list, t } from '../lib/i18n.js';
import { nameOf } from '../table/names.js';

/**
 * A note for the page of a tournament's game, which is empty unless an organiser has ruled on it.
 * @param {Wire.Origin} origin
 * @param {AbortSignal} signal
 */
export function createRuling({ tournament, round, table }, signal) {
  const element = h('div', { class: 'tour-part' });
  async function read() {
    const page = await get(`/v1/tournaments/${tournament}/tables?round=${round}&table=${table}`, { signal });
    const text = rulingText(page.tables[0]);
    redraw(element, text, () => text && h('p', { class: 'notice warn', role: 'status' }, text));
  }
  // The page is whole without the note.
  const refresh = () => read().catch(() => {});
  refresh();
  return { element, refresh };
}

/**
 * The same note, for a reader who does not hear from the tournament itself.
 * @type {(origin: Wire.Origin, signal: AbortSignal) => HTMLElement}
 */
export function followRuling(origin, signal) {
  const { element, refresh } = createRuling(origin, signal);
  onChange(['events'], refresh, signal);
  return element;
}

/** @param {Wire.TournamentTable} table */
function rulingText({ status, seats }) {
  if (status !== 'void' && status !== 'corrected') return '';
  const winners = seats.filter(({ won }) => won).map((seat) => isolate(nameOf(seat)));
  return t(`tour.ruling.${status}`, { names: list(winners) || t('tour.ruling.nobody') });
}
