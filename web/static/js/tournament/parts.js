// The small pieces that the tournament pages share.
import { clockSynced, serverNow } from '../lib/clock.js';
import { h } from '../lib/dom.js';
import { duration, isolate, language, list, num, t } from '../lib/i18n.js';
import { entrantNumber, nameOf } from '../table/names.js';

/** @typedef {import('../lib/dom.js').Child} Child */

/** @type {Record<string, string>} */
const TONES = {
  open: 'good',
  running: 'good',
  active: 'good',
  paused: 'warn',
  pending: 'warn',
  registered: 'warn',
  no_show: 'warn',
  resting: 'warn',
  corrected: 'warn',
  cancelled: 'bad',
  disqualified: 'bad',
  removed: 'bad',
  rejected: 'bad',
  void: 'bad',
};

/** @type {(group: 'status' | 'entrant' | 'table', status: string) => HTMLElement} */
export const badge = (group, status) => h('span', { class: ['badge', TONES[status]] }, t(`tour.${group}.${status}`));

/** What was taken down has no name. @param {{name: string, taken_down?: boolean}} event */
export const eventName = ({ name, taken_down }) => (taken_down ? t('tour.taken_down') : name);

export const bannedBadge = () => h('span', { class: 'badge bad' }, t('tour.banned'));

/** A ban withdraws an entrant, which is not their own doing. @param {Wire.Standing} standing */
export const isSuspended = ({ banned, status }) => Boolean(banned) && status === 'withdrawn';

export const officialBadge = () => h('span', { class: 'badge good' }, t('tour.official'));

export { entrantNumber };

/** @param {{name?: string, player?: string, entrant?: number}} person */
export const personName = ({ name = '', player, entrant }) => h('bdi', null, nameOf({ name, player, entrant }));

/**
 * A name, with its number where another entrant shares it, and the mark of a ban.
 * @param {Wire.Entrant} entrant
 */
export function entrantName(entrant) {
  const number = entrant.namesake && h('span', { class: 'muted' }, ' ', entrantNumber(entrant.entrant));
  return h('span', null, personName(entrant), number, entrant.banned && [' ', bannedBadge()]);
}

/**
 * A player of a game as the tournament knows them.
 * @param {Wire.TournamentTable} table
 * @param {Wire.Person} person
 */
export function knownAs({ seats }, person) {
  const entrant = seats.find((seat) => seat.player === person.player);
  if (!entrant?.name) return person.name;
  return isolate(entrant.name) + (entrant.namesake ? ` ${entrantNumber(entrant.entrant)}` : '');
}

/** @param {{round?: number, table?: number}} place */
export const tableName = ({ round = 0, table = 0 }) => t('tour.table_name', { round, table });

/** @type {(title: string, ...children: Child[]) => HTMLElement} */
export const panel = (title, ...children) => h('section', { class: 'panel stack' }, h('h2', null, title), ...children);

/** @type {(href: string, label: Child, kind?: string) => HTMLElement} */
export const linkButton = (href, label, kind) => h('a', { class: ['button', kind], href }, label);

/** What a person wrote, in its own direction. @param {string} text */
export const written = (text) => h('p', { class: 'tour-written', dir: 'auto' }, text);

/**
 * A time in the reader's own zone, which it names.
 * @param {string} time
 */
export function zonedTime(time) {
  const text = new Date(time).toLocaleString(language(), {
    year: 'numeric',
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
    timeZoneName: 'short',
  });
  return h('time', { datetime: time }, text);
}

/**
 * A length of time in words, such as "1 hour and 30 minutes".
 * @param {number} seconds
 */
export function timeSpan(seconds) {
  const units = {
    day: Math.floor(seconds / 86400),
    hour: Math.floor(seconds / 3600) % 24,
    minute: Math.floor(seconds / 60) % 60,
    second: seconds % 60,
  };
  const used = Object.entries(units).filter(([, count]) => count);
  return list(used.map(([unit, count]) => num(count, { style: 'unit', unit, unitDisplay: 'long' })));
}

/**
 * The time until a moment, or with `since` the time after it. It ticks for as long as it is in the page.
 * @param {string} time
 */
export function ticker(time, { since = false } = {}) {
  const node = h('span', { class: 'tour-ticker', role: 'timer' });
  const draw = () => {
    const seconds = Math.max(0, Math.round(((Date.parse(time) - serverNow()) / 1000) * (since ? -1 : 1)));
    const text = seconds < 86400 ? duration(seconds) : timeSpan(seconds - (seconds % 3600));
    node.textContent = clockSynced() ? text : '…';
  };
  const timer = setInterval(() => (node.isConnected ? draw() : clearInterval(timer)), 1000);
  draw();
  return node;
}

/** @param {Array<[string, string]>} pairs Each a label and its figure. */
export const figures = (pairs) =>
  h(
    'dl',
    { class: 'tour-figures' },
    pairs.map(([label, value]) => h('div', null, h('dt', null, label), h('dd', null, value))),
  );

/** @type {(value: number, signDisplay?: 'negative' | 'exceptZero') => string} */
export const ratingText = (value, signDisplay = 'negative') =>
  num(value, { minimumFractionDigits: 1, maximumFractionDigits: 1, signDisplay });
