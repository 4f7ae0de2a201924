// Making a season, and choosing one for an event.
import { create, get, request } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { requirePlayer } from '../lib/identity.js';
import { me } from '../lib/session.js';
import { button, field, form, openDialog } from '../lib/ui.js';
import { numberInput, textInput } from './inputs.js';

const MOST_EVENTS = 520;

/** @returns {Promise<Wire.SeasonSummary[]>} */
export const mySeasons = async () => (me() ? (await get('/v1/seasons')).seasons : []);

/** @param {{best: number}} season */
export const countsInWords = ({ best }) => (best ? t('season.best_count', { count: best }) : t('season.all_count'));

/**
 * Asks for a new season, or for changes to one.
 * @param {(saved: Wire.SeasonSummary) => unknown} onSaved
 * @param {Wire.SeasonSummary} [season]
 */
export async function editSeason(onSaved, season) {
  if (!(await requirePlayer())) return;
  const name = textInput(t('season.name'), { required: true, maxlength: 120, value: season?.name });
  const best = numberInput(t('season.best'), [1, MOST_EVENTS], season?.best || undefined, t('season.all'));
  best.node.querySelector('input')?.removeAttribute('required');
  async function save() {
    const body = { name: name.read(), best: best.read() ?? 0 };
    const saved = await (season ? request('PATCH', `/v1/seasons/${season.id}`, { body }) : create('/v1/seasons', body));
    dialog.close();
    await onSaved(saved);
  }
  const dialog = openDialog(
    t(season ? 'season.edit' : 'season.new'),
    h('p', null, t('season.what')),
    form(
      save,
      name.node,
      best.node,
      h('button', { class: 'button primary' }, t(season ? 'season.save' : 'season.create')),
    ),
  );
  name.node.querySelector('input')?.focus();
}

/**
 * A choice among the reader's seasons, which can also make a new one.
 * @param {Wire.SeasonSummary[]} seasons
 * @param {string} [value]
 * @returns {import('./inputs.js').Input<string>}
 */
export function seasonInput(seasons, value) {
  /** @type {(season: {id: string, name: string}, selected: boolean) => HTMLElement} */
  const option = ({ id, name }, selected) => h('option', { value: id, selected }, name);
  const select = h(
    'select',
    null,
    [{ id: '', name: t('tour.edit.none') }, ...seasons.filter((season) => !season.taken_down)].map((season) =>
      option(season, season.id === value),
    ),
  );
  const add = () => editSeason((season) => select.append(option(season, true)));
  const node = h('div', { class: 'season-choice' }, field(t('season.title'), select), button(t('season.new'), add));
  return { node, read: () => select.value };
}
