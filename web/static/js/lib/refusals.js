// Words the server's refusals, from their code, reason and values.
import { ApiError } from './api.js';
import { dateTime, has, isolate, language, t } from './i18n.js';

/** The server's own words are English, and add to these codes where it gives no reason. */
const DETAILED = ['malformed', 'bad_option', 'bad_roster', 'conflict', 'forbidden', 'too_large'];

/**
 * An error in the reader's language.
 * @param {unknown} error
 */
export function explain(error) {
  if (!(error instanceof ApiError)) {
    console.error(error);
    return t('error.unknown');
  }
  const { condition, reason, values } = error.problem;
  if (!reason && has(`error.condition.${condition}`)) return t(`error.condition.${condition}`);
  // In English, the server's words for a roster also quote the cell.
  const quotesCell = language() === 'en' && error.code === 'bad_roster';
  if (has(`error.reason.${reason}`) && !quotesCell) return reasonText(reason, values ?? {});
  const known = has(`error.${error.code}`);
  const text = known ? t(`error.${error.code}`) : t('error.unknown');
  const detailed = language() === 'en' && error.detail && (!known || DETAILED.includes(error.code));
  return detailed ? `${text} ${isolate(error.detail)}` : text;
}

/** @type {(reason: string, values: Record<string, any>) => string} */
function reasonText(reason, values) {
  const { field, until, note, stage, row } = values;
  const cause = t(`error.reason.${reason}`, { ...values, field: fieldName(field), until: until && dateTime(until) });
  const parts = [stage && t('error.in_stage', { stage }), row && t('error.in_row', { row }), cause];
  return [...parts, note && t('error.note', { note: isolate(note) })].filter(Boolean).join(' ');
}

/** What the pages call a field of the API. */
function fieldName(field = '') {
  const [group, member] = field.split('.');
  const label = { timers: `phase.${member}`, deck: `card.${member}` }[group] ?? `option.${field}`;
  return t([`error.field.${field}`, label, `tour.edit.${field}`].find(has) ?? 'error.field.other');
}
