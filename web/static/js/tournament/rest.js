import { t } from '../lib/i18n.js';
import { button } from '../lib/ui.js';

/**
 * The command by which the reader would begin or end a rest, if an arena is being played and they are in it.
 * @param {Wire.Tournament} now
 */
export function restCommand({ arena_ends_at, ruleset, taken_down, you }) {
  const status = you?.standing?.status;
  if (!arena_ends_at || ruleset < 3 || taken_down) return undefined;
  if (status === 'resting') return 'join';
  return status === 'active' || status === 'no_show' ? 'rest' : undefined;
}

/** @type {(now: Wire.Tournament, send: (command: {type: string}) => Promise<unknown>) => HTMLElement | undefined} */
export function restButton(now, send) {
  const type = restCommand(now);
  const label = type === 'join' ? 'rest.end' : now.you?.game ? 'rest.after_game' : 'rest.begin';
  return type && button(t(label), () => send({ type }), 'small', { 'data-key': 'rest' });
}
