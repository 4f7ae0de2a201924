// What holds for a player, a tournament or a season, and the actions that fit it.
import { h } from '../lib/dom.js';
import { dateTime, t } from '../lib/i18n.js';

/** @typedef {{player?: string, tournament?: string, season?: string}} Subject */

/** Each action that lasts: the field that it sets, and its undoing. */
const SANCTIONS = /** @type {const} */ ([
  { type: 'ban', field: 'banned', undo: 'unban' },
  { type: 'hide_name', field: 'name_hidden', undo: 'show_name' },
  { type: 'unrate', field: 'unrated', undo: 'rerate' },
  { type: 'unlist', field: 'unlisted', undo: 'relist' },
  { type: 'take_down', field: 'taken_down', undo: 'put_back' },
  { type: 'feature', field: 'official', undo: 'unfeature' },
]);

/** @param {Wire.SubjectState} state */
const inForce = (state) => SANCTIONS.filter(({ field }) => state[field]);

/** @type {(subject: Subject, state: Wire.SubjectState) => string[]} */
function available(subject, state) {
  if (state.erased) return ['unrate'];
  if (subject.player) return [...(state.moderator ? [] : ['ban']), 'hide_name', 'unrate'];
  if (subject.season || state.taken_down) return ['take_down'];
  return [...(state.event?.public ? ['unlist'] : []), 'take_down', ...(state.event?.official ? [] : ['feature'])];
}

/** @type {(subject: Subject, state: Wire.SubjectState) => string[]} */
export function fittingActions(subject, state) {
  const offered = available(subject, state);
  return SANCTIONS.flatMap(({ type, field, undo }) => {
    // Of an erased player only the games are left.
    if (state[field]) return state.erased && type !== 'unrate' ? [] : [undo];
    return offered.includes(type) ? [type] : [];
  });
}

/**
 * The action that undoes a line of the log, while what the line did still holds.
 * @type {(line: Wire.LogLine, subject: Subject) => string | undefined}
 */
export function undoingOf({ type, number, now }, subject) {
  if (type === 'ban' && now.ban !== number) return undefined;
  const undo = SANCTIONS.find((sanction) => sanction.type === type)?.undo;
  return undo && fittingActions(subject, now).includes(undo) ? undo : undefined;
}

/** @param {Wire.SubjectState} state */
export function stateBadges(state) {
  const until = state.banned && state.banned_until && t('moderation.until', { time: dateTime(state.banned_until) });
  const texts = inForce(state).map(({ type }) => [t(`moderation.is.${type}`), type === 'ban' && until && ` ${until}`]);
  if (state.erased) texts.push([t('moderation.is.erased')]);
  return texts.map((text) => h('span', { class: 'badge warn' }, text));
}
