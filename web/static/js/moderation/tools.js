// Reporting a player or a tournament, and what a moderator can do about either.
import { get, post } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { requirePlayer } from '../lib/identity.js';
import { me } from '../lib/session.js';
import { button, form, openDialog, toast } from '../lib/ui.js';
import { numberInput, readAll, textInput } from '../tournament/inputs.js';

/** @typedef {{player?: string, tournament?: string}} Subject */

const DAY_S = 86_400;

/**
 * A button that opens a form, and closes it once `send` has succeeded.
 * @param {string} label
 * @param {() => Record<string, import('../tournament/inputs.js').Input<unknown>>} makeInputs
 * @param {(fields: Record<string, unknown>) => Promise<unknown>} send
 */
function formButton(label, makeInputs, send) {
  async function open() {
    if (!(await requirePlayer())) return;
    const inputs = makeInputs();
    const submit = async () => {
      await send(readAll(inputs));
      dialog.close();
      toast(t('tour.ask.done'), 'good');
    };
    const nodes = Object.values(inputs).map((input) => input.node);
    const dialog = openDialog(label, form(submit, nodes, h('button', { class: 'button primary' }, label)));
  }
  return button(label, open, 'small');
}

/** @type {(type: string, subject: Subject, done?: () => unknown) => HTMLElement} */
export function actionButton(type, subject, done) {
  const ban = type === 'ban';
  const inputs = () => ({
    reason: textInput(
      t('moderation.reason'),
      { required: ban, maxlength: 500 },
      ban ? t('moderation.reason_told') : '',
    ),
    ...(ban && { days: numberInput(t('moderation.days'), [1, 3650], undefined, t('moderation.for_good')) }),
  });
  return formButton(t(`moderation.do.${type}`), inputs, async ({ reason, days }) => {
    await post('/v1/moderation/actions', { type, ...subject, reason, seconds: Number(days) * DAY_S || undefined });
    await done?.();
  });
}

/**
 * The foot of a player's or a tournament's page: a report for anyone, and the actions for a moderator.
 * @param {Subject} subject
 */
export function pageTools(subject) {
  const path = subject.player ? `/v1/players/${subject.player}` : `/v1/tournaments/${subject.tournament}`;
  const inputs = () => ({
    reason: textInput(
      t('moderation.report_reason'),
      { rows: 3, required: true, maxlength: 500 },
      t('common.up_to', { max: 500 }),
    ),
  });
  const own = subject.player && subject.player === me()?.id;
  const tools = h(
    'div',
    { class: 'row' },
    !own && formButton(t('moderation.report'), inputs, (body) => post(`${path}/reports`, body)),
  );
  /** @param {{moderator?: boolean}} player */
  const addActions = ({ moderator }) => {
    const types = subject.player ? ['ban', 'hide_name'] : ['unlist'];
    const page = h('a', { href: '/moderation' }, t('moderation.title'));
    if (moderator) tools.append(...types.map((type) => actionButton(type, subject)), page);
  };
  // The page is whole without them.
  if (me()) get('/v1/me', { attempts: 1 }).then(addActions, () => {});
  return tools;
}
