// A view tells where things stand and what led there. Frames are the moments in between, for playing it out.
// They only add up the outcomes that the server reported.

/**
 * Happenings that are told together.
 * @typedef {{kind: string, round: Wire.Round, happenings: Wire.Happening[]}} Beat
 */
/**
 * @typedef {object} Frame
 * @property {Wire.View} view The table at this moment.
 * @property {Wire.Happening[]} happenings What has happened in its round so far.
 * @property {Beat} [beat] What is happening now. The frame of a table at rest has none.
 */

const TOGETHER = ['needs', 'storm', 'death'];
const BEFORE_NEEDS = ['lot', 'swap', 'act', 'vote'];

/**
 * A round's happenings as beats, from the one at `start`.
 * @param {Wire.Round} round
 * @param {boolean} finished Whether the round got as far as its needs.
 */
export function beatsOf(round, finished, start = 0) {
  /** @type {Beat[]} */
  const beats = [];
  for (const happening of (round.happenings ?? []).slice(start)) {
    const last = beats.at(-1);
    const joins = last?.kind === happening.kind && TOGETHER.includes(happening.kind);
    if (joins) last.happenings.push(happening);
    else beats.push({ kind: happening.kind, round, happenings: [happening] });
  }
  const told = (round.happenings ?? [])
    .slice(0, start)
    .some(({ kind }) => !BEFORE_NEEDS.includes(kind) || kind === 'vote');
  if (finished && !told && !beats.some(({ kind }) => kind === 'needs')) {
    // A meal at which nobody went short leaves no happening, but is still told.
    const at = beats.findLastIndex(({ kind }) => BEFORE_NEEDS.includes(kind)) + 1;
    beats.splice(at, 0, { kind: 'needs', round, happenings: [] });
  }
  return beats;
}

/**
 * @param {Wire.Round} round
 * @param {Wire.View} view
 */
export const isFinished = (round, view) =>
  round.round < view.round || view.phase === 'board' || (view.phase === 'over' && view.ending !== 'aborted');

/** @type {(view: Wire.View, number?: number) => Wire.Round | undefined} */
export const roundOf = (view, number = view.round) => view.story?.find(({ round }) => round === number);

/** @type {(view: Wire.View) => Frame} */
export const restingFrame = (view) => ({ view, happenings: roundOf(view)?.happenings ?? [] });

/**
 * The frames between two views, or none if the second is not the very next phase.
 * @param {Wire.View} from
 * @param {Wire.View} to
 * @returns {Frame[]}
 */
export function framesBetween(from, to) {
  return to.step === from.step + 1 ? framesOfRound(from, to) : [];
}

/**
 * A framesBetween that also bridges one phase that was never seen, as a short one is not through a CDN.
 * @type {(from: Wire.View, to: Wire.View) => Frame[]}
 */
export function framesAcross(from, to) {
  if (to.step !== from.step + 2) return framesBetween(from, to);
  if (to.round === from.round || to.phase === 'choose') return framesOfRound(from, to);
  if (to.phase !== 'vote') return [];
  const choosing = beforeActions(to, from);
  return [...framesOfRound(from, choosing), ...framesOfRound(choosing, to)];
}

/**
 * A table that votes, as it stood when its round began.
 * @type {(voting: Wire.View, earlier: Wire.View) => Wire.View}
 */
function beforeActions(voting, earlier) {
  const happenings = roundOf(voting)?.happenings ?? [];
  const view = { ...voting, seats: voting.seats.map((seat) => ({ ...seat, moved: false })) };
  for (const { kind, seat: number = -1, action, amount = 0, salvaged = 0 } of happenings) {
    const seat = view.seats[number];
    if (!seat) continue;
    seat.water -= salvaged + (kind === 'swap' || action === 'water' ? amount : 0);
    seat.food -= salvaged + (action === 'food' ? amount : 0);
    if (kind === 'swap') seat.character = earlier.seats[number].character;
    if (action === 'build') view.wood -= amount;
    if (action === 'sabotage') view.wood += Math.abs(amount);
  }
  const begun = { round: voting.round, happenings: happenings.filter(({ kind }) => kind === 'lot') };
  const story = voting.story?.map((round) => (round.round === voting.round ? { ...round, ...begun } : round));
  return { ...view, phase: 'choose', step: voting.step - 1, story };
}

/**
 * The rest of the first view's round, as far as the second tells it.
 * @type {(from: Wire.View, to: Wire.View) => Frame[]}
 */
function framesOfRound(from, to) {
  const round = roundOf(to, from.round);
  if (!round) return [];
  let { view, happenings } = restingFrame(from);
  const beats = beatsOf(round, isFinished(round, to), happenings.length);
  if (beats.some(({ kind }) => kind === 'act')) beats.unshift({ kind: 'reveal', round, happenings: [] });
  return beats.map((beat) => {
    view = after(view, beat, to);
    happenings = [...happenings, ...beat.happenings];
    return { view, happenings, beat };
  });
}

/** @type {(before: Wire.View, beat: Beat, final: Wire.View) => Wire.View} */
function after(before, beat, final) {
  if (beat.kind === 'end') return final;
  const view = { ...before, seats: before.seats.map((seat) => ({ ...seat, moved: false })) };
  if (beat.kind === 'needs') {
    view.seats = view.seats.map((seat, number) => ({ ...final.seats[number], status: seat.status, moved: false }));
    for (const happening of beat.round.happenings) applyStorm(view, happening, +1);
  }
  for (const happening of beat.happenings) apply(view, happening);
  return view;
}

/** @type {(view: Wire.View, happening: Wire.Happening) => void} */
function apply(view, happening) {
  const { kind, action, amount = 0, salvaged = 0 } = happening;
  const seat = view.seats[happening.seat ?? -1];
  if (!seat) return;
  if (kind === 'swap') seat.character = happening.character;
  if (kind === 'swap') seat.water += amount;
  seat.water += salvaged;
  seat.food += salvaged;
  if (kind === 'death') seat.status = 'dead';
  if (kind === 'vote' && happening.ability !== 'diplomat') seat.status = 'expelled';
  if (action === 'water' || action === 'food') seat[action] += amount;
  if (action === 'build') view.wood += amount;
  if (action === 'sabotage') view.wood -= Math.abs(amount);
  applyStorm(view, happening, -1);
}

/** @type {(view: Wire.View, happening: Wire.Happening, change: number) => void} */
function applyStorm(view, { kind, seat = 0, lost, ability }, change) {
  if (kind === 'storm' && !ability && (lost === 'water' || lost === 'food' || lost === 'life'))
    view.seats[seat][lost] += change;
}
