import { h } from '../lib/dom.js';
import { has, isolate, list, t } from '../lib/i18n.js';

/** @typedef {{name: string, player?: string}} Named */

/**
 * A player's name. The server numbers its bots in English, so theirs are translated.
 * @param {Named | undefined} player
 */
export function nameOf(player) {
  const number = player?.player?.startsWith('bot-') && /^Bot (\d+)$/.exec(player.name)?.[1];
  return number ? t('bot.name', { number: Number(number) }) : player?.name || t('common.erased');
}

/** @param {Named | undefined} player */
export const nameTag = (player) => h('bdi', { class: 'who' }, nameOf(player));

/**
 * Some seats' names as one phrase.
 * @param {Wire.Seat[]} seats
 * @param {number[]} numbers
 */
export const nameList = (seats, numbers) => list(numbers.map((seat) => isolate(nameOf(seats[seat]))));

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
