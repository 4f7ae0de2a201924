// The parrot, who talks a newcomer through their first game, one tip at a time and never in the way of a move.
import { piece } from '../lib/art.js';
import { h, redraw } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { recall, remember } from '../lib/storage.js';
import { button, iconButton } from '../lib/ui.js';
import { cardText } from '../table/ruleset.js';
import { mySeat } from './sitting.js';

/** @typedef {{id: string, points: string, when: (view: Wire.View) => unknown}} Tip */

/** @param {Wire.View} view */
const choosing = (view) => view.phase === 'choose';

/** In the order that they are given. `points` names the part of the table to light up. @type {Tip[]} */
const TIPS = [
  { id: 'goal', points: 'boat', when: choosing },
  { id: 'supplies', points: 'seat', when: choosing },
  { id: 'cards', points: 'cards', when: choosing },
  { id: 'character', points: 'seat', when: choosing },
  { id: 'vote', points: 'dock', when: (view) => view.phase === 'vote' },
  { id: 'storm', points: 'cards', when: (view) => choosing(view) && view.island.includes('storm') },
  { id: 'standing', points: 'boat', when: (view) => choosing(view) && view.round > 1 },
  { id: 'talk', points: 'chat', when: (view) => view.phase === 'vote' && view.round > 1 },
  { id: 'board', points: 'dock', when: (view) => view.phase === 'board' },
];

/** @returns {string[]} */
const given = () => recall('tips') ?? [];

export const restartTips = () => remember('tips', null);

/** @param {HTMLElement} screen Gets `data-points`, for the style sheet. */
export function createCoach(screen) {
  const element = h('div', { class: 'coach-slot', 'aria-live': 'polite' });
  /** @type {{tip: Tip, step: number} | undefined} */
  let open;

  /** @type {(view: Wire.View, quiet: boolean) => void} */
  function show(view, quiet) {
    if (open && open.step !== view.step) remember('tips', [...new Set([...given(), open.tip.id])]);
    const tip =
      view.you?.legal && !quiet ? TIPS.find(({ id, when }) => !given().includes(id) && when(view)) : undefined;
    open = tip && { tip, step: view.step };
    screen.dataset.points = tip?.points ?? '';
    /** @param {Tip[]} tips */
    const dismiss = (tips) => {
      remember('tips', [...given(), ...tips.map(({ id }) => id)]);
      show(view, quiet);
    };
    redraw(
      element,
      [tip?.id, view.step],
      () =>
        tip &&
        h(
          'div',
          { class: 'coach' },
          piece('parrot'),
          h('p', { class: 'grow' }, t(`coach.${tip.id}`, wordsFor(view))),
          h(
            'div',
            null,
            iconButton('close', t('coach.stop'), () => dismiss(TIPS)),
            button(t('coach.next'), () => dismiss([tip]), 'small primary', { 'data-key': 'next' }),
          ),
        ),
    );
  }
  return { element, show };
}

/** @param {Wire.View} view */
function wordsFor(view) {
  const character = mySeat(view)?.character;
  return {
    wood: view.rules.boat_wood,
    seats: view.rules.boat_seats,
    character: t(`character.${character}`),
    ability: cardText(view.rules_version, character),
  };
}
