// Who runs the tournament, and how its owner gets back in.
import { get, post } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { t } from '../../lib/i18n.js';
import { requirePlayer } from '../../lib/identity.js';
import { showPage } from '../../lib/router.js';
import { me } from '../../lib/session.js';
import { shareBox } from '../../lib/share.js';
import { button, form, openDialog } from '../../lib/ui.js';
import { textInput } from '../inputs.js';
import { hasEnded } from '../live.js';
import { panel, personName } from '../parts.js';
import { orderButton } from './ask.js';
import { clubSettings } from './club.js';
import { saveFile } from './roster.js';

/** @typedef {import('../live.js').Live} Live */

/** @param {Live} live */
export const settingsTab = (live) =>
  live.part(
    (now) => [now.owner, now.organisers, now.you?.owner, now.status, now.no_chat, now.repeat, now.repeated_as],
    (now) => {
      const owner = Boolean(now.you?.owner);
      const endsSeries = now.repeat && !now.repeated_as ? t('tour.cancel.ends_series') : undefined;
      const name = () => ({
        text: textInput(t('tour.edit.name'), { value: live.now.name, required: true, maxlength: 120 }),
      });
      return [
        h('h3', null, t('tour.staff.title')),
        staffList(live, owner),
        owner && [
          h('div', null, orderButton(live, 'add_organiser', { inputs: () => ({ player: playerInput() }) })),
          h('h3', null, t('tour.recovery.title')),
          h('p', null, t('tour.recovery.why')),
          h(
            'div',
            { class: 'row' },
            button(t('tour.recovery.show'), () => fetchRecoveryCode(live), 'small'),
            orderButton(live, 'reset_recovery'),
          ),
        ],
        h('h3', null, t('tour.staff.event')),
        h(
          'div',
          { class: 'row' },
          orderButton(live, 'rename', { inputs: name }),
          ...clubSettings(live),
          owner && !hasEnded(now) && orderButton(live, 'cancel', { kind: 'small danger', about: endsSeries }),
        ),
      ];
    },
  );

/** @type {(live: Live, mayRemove: boolean) => HTMLElement} */
function staffList(live, mayRemove) {
  const helpers = (live.now.organisers ?? []).map((person) =>
    h(
      'li',
      { class: 'row' },
      personName(person),
      mayRemove &&
        orderButton(live, 'remove_organiser', { about: personName(person), fixed: { player: person.player } }),
    ),
  );
  const owner = h(
    'li',
    { class: 'row' },
    personName(live.now.owner),
    h('span', { class: 'badge' }, t('tour.staff.owner')),
  );
  return h('ul', { class: 'plain stack tight' }, owner, helpers);
}

/** Takes the address of a player's page, or their bare ID. */
function playerInput() {
  const { node, read } = textInput(t('tour.staff.player'), { required: true, dir: 'ltr' }, t('tour.staff.player_hint'));
  const id = () => /(?:^|\/p\/)((?:program-)?[a-z2-7]{16})\b/.exec(read())?.[1];
  node.addEventListener('input', ({ target }) =>
    /** @type {HTMLInputElement} */ (target).setCustomValidity(id() ? '' : t('tour.staff.not_a_link')),
  );
  return { node, read: id };
}

/** @param {Live} live */
async function fetchRecoveryCode(live) {
  const reply = await get(`${live.path}/recovery-code?min_version=${live.written}`, { signal: live.signal });
  showRecoveryCode(live.now.id, reply.recovery_code);
}

/** @type {(id: string, code: string) => void} */
export function showRecoveryCode(id, code) {
  const note = `${t('tour.recovery.file')}\n${location.origin}/t/${id}/console\n${code}\n`;
  const dialog = openDialog(
    t('tour.recovery.title'),
    h('p', null, t('tour.recovery.why')),
    h('code', { class: 'tour-code' }, code),
    h(
      'div',
      { class: 'row' },
      button(
        t('tour.recovery.save'),
        () => saveFile(`recovery-${id}.txt`, new Blob([note], { type: 'text/plain' })),
        'grow',
      ),
      button(t('tour.recovery.kept'), () => dialog.close(), 'primary grow'),
    ),
  );
}

/**
 * The console for someone who is not an organiser: the two ways to become one.
 * @param {Live} live
 */
export function lockedOut(live) {
  const code = textInput(t('tour.recovery.title'), { required: true, dir: 'ltr', spellcheck: 'false' });
  async function recover() {
    if (!(await requirePlayer())) return;
    const { version } = await post(`${live.path}/recover`, { code: code.read() });
    const fresh = await get(`${live.path}/recovery-code?min_version=${version}`);
    await showPage();
    showRecoveryCode(live.now.id, fresh.recovery_code);
  }
  const ownLink = live.part(
    () => me()?.id,
    () => (me() ? shareBox(`/p/${me()?.id}`) : button(t('tour.locked.get_link'), requirePlayer)),
  );
  return h(
    'div',
    { class: 'columns' },
    panel(
      t('tour.locked.owner'),
      h('p', null, t('tour.locked.owner_hint')),
      form(recover, code.node, h('button', { class: 'button primary' }, t('tour.locked.recover'))),
    ),
    panel(t('tour.locked.helper'), h('p', null, t('tour.locked.helper_hint')), ownLink),
  );
}
