// The console's webhooks: each with its last deliveries, a test, and its removal.
import { create, get, post, request } from '../../lib/api.js';
import { h, redraw } from '../../lib/dom.js';
import { dateTime, list, num, t } from '../../lib/i18n.js';
import { copy } from '../../lib/share.js';
import { button, confirmDialog, form, openDialog, showError, toast } from '../../lib/ui.js';
import { sleep } from '../../lib/wait.js';
import { checkInput, choiceInput, textInput } from '../inputs.js';

/** Deliveries are not in the tournament's log, so no topic tells of them. */
const POLL_MS = 5000;
const FORMATS = ['discord', 'telegram', 'standard'];
const TYPES = 'started round_started table_finished round_finished ruling announcement finished cancelled'.split(' ');
const TONES = { active: 'good', failing: 'warn', off: 'bad' };

/** @param {import('../live.js').Live} live */
export function webhooksTab(live) {
  const path = `${live.path}/webhooks`;
  const cards = h('div', { class: 'stack' });

  async function refresh() {
    /** @type {Wire.Webhook[]} */
    const hooks = (await get(path, { signal: live.signal })).webhooks;
    const opened = [...cards.querySelectorAll('details[open]')].map((details) => details.id);
    redraw(cards, hooks, () =>
      hooks.length
        ? hooks.map((hook) => card(hook, `${path}/${hook.id}`, opened.includes(hook.id), refresh))
        : h('p', { class: 'muted' }, t('hook.none')),
    );
  }

  async function poll() {
    await refresh().catch(showError);
    while (!live.signal.aborted) {
      await sleep(POLL_MS, live.signal);
      if (!document.hidden && cards.childElementCount) await refresh().catch(() => {});
    }
  }
  poll();
  const add = button(t('hook.add'), () => openNew(path, refresh), 'small primary');
  return [h('p', null, t('hook.about')), cards, h('div', null, add)];
}

/** @type {(hook: Wire.Webhook, path: string, open: boolean, refresh: () => Promise<void>) => HTMLElement} */
function card(hook, path, open, refresh) {
  async function test() {
    /** @type {Wire.WebhookDelivery} */
    const delivery = await post(`${path}/test`);
    toast(outcomeOf(delivery), delivery.delivered ? 'good' : 'bad');
    await refresh();
  }
  async function remove() {
    if (!(await confirmDialog(t('hook.remove'), t('hook.remove_text'), t('hook.remove')))) return;
    await request('DELETE', path);
    await refresh();
  }
  const types = hook.types.length === TYPES.length ? [t('hook.all_types')] : hook.types.map(typeName);
  return h(
    'section',
    { class: 'stack tight tour-hook' },
    h(
      'h3',
      { class: 'row' },
      h('bdi', null, hook.host || t('hook.erased')),
      h('span', { class: ['badge', TONES[hook.status]] }, t(`hook.status.${hook.status}`)),
    ),
    h('p', { class: 'small muted' }, t(`hook.format.${hook.format}`), ' · ', list(types)),
    hook.retry_at && h('p', { class: 'notice warn' }, t('hook.retry_at', { time: dateTime(hook.retry_at) })),
    hook.status === 'off' && h('p', { class: 'notice bad' }, t('hook.off_text')),
    hook.deliveries.length > 0 &&
      h(
        'details',
        { id: hook.id, open },
        h('summary', { 'data-key': `deliveries-${hook.id}` }, t('hook.deliveries')),
        h('ol', { class: 'plain small' }, hook.deliveries.map(deliveryRow)),
      ),
    h(
      'div',
      { class: 'row' },
      hook.host && button(t('hook.test'), test, 'small', { 'data-key': `test-${hook.id}` }),
      button(t('hook.remove'), remove, 'small', { 'data-key': `remove-${hook.id}` }),
    ),
  );
}

/** @param {string} type */
const typeName = (type) => t(`hook.type.${type}`);

/** @param {Wire.WebhookDelivery} delivery */
function outcomeOf({ delivered, status = 0, failure }) {
  if (failure) return t(`hook.failure.${failure}`);
  return t(delivered ? 'hook.delivered' : 'hook.refused', { status: num(status) });
}

/** @param {Wire.WebhookDelivery} delivery */
const deliveryRow = (delivery) =>
  h(
    'li',
    { class: 'listing' },
    h(
      'span',
      { class: 'grow' },
      typeName(delivery.type),
      h('br'),
      h('time', { class: 'muted' }, dateTime(delivery.at)),
    ),
    h('span', null, outcomeOf(delivery)),
  );

/** @type {(path: string, refresh: () => Promise<void>) => void} */
function openNew(path, refresh) {
  const format = choiceInput(
    t('hook.format'),
    FORMATS.map((name) => [name, t(`hook.format.${name}`)]),
  );
  const url = textInput(t('hook.url'), { name: 'url', type: 'url', required: true, dir: 'ltr', maxlength: 2048 });
  const hint = h('p', { class: 'small muted tour-hook' });
  const showHint = () => (hint.textContent = t(`hook.hint.${format.read()}`));
  format.node.addEventListener('change', showHint);
  showHint();
  // A large event's tables would flood a chat.
  const boxes = TYPES.map((type) => checkInput(typeName(type), type !== 'table_finished'));

  async function submit() {
    const types = TYPES.filter((_, index) => boxes[index].read());
    if (!types.length) return toast(t('hook.no_types'), 'bad');
    const { secret } = await create(path, { url: url.read(), format: format.read(), types });
    dialog.close();
    if (format.read() === 'standard') showSecret(secret);
    await refresh();
  }
  const choices = h(
    'fieldset',
    null,
    h('legend', null, t('hook.types')),
    boxes.map((box) => box.node),
  );
  const save = h('button', { class: 'button primary' }, t('hook.add'));
  const dialog = openDialog(t('hook.add'), form(submit, format.node, hint, url.node, choices, save));
}

/** @param {string} secret */
function showSecret(secret) {
  const text = h('input', { readonly: true, dir: 'ltr', value: secret, 'aria-label': t('hook.secret') });
  openDialog(
    t('hook.secret'),
    h('p', null, t('hook.secret_text')),
    text,
    button(t('hook.copy_secret'), () => copy(text)),
  );
}
