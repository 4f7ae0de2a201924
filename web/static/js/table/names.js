import { h } from '../lib/dom.js';
import { has, isolate, list, num, t } from '../lib/i18n.js';

/** @typedef {{name: string, player?: string, entrant?: number, namesake?: boolean, ordinal?: number}} Named */

/** @param {number} number */
export const entrantNumber = (number) => t('tour.number', { number: num(number, { useGrouping: false }) });

/**
 * A player's name, with the marks of a namesake and of a program. The server numbers its bots in English, so
 * theirs are translated.
 * @param {Named | undefined} named
 */
export function nameOf(named) {
  const { name = '', player = '', entrant, namesake, ordinal } = named ?? {};
  const number = player.startsWith('bot-') && /^Bot (\d+)$/.exec(name)?.[1];
  if (number) return t('bot.name', { number: Number(number) });
  let shown = name || (entrant ? entrantNumber(entrant) : t('common.unnamed'));
  if (name && entrant && namesake) shown = `${isolate(name)} ${entrantNumber(entrant)}`;
  if (name && ordinal) shown = `${entrantNumber(ordinal)} ${isolate(name)}`;
  return player.startsWith('program-') ? t('name.program', { name: isolate(shown) }) : shown;
}

/** @param {Named | undefined} player */
export const nameTag = (player) => h('bdi', { class: 'who' }, nameOf(player));

/**
 * Some seats' names as one phrase.
 * @param {Wire.Seat[]} seats
 * @param {number[]} numbers
 */
export const nameList = (seats, numbers) => list(numbers.map((seat) => isolate(nameOf(seats[seat]))));

/** The seats that a ballot names. @param {Wire.Move} move */
export const namedBy = ({ expel, leave = [] }) => (expel == null ? leave : [expel]);

/**
 * A move in words.
 * @param {Wire.Move} move
 * @param {Wire.Seat[]} seats
 */
export function moveText(move, seats) {
  if (move.actions?.length)
    return list([...move.actions.map((id) => t(`action.${id}`)), ...(move.swap ? [t('move.swap')] : [])]);
  if (move.leave?.length) return t('move.leave', { names: nameList(seats, move.leave) });
  return move.expel == null ? t('move.no') : t('move.expel', { name: nameList(seats, [move.expel]) });
}

/**
 * A line of chat in words. A quick phrase is in the reader's language.
 * @param {Wire.Message} message
 * @param {Wire.Seat[]} seats
 */
export function messageText({ text, phrase, about }, seats) {
  if (!phrase || !has(`phrase.${phrase}`)) return text ?? '…';
  const subject = seats.find((seat) => seat.player === about);
  return subject && has(`phrase_about.${phrase}`)
    ? t(`phrase_about.${phrase}`, { name: isolate(nameOf(subject)) })
    : t(`phrase.${phrase}`);
}
