// Puts happenings into words, with the reason for each tie-break and ability.
import { piece } from '../lib/art.js';
import { h } from '../lib/dom.js';
import { isolate, list, num, rich, t } from '../lib/i18n.js';
import { beatsOf, isFinished } from './frames.js';
import { moveText, nameList, nameOf, nameTag } from './names.js';

/** @typedef {import('./frames.js').Beat} Beat */
/** @typedef {{art: string, text: import('../lib/dom.js').Child, notes?: Array<string | false | undefined>, bad?: boolean}} Line */
/** @typedef {(happening: Wire.Happening, seats: Wire.Seat[], round: Wire.Round) => Line} Teller */

/** @param {string} [ability] */
const because = (ability) =>
  ability && t('story.ability', { character: t(`character.${ability}`), ability: t(`ability.${ability}`) });

/** @type {(happening: Wire.Happening, seats: Wire.Seat[]) => string | undefined} */
function tally({ named = [] }, seats) {
  const counts = named.flatMap((weight, seat) => (weight ? [`${isolate(nameOf(seats[seat]))} (${num(weight)})`] : []));
  return counts.length ? t('story.named', { names: list(counts) }) : undefined;
}

/** @type {(happening: Wire.Happening, seats: Wire.Seat[]) => string | undefined} */
const tieBreak = ({ tied }, seats) => (tied?.length ? t('story.tied', { names: nameList(seats, tied) }) : undefined);

/**
 * A character's ability, if they took part in this round.
 * @type {(character: string, seats: Wire.Seat[], round: Wire.Round) => string | false | undefined}
 */
const ifPresent = (character, seats, round) =>
  round.happenings.some(({ kind, seat = 0 }) => kind === 'act' && seats[seat].character === character) &&
  because(character);

/** @type {Record<string, Teller>} */
const TELLERS = {
  swap: ({ seat = 0, character }, seats) => ({
    art: 'star',
    text: rich('story.swap', { name: nameTag(seats[seat]), character: t(`character.${character}`) }),
    notes: [because(character)],
  }),

  act(happening, seats, round) {
    const { seat = 0, action = 'water', amount = 0, missed, ability } = happening;
    const acts = round.happenings.filter(({ kind }) => kind === 'act');
    const first = happening === acts[0] && seats[seat].character === 'scout';
    const second = happening !== acts.find((other) => other.seat === seat);
    const abilities = new Set([ability, first ? 'scout' : undefined, second ? 'athlete' : undefined]);
    const values = { name: nameTag(seats[seat]), amount: Math.abs(amount) };
    return {
      art: action,
      text: amount ? rich(`story.did.${action}`, values) : rich(`story.failed.${action}`, values),
      notes: [missed && t('story.missed'), ...[...abilities].map(because)],
      bad: action === 'sabotage',
    };
  },

  vote(happening, seats, round) {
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
        tieBreak(happening, seats),
        spared && because(ability),
        ifPresent('elder', seats, round),
      ],
      bad: out,
    };
  },

  needs({ seat = 0, lacked = [], life = 0, ability }, seats) {
    const values = { name: nameTag(seats[seat]), lacked: list(lacked.map((supply) => t(`supply.${supply}`))), life };
    return {
      art: 'life',
      text: life ? rich('story.lacked', values) : rich('story.lacked_unhurt', values),
      notes: [because(ability)],
      bad: life > 0,
    };
  },

  death: ({ seat = 0 }, seats) => ({
    art: 'skull',
    text: rich('story.death', { name: nameTag(seats[seat]) }),
    bad: true,
  }),

  boarding: (happening, seats, round) => ({
    art: 'expel',
    text: t('story.boarding', { names: nameList(seats, happening.seats ?? []) }),
    notes: [tally(happening, seats), tieBreak(happening, seats), ifPresent('elder', seats.map(withoutTheOut), round)],
    bad: true,
  }),

  end: ({ ending, seats: winners = [] }, seats) => ({
    art: ending === 'sailed' ? 'boat' : 'skull',
    text: t(`story.end.${ending}`, { names: nameList(seats, winners) }),
  }),
};

/** @param {Wire.Seat} seat */
const withoutTheOut = (seat) => (['dead', 'expelled'].includes(seat.status) ? { ...seat, character: undefined } : seat);

/**
 * The storm is one line, since it strikes everyone.
 * @type {(happenings: Wire.Happening[], seats: Wire.Seat[]) => Line}
 */
function storm(happenings, seats) {
  const losses = ['water', 'food', 'life'].map((supply) => {
    const losers = happenings.filter(({ lost, ability }) => lost === supply && !ability).map(({ seat = 0 }) => seat);
    return (
      losers.length > 0 && t('story.storm.lost', { supply: t(`supply.${supply}`), names: nameList(seats, losers) })
    );
  });
  return {
    art: 'storm',
    text: t('story.storm'),
    notes: [...losses, ...happenings.map(({ ability }) => because(ability))],
  };
}

/** @type {(beat: Beat, seats: Wire.Seat[]) => Line[]} */
function linesOf({ kind, happenings, round }, seats) {
  if (kind === 'reveal') return [{ art: 'star', text: t('story.reveal') }];
  if (kind === 'storm') return [storm(happenings, seats)];
  const lines = kind in TELLERS ? happenings.map((happening) => TELLERS[kind](happening, seats, round)) : [];
  return kind === 'needs' ? [{ art: 'food', text: t('story.needs') }, ...lines] : lines;
}

/** @param {Line} line */
function drawLine({ art, text, notes = [], bad }) {
  const why = notes.filter(Boolean).join(' ');
  return h('li', { class: ['line', bad && 'bad'] }, piece(art), h('p', null, text, why && h('small', null, ' ', why)));
}

/** @type {(beats: Beat[], seats: Wire.Seat[]) => HTMLElement} */
export const tell = (beats, seats) =>
  h('ol', { class: 'story plain' }, beats.flatMap((beat) => linesOf(beat, seats)).map(drawLine));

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
    tell(beatsOf(round, isFinished(round, view)), view.seats),
    secrets.length > 0 &&
      h('details', { class: 'small' }, h('summary', null, t('story.ballots')), h('ul', { class: 'plain' }, secrets)),
  );
}
