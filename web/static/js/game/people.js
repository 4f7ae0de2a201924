// What a player can do about another: mute, report, and for the host, hand an away seat back.
import { post } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { dateTime, rich, t } from '../lib/i18n.js';
import { me } from '../lib/session.js';
import { qrCode, shareBox } from '../lib/share.js';
import { recall, remember } from '../lib/storage.js';
import { button, field, form, openDialog, toast } from '../lib/ui.js';
import { nameTag } from '../table/names.js';
import { mySeat } from './sitting.js';

/** @typedef {import('./sitting.js').Sitting} Sitting */
/** @typedef {{player: string, name: string, bot?: boolean}} Person */

const MOST_MUTED = 500;
const LONGEST_REASON = 500;

/** Fires `change` when someone is muted or heard again. */
export const mutes = new EventTarget();

/** @returns {string[]} */
export const mutedPlayers = () => recall('muted') ?? [];

/**
 * @param {{path: string}} sitting A table, or an event's chat.
 * @param {Person} person
 */
export function moderation(sitting, person) {
  if (person.player === me()?.id) return null;
  const others = () => mutedPlayers().filter((player) => player !== person.player);
  const mute = h('input', { type: 'checkbox', checked: mutedPlayers().includes(person.player) });
  mute.addEventListener('change', () => {
    remember('muted', mute.checked ? [...others(), person.player].slice(-MOST_MUTED) : others());
    mutes.dispatchEvent(new Event('change'));
  });
  const reportable = me() && !person.bot;
  return h(
    'div',
    { class: 'row spread' },
    h('label', { class: 'check' }, mute, t('people.mute')),
    reportable && button(t('people.report'), () => openReport(sitting, person), 'small'),
  );
}

/** @type {(sitting: Sitting, number: number) => import('../lib/dom.js').Child} */
export function seatTools(sitting, number) {
  const view = sitting.view();
  const seat = view.seats[number];
  const own = mySeat(view);
  const standsIn = own && !own.away && view.seats.some(({ host, away }) => host && away);
  const lost = (own?.host || standsIn) && seat.away && seat !== own && view.phase !== 'over';
  return [lost && button(t('people.seat_link'), () => openSeatLink(sitting, seat)), moderation(sitting, seat)];
}

/** @type {(sitting: {path: string}, person: Person) => void} */
function openReport(sitting, person) {
  const reason = h('textarea', { name: 'text', required: true, autofocus: true, rows: 3, dir: 'auto' });
  async function submit() {
    await post(`${sitting.path}/reports`, { player: person.player, reason: reason.value });
    toast(t('people.reported'), 'good');
    dialog.close();
  }
  const send = h('button', { class: 'button danger' }, t('people.send_report'));
  const dialog = openDialog(
    rich('people.report_title', { name: nameTag(person) }),
    form(submit, field(t('people.reason'), reason, t('common.up_to', { max: LONGEST_REASON })), send),
  );
}

/** @type {(sitting: Sitting, person: Person) => Promise<void>} */
async function openSeatLink(sitting, person) {
  const { code, expires_at: expiry } = await post(`${sitting.path}/seat-links`, { player: person.player });
  const text = rich('people.seat_link_text', { name: nameTag(person), time: dateTime(expiry) });
  openDialog(
    t('people.seat_link'),
    h('p', null, text),
    h('p', { class: 'center' }, qrCode(`/seat#${code}`)),
    shareBox(`/seat#${code}`),
  );
}
