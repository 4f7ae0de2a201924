// The bottom of the screen: what the player can do now. It follows the newest view, whatever the table is playing out.
import { icon } from '../lib/art.js';
import { fill, h, redraw } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { button } from '../lib/ui.js';
import { moveText, nameList } from '../table/names.js';
import { asideOf } from './aside.js';
import { boardControls, voteControls } from './ballots.js';
import { chooseControls } from './choose.js';
import { result } from './result.js';
import { isOut, myBar } from './sitting.js';

/**
 * One phase's controls. `mark` shows the move that stands.
 * @typedef {(view: Wire.View, legal: Wire.Legal, send: (move: Wire.Move) => void) =>
 *   {element: HTMLElement, prompt: string, mark: (move?: Wire.Move) => void}} Controls
 */

/** @type {Partial<Record<Wire.Phase, Controls>>} */
const CONTROLS = { choose: chooseControls, vote: voteControls, board: boardControls };

/**
 * @param {import('./sitting.js').Sitting} sitting
 * @param {(view: Wire.View, move: Wire.Move) => void} onMove
 */
export function createDock(sitting, onMove) {
  const prompt = h('h2', { class: 'prompt', tabindex: -1 });
  const status = h('p', { class: 'sent', role: 'status' });
  const extra = h('div');
  const body = h('div');
  const element = h(
    'section',
    { class: 'dock', 'aria-label': t('dock.title') },
    extra,
    h('div', { class: 'dock-head', 'aria-live': 'polite' }, prompt, status),
    body,
  );
  /** @type {ReturnType<Controls> | undefined} */
  let controls;
  let marked = '';
  /** It is kept, as a view forgets the old device once a new one has the seat. @type {Wire.Seat['barred']} */
  let bar;
  let tappedStep = element.dataset.step;
  // Against bots the next phase comes at once, and the second half of a double tap must not answer it.
  body.addEventListener(
    'click',
    (event) => {
      if (event.detail > 1 && tappedStep !== element.dataset.step) event.stopPropagation();
      else tappedStep = element.dataset.step;
    },
    { capture: true },
  );

  /**
   * @param {Wire.View} view
   * @param {{move?: Wire.Move, unsent: boolean}} mine
   * @param {boolean} playing The result waits until the table has played out the ending.
   */
  function show(view, { move, unsent }, playing) {
    const legal = view.you?.legal;
    const hadFocus = element.contains(document.activeElement);
    const ended = view.phase === 'over' && !playing;
    bar = view.you ? undefined : (myBar(view) ?? bar);
    const aside = !legal && [isOut(view), view.paused, bar];
    redraw(
      body,
      [view.step, legal, view.seats.map((seat) => seat.name), ended, view.hash, view.you?.seat, aside],
      () => {
        controls = legal && CONTROLS[view.phase]?.(view, legal, (next) => onMove(view, next));
        marked = '';
        return ended ? result(view) : (controls?.element ?? asideOf(view, bar));
      },
    );
    // Focus goes to the question, not to an answer, so that a key pressed late casts no vote.
    if (hadFocus && !element.contains(document.activeElement)) prompt.focus({ preventScroll: true });
    element.dataset.step = String(view.step);
    prompt.classList.toggle('sr-only', ended);
    const question = controls?.prompt ?? idleText(view, bar);
    redraw(prompt, question, () => question);

    const text = move ? moveText(move, view.seats) : '';
    if (marked !== `=${text}`) controls?.mark(move);
    marked = `=${text}`;
    status.dataset.state = move ? (unsent ? 'unsent' : 'sent') : '';
    const words =
      move && (unsent ? t('dock.unsent', { move: text }) : `${t('dock.sent', { move: text })} ${waitingFor(view)}`);
    redraw(status, words ?? '', () => words && [icon(unsent ? 'clock' : 'check'), ' ', words]);
    const away = Boolean(legal && view.you && view.seats[view.you.seat].away);
    redraw(extra, away, () => away && awayNotice(sitting));
  }
  fill(prompt, t('common.loading'));
  return { element, show };
}

/** @type {(view: Wire.View, bar: Wire.Seat['barred']) => string} */
function idleText(view, bar) {
  if (view.phase === 'over') return t('phase.over');
  if (bar) return t(`dock.barred_${bar}`);
  const status = view.you && view.seats[view.you.seat].status;
  return status && status !== 'alive' ? `${t(`result.${status}`)} ${t('dock.watch_on')}` : t('dock.watching');
}

/** @param {Wire.View} view */
function waitingFor(view) {
  const late = view.seats.flatMap((seat, number) =>
    seat.status === 'alive' && !seat.moved && !seat.away && seat.barred !== 'out' && number !== view.you?.seat
      ? [number]
      : [],
  );
  if (late.length === 0) return '';
  return late.length > 2
    ? t('dock.waiting_many', { count: late.length })
    : t('dock.waiting', { names: nameList(view.seats, late) });
}

/** @param {import('./sitting.js').Sitting} sitting */
const awayNotice = (sitting) =>
  h(
    'div',
    { class: 'notice warn row small' },
    h('span', { class: 'grow' }, t('dock.away')),
    button(t('dock.back'), () => sitting.send({ type: 'join' }), 'small'),
  );
