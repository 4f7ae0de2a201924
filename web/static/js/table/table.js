// Draws a view, and plays out what happened since the last one. It sends nothing, so spectators, replays and
// casters use it as it is.
import { fill, h, redraw } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { iconButton } from '../lib/ui.js';
import { beatsOf, framesAcross, framesBetween, isFinished, restingFrame, roundOf } from './frames.js';
import { createHud } from './hud.js';
import { openProfile } from './profile.js';
import { createScene } from './scene.js';
import { createSeats } from './seats.js';
import { tell } from './story.js';

const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');
/** How long each kind of beat stays up. @type {Record<string, number>} */
const BEAT_MS = {
  reveal: 1100,
  swap: 2000,
  vote: 2600,
  needs: 1800,
  storm: 2200,
  death: 1600,
  boarding: 2600,
  end: 1800,
};
/** All of a round's actions share this time, so that a full table takes no longer than a small one. */
const ACTS_MS = 5000;
/** Beyond this many beats behind the game, a playback jumps ahead. */
const LONGEST_BACKLOG = 12;

/**
 * @typedef {object} TableOptions
 * @property {AbortSignal} [signal] Stops its timers.
 * @property {boolean} [clock] False hides the clock, for a table that is not live.
 * @property {(seat: number) => import('../lib/dom.js').Child} [seatTools] What to offer under a seat's profile.
 * @property {boolean} [backlog] Lets a playback run on when the next phase comes, unless the viewer has a move to make.
 * @property {boolean} [bridge] Plays a round out even if one of its phases was never shown.
 * @property {boolean} [suspense] Names the next phase only once the playback has got there.
 * @property {() => void} [onRest] Called when a playback has ended or been skipped.
 */

/** @param {TableOptions} [options] */
export function createTable(options = {}) {
  /** @type {Wire.View} */
  let latest;
  /** @type {Wire.SeatMove[]} */
  let revealed = [];
  /** The frames still to play. @type {import('./frames.js').Frame[]} */
  let queue = [];
  let actMs = 0;
  let timer = 0;
  /** @type {ReturnType<typeof openProfile> | undefined} */
  let profile;

  const hud = createHud(options);
  const scene = createScene();
  const seats = createSeats((seat) => (profile = openProfile(latest, seat, options.seatTools)));
  const captionText = h('div', { class: 'grow', 'aria-hidden': true });
  const caption = h('div', { class: 'caption', hidden: true }, captionText, iconButton('skip', t('table.skip'), skip));
  const recap = h('div', { class: 'recap', 'aria-live': 'polite' });
  const board = h('div', { class: 'board' }, scene.element, caption, seats.element, recap);
  const element = h('div', { class: 'table' }, hud.element, board);
  options.signal?.addEventListener('abort', () => clearTimeout(timer));

  /** @param {import('./frames.js').Frame} frame */
  function draw(frame) {
    if (options.suspense && !frame.beat) hud.show(latest);
    scene.show(frame);
    seats.show(frame, frame.beat ? [] : revealed);
    caption.hidden = !frame.beat;
    fill(captionText, frame.beat && tell([frame.beat], latest));
    const beats = frame.beat ? [] : lastBeats(latest);
    redraw(
      recap,
      [beats.map((beat) => beat.happenings), latest.seats.map((seat) => seat.name)],
      () => beats.length > 0 && tell(beats, latest),
    );
  }

  function playNext() {
    const frame = queue.shift();
    if (!frame) return skip();
    draw(frame);
    timer = setTimeout(playNext, BEAT_MS[frame.beat?.kind ?? ''] ?? actMs);
  }

  /** Ends the playback, if there is one. */
  function skip() {
    if (!timer) return;
    clearTimeout(timer);
    timer = 0;
    draw(restingFrame(latest));
    options.onRest?.();
  }

  /**
   * @param {Wire.View} view
   * @param {{moves?: Wire.SeatMove[], animate?: boolean}} [how] `moves` are secret moves to show on the seats: those
   *   of the view's phase. `animate: false` jumps straight to the view.
   */
  function show(view, { moves = [], animate = true } = {}) {
    const previous = latest;
    [latest, revealed] = [view, moves];
    profile?.show(view);
    board.dataset.rules = String(view.rules_version);
    if (!options.suspense) hud.show(view);
    const moving = previous && animate && !reducedMotion.matches && !document.hidden;
    const between = options.bridge ? framesAcross : framesBetween;
    const frames = moving ? between(previous, view) : [];
    const patient = options.backlog && !view.you?.legal && queue.length < LONGEST_BACKLOG;
    if (timer && moving && (previous.step === view.step || patient)) {
      queue.push(...frames);
      return;
    }
    clearTimeout(timer);
    [timer, queue] = [0, frames];
    actMs = Math.min(BEAT_MS.reveal, ACTS_MS / view.seats.length);
    if (frames.length) playNext();
    else draw(restingFrame(view));
  }

  return { element, hud: hud.element, board, show, skip, isPlaying: () => timer !== 0 };
}

/**
 * What happened between the last phase and this one, which ends with the lot if a round has just begun.
 * @param {Wire.View} view
 */
function lastBeats(view) {
  const round = view.phase === 'choose' ? roundOf(view) : undefined;
  return [...lastOutcomes(view), ...(round ? beatsOf(round, false) : [])];
}

/** @param {Wire.View} view */
function lastOutcomes(view) {
  const round = view.story?.findLast(({ happenings }) => happenings?.some(({ kind }) => kind !== 'lot'));
  if (!round) return [];
  const beats = beatsOf(round, isFinished(round, view)).filter(({ kind }) => kind !== 'lot');
  const boarding = beats.findIndex(({ kind }) => kind === 'boarding');
  if (boarding >= 0) return beats.slice(boarding);
  const voted = beats.some(({ kind }) => kind === 'vote');
  return voted ? beats.filter(({ kind }) => kind !== 'act' && kind !== 'swap') : beats;
}
