// Foresees how many entrants a plan leaves level at the top, where only tie-breaks can part them.

/** A few level leaders are usual, and the tie-breaks are fair to them. */
const FEW = 3;
/** About how long people take over a game, with the wait for the next. */
const GAME_S = 600;

/** The boat's seats under each preset, by the table's size. @type {Record<string, (size: number) => number>} */
const BOAT_SEATS = {
  rulebook: () => 4,
  long: (size) => Math.min(size - 1, 4),
  contest: (size) => Math.ceil(size / 2),
};

/** @typedef {Wire.TableRules & {stages: Wire.Stage[]}} Plan */
/**
 * @typedef {object} Crowding
 * @property {number} level About how many have won every game.
 * @property {number} rounds How many more would thin them out enough. Infinity if every player wins every game.
 * @property {number} [stage] The cut or final that has too few places for them, counted from 1.
 * @property {number} [places]
 */

/** @type {(plan: Plan, stage: Wire.Stage) => number} */
const tableSize = (plan, stage) => stage.table_size ?? plan.table_size ?? 5;

/** The share of a table that wins a game. @type {(plan: Plan, stage: Wire.Stage) => number} */
function winningShare(plan, stage) {
  const size = tableSize(plan, stage);
  const seats = stage.options?.boat_seats ?? plan.options?.boat_seats;
  return Math.min((seats ?? BOAT_SEATS[stage.preset ?? plan.preset ?? 'contest'](size)) / size, 1);
}

/** @param {Wire.Stage} stage */
const gamesIn = ({ format, rounds = 3, seconds = 1800, games = 30 }) =>
  format === 'arena' ? Math.min(games, Math.ceil(seconds / GAME_S)) : rounds;

/**
 * The first place in a plan where too many are level, if there is one. Winners are seated with winners, so each
 * round keeps the winning share of them.
 * @param {Plan} plan
 * @param {number} entrants
 * @returns {Crowding | undefined}
 */
export function crowding(plan, entrants) {
  let [level, share] = [entrants, 1];
  /** @type {(places: number) => Crowding} */
  const thinnedTo = (places) => ({
    level: Number(Math.round(level).toPrecision(2)),
    rounds: share < 1 ? Math.ceil(Math.log(places / level) / Math.log(share)) : Infinity,
  });
  for (const [index, stage] of plan.stages.entries()) {
    if (stage.format === 'swiss' || stage.format === 'arena') {
      share = winningShare(plan, stage);
      level *= share ** gamesIn(stage);
      continue;
    }
    // A final that comes first takes all who enter, and one after a cut to 10 or fewer seats them all.
    const cutBefore = plan.stages[index - 1]?.top ?? Infinity;
    const places = stage.top ?? stage.table_size ?? (cutBefore <= 10 ? cutBefore : tableSize(plan, stage));
    if (index > 0 && Math.round(level) > places) return { ...thinnedTo(places), stage: index + 1, places };
    if (stage.format === 'final') return undefined;
  }
  return plan.stages.length > 0 && Math.round(level) > FEW ? thinnedTo(FEW) : undefined;
}
