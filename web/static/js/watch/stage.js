// Plays a stream's events in order: a closed phase's secret moves, then their outcome, and only then the standings
// that follow from it, so that no part of a page gets ahead of the table.
import { fill, h } from '../lib/dom.js';
import { createTable } from '../table/table.js';

/** How long secret moves stay on the seats before they play out. */
const HOLD_MS = 4500;
/** With more phases than this waiting, the stage jumps to the latest. */
const MOST_BEHIND = 2;

/**
 * What the stage has shown so far.
 * @typedef {{view?: Wire.View, channel?: Wire.Channel, phases: Wire.Moves[]}} Shown
 */

/**
 * @param {(shown: Shown) => void} onShown
 * @param {AbortSignal} signal
 * @param {number} [delay] In seconds. Without it, the stage waits for a tournament's event to tell it.
 */
export function createStage(onShown, signal, delay) {
  const element = h('div', { class: 'watch-stage' });
  /** @type {Array<{view?: Wire.View, channel?: Wire.Channel, held?: boolean}>} */
  let queue = [];
  /** @type {Map<string, Wire.Moves>} */
  const heard = new Map();
  /** @type {Shown} */
  const shown = { phases: [] };
  /** @type {ReturnType<typeof createTable> | undefined} */
  let table;
  let game = new AbortController();
  let holding = 0;
  signal.addEventListener('abort', () => (clearTimeout(holding), game.abort()));

  /** @type {(event: string, data: any) => void} */
  function hear(event, data) {
    if (event === 'moves') heard.set(keyOf(data), data);
    if (event === 'view') queue.push({ view: data });
    if (event === 'tournament') {
      delay = data.delay;
      queue.push({ channel: data });
    }
    if (new Set(queue.flatMap(({ view }) => (view ? keyOf(view) : []))).size > MOST_BEHIND)
      queue = [queue.findLast(({ view }) => view), queue.findLast(({ channel }) => channel)].flatMap(
        (last) => last ?? [],
      );
    proceed();
  }

  function proceed() {
    while (queue.length && delay !== undefined && !holding && !table?.isPlaying() && !signal.aborted) {
      const [next] = queue;
      if (next.view && !next.held && (next.held = hold(next.view))) break;
      queue.shift();
      if (next.view) showView(next.view);
      else shown.channel = next.channel;
      onShown(shown);
    }
  }

  /** Puts the moves that lead to a view on the seats, if the stream has told them. @param {Wire.View} next */
  function hold(next) {
    const { view } = shown;
    const moves = view?.game === next.game && view.step + 1 === next.step && heard.get(keyOf(view))?.moves;
    if (!view || !moves || !moves.length) return false;
    const seats = view.seats.map((seat, number) => ({ ...seat, moved: moves.some((move) => move.seat === number) }));
    table?.show({ ...view, seats, deadline: null }, { moves });
    listPhases(next);
    onShown(shown);
    holding = setTimeout(() => ((holding = 0), proceed()), HOLD_MS);
    return true;
  }

  /** @param {Wire.View} view */
  function showView(view) {
    if (view.game === shown.view?.game && view.version < shown.view.version) return;
    if (view.game !== shown.view?.game) changeGame();
    shown.view = view;
    listPhases(view);
    if (view.round > 0) table?.show({ ...view, deadline: view.deadline && later(view.deadline, delay) });
  }

  function changeGame() {
    const left = shown.view?.game;
    if (!queue.some(({ view }) => view?.game === left))
      heard.forEach(({ game }, key) => game === left && heard.delete(key));
    game.abort();
    game = new AbortController();
    table = createTable({ signal: game.signal, suspense: Boolean(delay), onRest: () => queueMicrotask(proceed) });
    fill(element, table.element);
  }

  /** @param {Wire.View} view */
  function listPhases(view) {
    shown.phases = [...heard.values()].filter(({ game, step }) => game === view.game && step < view.step);
  }

  return { element, hear };
}

/** @param {{game: string, step: number}} phase */
const keyOf = ({ game, step }) => `${game}/${step}`;

/**
 * When a delayed page gets to a real time.
 * @param {string} time
 */
export const later = (time, seconds = 0) => new Date(Date.parse(time) + seconds * 1000).toISOString();
