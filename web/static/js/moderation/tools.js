// Reporting a player or a tournament, and what a moderator can do about those and a season.
import { get, post } from '../lib/api.js';
import { onChange } from '../lib/changes.js';
import { h, redraw } from '../lib/dom.js';
import { has, t } from '../lib/i18n.js';
import { requirePlayer } from '../lib/identity.js';
import { me } from '../lib/session.js';
import { button, form, openDialog, toast } from '../lib/ui.js';
import { numberInput, readAll, textInput } from '../tournament/inputs.js';
import { fittingActions, stateBadges } from './state.js';

/** @typedef {import('./state.js').Subject} Subject */

const DAY_S = 86_400;

/**
 * A button that opens a form, and closes it once `send` has succeeded.
 * @param {string} label
 * @param {() => Record<string, import('../tournament/inputs.js').Input<unknown>>} makeInputs
 * @param {(fields: Record<string, unknown>) => Promise<unknown>} send
 * @param {string} [effect] What it will do.
 */
function formButton(label, makeInputs, send, effect) {
  async function open() {
    if (!(await requirePlayer())) return;
    const inputs = makeInputs();
    const submit = async () => {
      await send(readAll(inputs));
      dialog.close();
      toast(t('tour.ask.done'), 'good');
    };
    const nodes = Object.values(inputs).map((input) => input.node);
    const dialog = openDialog(
      label,
      effect && h('p', null, effect),
      form(submit, nodes, h('button', { class: 'button primary' }, label)),
    );
  }
  return button(label, open, 'small', { 'data-key': label });
}

/** @type {(type: string, subject: Subject, state: Wire.SubjectState, done: () => unknown) => HTMLElement} */
export function actionButton(type, subject, state, done) {
  const ban = type === 'ban';
  const inputs = () => ({
    reason: textInput(
      t('moderation.reason'),
      { required: ban, maxlength: 500 },
      ban ? t('moderation.reason_told') : '',
    ),
    ...(ban && { days: numberInput(t('moderation.days'), [1, 3650], undefined, t('moderation.for_good')) }),
  });
  // Naming the ban that is shown keeps a newer one from being lifted unseen.
  const lifts = type === 'unban' ? state.ban : undefined;
  /** @param {Record<string, unknown>} fields */
  async function send({ reason, days }) {
    const seconds = Number(days) * DAY_S || undefined;
    await post('/v1/moderation/actions', { type, ...subject, reason, seconds, ban: lifts });
    await done();
  }
  const effect = has(`moderation.effect.${type}`) ? t(`moderation.effect.${type}`) : '';
  return formButton(t(`moderation.do.${type}`), inputs, send, effect);
}

/** @type {(subject: Subject, state: Wire.SubjectState, done: () => unknown) => HTMLElement[]} */
export const actionButtons = (subject, state, done) =>
  fittingActions(subject, state).map((type) => actionButton(type, subject, state, done));

/** @param {Subject} subject */
function reportButton({ player, tournament }) {
  if (!(player || tournament) || (player && player === me()?.id)) return null;
  const path = player ? `/v1/players/${player}` : `/v1/tournaments/${tournament}`;
  const inputs = () => ({
    reason: textInput(
      t('moderation.report_reason'),
      { rows: 3, required: true, maxlength: 500 },
      t('common.up_to', { max: 500 }),
    ),
  });
  return formButton(t('moderation.report'), inputs, (body) => post(`${path}/reports`, body));
}

/**
 * The foot of a subject's page: a report for anyone, and its state and actions for a moderator.
 * @type {(subject: Subject, signal: AbortSignal) => HTMLElement}
 */
export function pageTools(subject, signal) {
  const actions = h('div', { class: 'row' });
  async function read() {
    const state = await get(`/v1/moderation/subject?${new URLSearchParams(subject)}`, { signal });
    redraw(actions, state, () => [
      stateBadges(state),
      actionButtons(subject, state, read),
      h('a', { href: '/moderation' }, t('moderation.title')),
    ]);
  }
  async function followAsModerator() {
    if (!me() || !(await get('/v1/me', { signal, attempts: 1 })).moderator) return;
    onChange(['moderation', 'players'], read, signal);
    await read();
  }
  // The page is whole without them.
  followAsModerator().catch(() => {});
  return h('div', { class: 'row' }, reportButton(subject), actions);
}
