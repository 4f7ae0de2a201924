// Puts happenings into words, with the reason for each tie-break and ability.
import { piece } from '../lib/art.js';
import { h } from '../lib/dom.js';
import { isolate, list, num, rich, t } from '../lib/i18n.js';
import { beatsOf, isFinished } from './frames.js';
import { moveText, nameList, nameOf, nameTag } from './names.js';
import { ruleText } from './ruleset.js';

/** @typedef {import('./frames.js').Beat} Beat */
/** @typedef {{art: string, text: import('../lib/dom.js').Child, notes?: Array<string | false | undefined>, bad?: boolean}} Line */
/** @typedef {(happening: Wire.Happening, view: Wire.View, round: Wire.Round) => Line} Teller */

/** @type {(ability: string | undefined, view: Wire.View) => string | undefined} */
const because = (ability, { rules_version }) =>
  ability &&
  t('story.ability', { character: t(`character.${ability}`), ability: ruleText(rules_version, `ability.${ability}`) });

/** @type {(happening: Wire.Happening, seats: Wire.Seat[]) => string | undefined} */
function tally({ named = [] }, seats) {
  const counts = named.flatMap((weight, seat) => (weight ? [`${isolate(nameOf(seats[seat]))} (${num(weight)})`] : []));
  return counts.length ? t('story.named', { names: list(counts) }) : undefined;
}

/** @type {(happening: Wire.Happening, view: Wire.View) => string | undefined} */
const tieBreak = ({ tied }, { seats, rules_version }) =>
  tied?.length ? ruleText(rules_version, 'story.tied', { names: nameList(seats, tied) }) : undefined;

/**
 * A character's ability, if they took part in this round.
 * @type {(character: string, view: Wire.View, round: Wire.Round) => string | false | undefined}
 */
const ifPresent = (character, view, round) =>
  round.happenings.some(({ kind, seat = 0 }) => kind === 'act' && view.seats[seat].character === character) &&
  because(character, view);

/** @type {Record<string, Teller>} */
const TELLERS = {
  lot: ({ seats: drawn = [] }, { seats }, { round }) => ({
    art: 'star',
    text: t('story.lot', { round, names: nameList(seats, drawn) }),
  }),

  swap: ({ seat = 0, character, amount = 0 }, view) => ({
    art: 'star',
    text: rich('story.swap', { name: nameTag(view.seats[seat]), character: t(`character.${character}`) }),
    notes: [
      because(character, view),
      amount > 0 && t('story.more_water', { amount }),
      amount < 0 && t('story.less_water', { amount: -amount }),
    ],
  }),

  act(happening, view, round) {
    const { seats } = view;
    const { seat = 0, action = 'water', amount = 0, missed, ability, salvaged = 0 } = happening;
    const acts = round.happenings.filter(({ kind }) => kind === 'act');
    const byLot = round.happenings[0].kind === 'lot';
    const first = !byLot && happening === acts[0] && seats[seat].character === 'scout';
    const second = happening !== acts.find((other) => other.seat === seat);
    const abilities = new Set([ability, first ? 'scout' : undefined, second ? 'athlete' : undefined]);
    const values = { name: nameTag(seats[seat]), amount: Math.abs(amount) };
    return {
      art: action,
      text: amount ? rich(`story.did.${action}`, values) : rich(`story.failed.${action}`, values),
      notes: [
        missed && t('story.missed'),
        salvaged > 0 && t('story.salvaged', { amount: salvaged }),
        ...[...abilities].map((id) => because(id, view)),
      ],
      bad: action === 'sabotage',
    };
  },

  vote(happening, view, round) {
    const { seats } = view;
    const { seat, yes = 0, no = 0, ability } = happening;
    const spared = ability === 'diplomat';
    const out = seat != null && !spared;
    const values = { yes, no, name: nameTag(seats[seat ?? 0]) };
    const picked = spared ? rich('story.vote.spared', values) : rich('story.vote.expelled', values);
    return {
      art: out ? 'expel' : 'vote',
      text: seat == null ? rich('story.vote.nobody', values) : picked,
      notes: [
        tally(happening, seats),
        yes === no && t('story.vote.even'),
        tieBreak(happening, view),
        spared && because(ability, view),
        ifPresent('elder', view, round),
      ],
      bad: out,
    };
  },

  needs({ seat = 0, lacked = [], life = 0, ability }, view) {
    const values = {
      name: nameTag(view.seats[seat]),
      lacked: list(lacked.map((supply) => t(`supply.${supply}`))),
      life,
    };
    return {
      art: 'life',
      text: life ? rich('story.lacked', values) : rich('story.lacked_unhurt', values),
      notes: [because(ability, view)],
      bad: life > 0,
    };
  },

  death: ({ seat = 0 }, { seats }) => ({
    art: 'skull',
    text: rich('story.death', { name: nameTag(seats[seat]) }),
    bad: true,
  }),

  boarding: (happening, view, round) => ({
    art: 'expel',
    text: t('story.boarding', { names: nameList(view.seats, happening.seats ?? []) }),
    notes: [
      tally(happening, view.seats),
      tieBreak(happening, view),
      ifPresent('elder', { ...view, seats: view.seats.map(withoutTheOut) }, round),
    ],
    bad: true,
  }),

  end: ({ ending, seats: winners = [] }, { seats }) => ({
    art: ending === 'sailed' ? 'boat' : 'skull',
    text: t(`story.end.${ending}`, { names: nameList(seats, winners) }),
  }),
};

/** @param {Wire.Seat} seat */
const withoutTheOut = (seat) => (['dead', 'expelled'].includes(seat.status) ? { ...seat, character: undefined } : seat);

/**
 * The storm is one line, since it strikes everyone.
 * @type {(happenings: Wire.Happening[], view: Wire.View) => Line}
 */
function storm(happenings, view) {
  const losses = ['water', 'food', 'life'].map((supply) => {
    const losers = happenings.filter(({ lost, ability }) => lost === supply && !ability).map(({ seat = 0 }) => seat);
    return (
      losers.length > 0 && t('story.storm.lost', { supply: t(`supply.${supply}`), names: nameList(view.seats, losers) })
    );
  });
  return {
    art: 'storm',
    text: t('story.storm'),
    notes: [...losses, ...happenings.map(({ ability }) => because(ability, view))],
  };
}

/** @type {(beat: Beat, view: Wire.View) => Line[]} */
function linesOf({ kind, happenings, round }, view) {
  if (kind === 'reveal') return [{ art: 'star', text: t('story.reveal') }];
  if (kind === 'storm') return [storm(happenings, view)];
  const lines = kind in TELLERS ? happenings.map((happening) => TELLERS[kind](happening, view, round)) : [];
  return kind === 'needs' ? [{ art: 'food', text: t('story.needs') }, ...lines] : lines;
}

/** @param {Line} line */
function drawLine({ art, text, notes = [], bad }) {
  const why = notes.filter(Boolean).join(' ');
  return h('li', { class: ['line', bad && 'bad'] }, piece(art), h('p', null, text, why && h('small', null, ' ', why)));
}

/** @type {(beats: Beat[], view: Wire.View) => HTMLElement} */
export const tell = (beats, view) =>
  h('ol', { class: 'story plain' }, beats.flatMap((beat) => linesOf(beat, view)).map(drawLine));

/**
 * What killed or expelled a seat in this round, or null if nothing did.
 * @type {(round: Wire.Round, seat: number, view: Wire.View) => HTMLElement | null}
 */
export function tellFate(round, seat, view) {
  const own = round.happenings.filter((happening) => happening.seat === seat);
  /** @param {Wire.Happening} happening */
  const expels = ({ kind, ability }) => kind === 'vote' && ability !== 'diplomat';
  const died = own.some(({ kind }) => kind === 'death');
  const causes = own.filter(died ? ({ life, lost, ability }) => life || (lost === 'life' && !ability) : expels);
  const lines = causes.map((cause) =>
    cause.kind === 'storm' ? storm([cause], view) : TELLERS[cause.kind](cause, view, round),
  );
  const when = t('story.round', { round: round.round });
  const dated = lines.map((line) => ({ ...line, text: h('span', null, when, ': ', line.text) }));
  return lines.length ? h('ol', { class: 'story plain' }, dated.map(drawLine)) : null;
}

/**
 * A whole round: its cards, what happened, and the secret moves that came with it.
 * @param {Wire.Round} round
 * @param {Wire.View} view
 */
export function tellRound(round, view) {
  const island = round.island ?? [];
  const cards = h(
    'span',
    { role: 'img', 'aria-label': list(island.map((kind) => t(`card.${kind}`))) },
    island.map(piece),
  );
  const ballots = (round.moves ?? []).filter(({ phase, replaced }) => phase !== 'choose' && !replaced);
  const secrets = ballots.map(({ seat, move }) =>
    h('li', null, nameTag(view.seats[seat]), ': ', moveText(move, view.seats)),
  );
  return h(
    'div',
    { class: 'round' },
    h('h3', { class: 'row spread' }, t('story.round', { round: round.round }), cards),
    tell(beatsOf(round, isFinished(round, view)), view),
    secrets.length > 0 &&
      h('details', { class: 'small' }, h('summary', null, t('story.ballots')), h('ul', { class: 'plain' }, secrets)),
  );
}
