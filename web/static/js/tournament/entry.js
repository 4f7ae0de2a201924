// The reader's own part in a tournament: entering it, checking in, and where they stand.
import { pushOffer } from '../account/notifications.js';
import { post, randomId } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { num, rich, t } from '../lib/i18n.js';
import { requirePlayer } from '../lib/identity.js';
import { serverNow } from '../lib/clock.js';
import { button, confirmDialog, form, openDialog } from '../lib/ui.js';
import { answerInput, entryInputs } from './conditions.js';
import { readAll, textInput } from './inputs.js';
import { formatsBegun, hasEnded } from './live.js';
import { badge, entrantName, entrantNumber, figures, linkButton, panel, written, zonedTime } from './parts.js';
import { disclosures } from './plan.js';
import { restButton, restCommand } from './rest.js';

/** @typedef {import('./live.js').Live} Live */

const CHECK_IN_OPENS_MS = 3600_000;

/** The code of the personal link that the page was opened by. */
const linkCode = () => location.hash.slice(1).match(/^[\w.~-]+/)?.[0];

/** @param {Live} live */
export const entryPanel = (live) =>
  live.part(
    (now) => {
      const { standing, game, answer, place_lost } = now.you ?? {};
      const own = [standing, game, answer, place_lost, restCommand(now)];
      return [now.status, now.taken_down, own, takesNewcomers(now), checkInOpensAt(now), linkCode()];
    },
    (now) => (now.you?.standing ? ownStatus(live, now.you.standing) : goesOn(now) && invitation(live)),
  );

/** @param {Wire.Tournament} now */
const goesOn = (now) => !hasEnded(now) && !now.taken_down;

/** @param {Wire.Tournament} now */
const isNarrowed = (now) => formatsBegun(now).some((format) => format === 'cut' || format === 'final');

/** @param {Wire.Tournament} now */
const takesNewcomers = (now) => now.status === 'open' || (now.late_join && !isNarrowed(now));

/** When check-in opens, or nothing once it has. @param {Wire.Tournament} now */
function checkInOpensAt({ status, starts_at }) {
  const opens = status === 'open' && starts_at ? Date.parse(starts_at) - CHECK_IN_OPENS_MS : 0;
  return opens > serverNow() ? new Date(opens).toISOString() : '';
}

/** @type {(live: Live, code: string) => HTMLElement} */
function claimForm(live, code) {
  /** @param {Record<string, unknown>} fields */
  const claim = async (fields) => {
    const reply = await post(`${live.path}/claim`, { code, ...fields }, { attempts: 3 });
    history.replaceState(null, '', location.pathname);
    await live.catchUp(reply);
  };
  return entryForm(t('tour.enter.claim'), claim, entryInputs(live.now, { byLink: true }));
}

/**
 * Says so when the page was opened by another entrant's link. Someone who has not played may still take it.
 * @type {(live: Live, standing: Wire.Standing) => import('../lib/dom.js').Child}
 */
function otherLink(live, { entrant, games }) {
  const code = linkCode() ?? '';
  const other = parseInt(code);
  if (!other || other === entrant) return null;
  const text = t('tour.enter.other_link', { other: entrantNumber(other), own: entrantNumber(entrant) });
  return [h('p', { class: 'notice warn', role: 'alert' }, text), games === 0 && claimForm(live, code)];
}

/** @param {Live} live */
function invitation(live) {
  const { now } = live;
  const code = linkCode();
  if (code)
    return panel(
      t('tour.enter.invited'),
      h('p', null, t('tour.enter.personal')),
      disclosures(now),
      claimForm(live, code),
    );
  if (now.entry === 'roster') return h('p', { class: 'notice' }, t('tour.enter.roster_only'));
  if (!takesNewcomers(now)) return h('p', { class: 'notice' }, t('tour.enter.closed'));
  return panel(
    t('tour.enter.title'),
    now.status !== 'open' && h('p', null, t('tour.enter.late')),
    disclosures(now),
    entryForm(
      t(now.entry === 'approval' ? 'tour.enter.ask' : 'tour.enter.join'),
      (fields) => live.send({ type: 'join', ...fields }),
      entryInputs(now),
    ),
    (now.conditions?.signed_in || now.conditions?.provider) && h('a', { href: '/account' }, t('account.open')),
  );
}

/** For someone who has qualified, or whom an organiser has invited by their ID. @param {Live} live */
function answerInvitation(live) {
  const { now } = live;
  const qualified = Boolean(now.you?.qualifier);
  const label = t('champ.decline');
  const warning = t(qualified ? 'champ.passes_down' : 'champ.decline_sure');
  const decline = async () => (await confirmDialog(label, warning, label)) && live.send({ type: 'withdraw' });
  return panel(
    t(qualified ? 'champ.qualified' : 'tour.enter.invited'),
    h('p', null, t('champ.answer')),
    disclosures(now),
    entryForm(
      t('champ.accept'),
      (fields) => live.send({ type: 'join', ...fields }),
      entryInputs(now, { byLink: true }),
    ),
    h('div', null, button(label, decline, 'small', { 'data-key': 'decline' })),
  );
}

/**
 * One button, which sends random entropy unless the player types their own.
 * @param {string} label
 * @param {(fields: Record<string, unknown>) => Promise<unknown>} enter
 * @param {ReturnType<typeof entryInputs>} [inputs] What else is asked.
 */
function entryForm(label, enter, inputs = {}) {
  const entropy = textInput(
    t('tour.enter.entropy'),
    { value: randomId(), maxlength: 64 },
    t('tour.enter.entropy_hint'),
  );
  return form(
    async () => (await requirePlayer()) && enter(readAll({ entropy, ...inputs })),
    Object.values(inputs).map((input) => input.node),
    h('button', { class: 'button primary large' }, label),
    h('details', { class: 'small' }, h('summary', null, t('tour.enter.own_entropy')), entropy.node),
  );
}

/** @type {(live: Live, standing: Wire.Standing) => HTMLElement} */
function ownStatus(live, standing) {
  const { now } = live;
  if (standing.status === 'invited' && goesOn(now) && !isNarrowed(now)) return answerInvitation(live);
  const isIn = ['active', 'resting', 'registered', 'pending'].includes(standing.status);
  const rest = restButton(now, (command) => live.send(command));
  return panel(
    t('tour.own.title'),
    otherLink(live, standing),
    h(
      'p',
      { class: 'row' },
      h('strong', null, entrantName(standing)),
      !hasEnded(now) && badge('entrant', standing.status),
    ),
    standing.name_hidden && h('p', { class: 'small' }, t('tour.own.name_hidden')),
    standing.games > 0 &&
      figures([
        [t('tour.column.rank'), num(standing.rank)],
        [t('tour.column.points'), num(standing.points)],
        [t('tour.column.games'), num(standing.games)],
      ]),
    goesOn(now) && nextStep(live, standing.status),
    rest && h('div', null, rest),
    goesOn(now) && isIn && pushOffer(),
    goesOn(now) && isIn && ownAnswer(live),
    !hasEnded(now) && isIn && withdrawButton(live),
  );
}

/** @type {(live: Live, status: string) => import('../lib/dom.js').Child} */
function nextStep(live, status) {
  const { now } = live;
  if (now.you?.game) return linkButton(`/g/${now.you.game}`, t('tour.own.to_table'), 'primary large');
  const opens = checkInOpensAt(now);
  if (status === 'registered' && opens)
    return h('p', null, rich('tour.own.check_in_opens', { time: zonedTime(opens) }));
  /** @type {(type: string, inputs?: ReturnType<typeof entryInputs>) => HTMLElement} */
  const act = (type, inputs) => entryForm(t(`tour.own.do_${type}`), (fields) => live.send({ type, ...fields }), inputs);
  if (now.you?.place_lost && (status === 'withdrawn' || status === 'replaced'))
    return [
      h('p', null, t('tour.own.replaced')),
      now.entry === 'open' && takesNewcomers(now) && act('join', entryInputs(now)),
    ];
  return [
    h('p', null, t(`tour.own.${status}`)),
    status === 'registered' && act('check_in'),
    (status === 'withdrawn' || status === 'no_show') && act('join'),
  ];
}

/** The entrant's answer to the question, which the server sends only until they are seated. @param {Live} live */
function ownAnswer(live) {
  const { question = '', you } = live.now;
  if (!question) return null;
  function open() {
    const answer = answerInput(question, you?.answer);
    const save = () => live.send({ type: 'join', answer: answer.read() });
    const submit = h('button', { class: 'button primary' }, t('season.save'));
    live.closeOnWrite(openDialog(t('tour.own.change_answer'), form(save, answer.node, submit)));
  }
  return [
    you?.answer && h('div', null, h('h3', null, t('tour.own.answer')), written(you.answer)),
    h('div', null, button(t('tour.own.change_answer'), open, 'small', { 'data-key': 'answer' })),
  ];
}

/** @param {Live} live */
function withdrawButton(live) {
  const label = t('tour.own.withdraw');
  const passesDown = live.now.you?.qualifier && live.now.status === 'open';
  const warning = t(
    passesDown ? 'champ.passes_down' : restCommand(live.now) ? 'rest.instead' : 'tour.own.withdraw_sure',
  );
  const withdraw = async () => (await confirmDialog(label, warning, label)) && live.send({ type: 'withdraw' });
  return h('div', null, button(label, withdraw, 'small', { 'data-key': 'withdraw' }));
}
