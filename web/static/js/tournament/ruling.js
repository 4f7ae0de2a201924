import { get } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { isolate, list, t } from '../lib/i18n.js';
import { nameOf } from '../table/names.js';

/**
 * A note for the page of a tournament's game, if an organiser has ruled on it.
 * @param {Wire.Origin} origin
 * @param {AbortSignal} signal
 */
export async function rulingNote({ tournament, round, table }, signal) {
  const page = await get(`/v1/tournaments/${tournament}/tables?round=${round}&table=${table}`, { signal });
  /** @type {Wire.TournamentTable} */
  const { status, seats } = page.tables[0];
  if (status !== 'void' && status !== 'corrected') return null;
  const winners = seats.filter(({ won }) => won).map((seat) => isolate(nameOf(seat)));
  const names = list(winners) || t('tour.ruling.nobody');
  return h('p', { class: 'notice warn', role: 'status' }, t(`tour.ruling.${status}`, { names }));
}
