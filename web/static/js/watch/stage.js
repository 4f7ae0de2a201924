// Plays a stream's events in order: a closed phase's secret moves, then their outcome, and only then the standings
// that follow from it, so that no part of a page gets ahead of the table.
import { fill, h } from '../lib/dom.js';
import { createTable } from '../table/table.js';

/** How long secret moves stay on the seats before they play out. */
const HOLD_MS = 4500;
/** How long a game's result stays up before the next game. */
const RESULT_MS = 4000;
/** With more phases than this waiting, the stage jumps to the latest. */
const MOST_BEHIND = 2;

/**
 * What the stage has shown so far.
 * @typedef {{view?: Wire.View, channel?: Wire.Channel, phases: Wire.Moves[], talk: Wire.Message[]}} Shown
 */
/**
 * An event that waits for its turn. `said` lets a game's talk show up to a message.
 * @typedef {{view?: Wire.View, channel?: Wire.Channel, said?: {game: string, id: number}, held?: boolean}} Waiting
 */

/**
 * @param {(shown: Shown) => void} onShown
 * @param {AbortSignal} signal
 * @param {number} [delay] In seconds. Without it, the stage waits for a tournament's event to tell it.
 */
export function createStage(onShown, signal, delay) {
  const element = h('div', { class: 'watch-stage' });
  /** @type {Waiting[]} */
  let queue = [];
  /** @type {Map<string, Wire.Moves>} */
  const heard = new Map();
  /** Each game's latest talk, and how much of it the stage has reached. @type {Map<string, Wire.Message[]>} */
  const talks = new Map();
  let saidUpTo = 0;
  /** @type {Shown} */
  const shown = { phases: [], talk: [] };
  /** @type {ReturnType<typeof createTable> | undefined} */
  let table;
  let game = new AbortController();
  let holding = 0;
  /** When the table came to rest on its result. @type {number | undefined} */
  let resultAt;
  signal.addEventListener('abort', () => (clearTimeout(holding), game.abort()));

  /** @type {(event: string, data: any) => void} */
  function hear(event, data) {
    if (event === 'moves') heard.set(keyOf(data), data);
    if (event === 'view') queue.push({ view: data });
    if (event === 'tournament') {
      delay = data.delay;
      queue.push({ channel: data });
    }
    if (event === 'talk') hearTalk(data);
    if (new Set(queue.flatMap(({ view }) => (view ? keyOf(view) : []))).size > MOST_BEHIND)
      queue = shortened(queue, shown.view?.game);
    proceed();
  }

  /** New lines wait, as they may tell an outcome. Lines that were taken off the air go at once. @param {Wire.Talk} talk */
  function hearTalk({ game, messages }) {
    talks.set(game, messages);
    queue.push({ said: { game, id: messages.at(-1)?.id ?? 0 } });
    announce();
  }

  function announce() {
    shown.talk = talks.get(shown.view?.game ?? '')?.filter(({ id }) => id <= saidUpTo) ?? [];
    onShown(shown);
  }

  function proceed() {
    while (delay !== undefined && !holding && !table?.isPlaying() && !signal.aborted) {
      if (shown.view?.phase === 'over') resultAt ??= performance.now();
      const [next] = queue;
      if (!next) break;
      if (next.view && !next.held) {
        next.held = holdResult(next.view) || holdMoves(next.view);
        if (next.held) break;
      }
      queue.shift();
      if (next.view) showView(next.view);
      if (next.channel) shown.channel = next.channel;
      if (next.said && next.said.game === shown.view?.game) saidUpTo = next.said.id;
      announce();
    }
  }

  /** @param {number} ms */
  function holdFor(ms) {
    holding = setTimeout(() => {
      holding = 0;
      proceed();
    }, ms);
    return true;
  }

  /** @param {Wire.View} next */
  function holdResult(next) {
    if (resultAt === undefined || next.game === shown.view?.game) return false;
    return holdFor(resultAt + RESULT_MS - performance.now());
  }

  /** Puts the moves that lead to a view on the seats, if the stream has told them. @param {Wire.View} next */
  function holdMoves(next) {
    const { view } = shown;
    const moves = view?.game === next.game && view.step + 1 === next.step && heard.get(keyOf(view))?.moves;
    if (!view || !moves || !moves.length) return false;
    const seats = view.seats.map((seat, number) => ({ ...seat, moved: moves.some((move) => move.seat === number) }));
    table?.show({ ...view, seats, deadline: null }, { moves });
    listPhases(next);
    announce();
    return holdFor(HOLD_MS);
  }

  /** @param {Wire.View} view */
  function showView(view) {
    if (view.game === shown.view?.game && view.version < shown.view.version) return;
    if (view.game !== shown.view?.game) changeGame(view.game);
    shown.view = view;
    listPhases(view);
    if (view.round > 0) table?.show({ ...view, deadline: view.deadline && later(view.deadline, delay) });
  }

  /** @param {string} next */
  function changeGame(next) {
    const coming = new Set([next, ...queue.map(({ view }) => view?.game)]);
    heard.forEach(({ game }, key) => coming.has(game) || heard.delete(key));
    talks.forEach((_, game) => coming.has(game) || talks.delete(game));
    [saidUpTo, resultAt] = [0, undefined];
    game.abort();
    game = new AbortController();
    table = createTable({
      signal: game.signal,
      suspense: Boolean(delay),
      bridge: !delay,
      onRest: () => queueMicrotask(proceed),
    });
    fill(element, table.element);
  }

  /** @param {Wire.View} view */
  function listPhases(view) {
    shown.phases = [...heard.values()].filter(({ game, step }) => game === view.game && step < view.step);
  }

  return { element, hear };
}

/**
 * What a stage that has fallen behind still shows: its game's end, the next game's start, and the latest of everything.
 * @type {(queue: Waiting[], shownGame?: string) => Waiting[]}
 */
function shortened(queue, shownGame) {
  const latest = queue.findLast(({ view }) => view);
  const game = latest?.view?.game;
  const kept = [
    queue.find(({ view }) => view?.game === shownGame && view?.phase === 'over'),
    game !== shownGame && queue.find(({ view }) => view?.game === game),
    latest,
    queue.findLast(({ said }) => said),
    queue.findLast(({ channel }) => channel),
  ];
  return [...new Set(kept)].flatMap((waiting) => waiting || []);
}

/** @param {{game: string, step: number}} phase */
const keyOf = ({ game, step }) => `${game}/${step}`;

/**
 * When a delayed page gets to a real time.
 * @param {string} time
 */
export const later = (time, seconds = 0) => new Date(Date.parse(time) + seconds * 1000).toISOString();
