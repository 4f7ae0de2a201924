// A replay's turning points: the moments whose moves decided something.
import { piece } from '../lib/art.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { framesBetween } from '../table/frames.js';
import { nameList } from '../table/names.js';

/** @typedef {{index: number, art: string, text: string}} Turn `index` is its moment's. */

/** The outcomes that count as one. @type {Array<{key: string, art: string, is: (outcome: Wire.Happening) => boolean}>} */
const KINDS = [
  { key: 'sabotage', art: 'sabotage', is: ({ action, amount }) => action === 'sabotage' && Boolean(amount) },
  { key: 'expelled', art: 'expel', is: ({ kind, ability }) => kind === 'vote' && ability !== 'diplomat' },
  { key: 'spared', art: 'peace', is: ({ kind, ability }) => kind === 'vote' && ability === 'diplomat' },
  { key: 'death', art: 'skull', is: ({ kind }) => kind === 'death' },
  { key: 'left', art: 'expel', is: ({ kind }) => kind === 'boarding' },
  { key: 'sailed', art: 'star', is: ({ kind }) => kind === 'end' },
];

/**
 * It reads only public outcomes, so every point of view has the same.
 * @param {Wire.Moment[]} moments
 * @returns {Turn[]}
 */
export function turningPoints(moments) {
  return moments.slice(0, -1).flatMap(({ view }, index) => {
    const next = moments[index + 1].view;
    const outcomes = framesBetween(view, next).flatMap(({ beat }) => beat?.happenings ?? []);
    const turns = KINDS.flatMap(({ key, art, is }) => {
      const who = [...new Set(outcomes.filter(is).flatMap(({ seat, seats }) => seats ?? seat ?? []))];
      return who.length ? { index, art, text: t(`replay.turn.${key}`, { names: nameList(view.seats, who) }) } : [];
    });
    const built = view.wood < view.rules.boat_wood && next.wood >= view.rules.boat_wood;
    return built ? [{ index, art: 'boat', text: t('replay.turn.built') }, ...turns] : turns;
  });
}

/** @type {(turns: Turn[], moments: Wire.Moment[], current: number, go: (index: number) => void) => HTMLElement} */
export function turnList(turns, moments, current, go) {
  if (!turns.length) return h('p', { class: 'muted small' }, t('replay.no_turns'));
  const rows = turns.map(({ index, art, text }, number) =>
    h(
      'li',
      null,
      h(
        'button',
        { type: 'button', 'aria-current': index === current, 'data-key': `turn-${number}`, onclick: () => go(index) },
        piece(art),
        h('span', null, h('small', null, t('story.round', { round: moments[index].view.round })), ' ', text),
      ),
    ),
  );
  return h('ol', { class: 'replay-turns plain' }, rows);
}
