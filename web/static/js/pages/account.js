import { openTransfer, otherPlayerList } from '../account/devices.js';
import { keepButtons, settleOffer } from '../account/keep.js';
import { keyList } from '../account/keys.js';
import { pushPanel } from '../account/notifications.js';
import { providerName } from '../account/provider.js';
import { ApiError, get, request } from '../lib/api.js';
import { writeCookie } from '../lib/cookie.js';
import { fill, h } from '../lib/dom.js';
import { dateTime, t } from '../lib/i18n.js';
import { nameInput, noteName, rename, signOutOthers } from '../lib/identity.js';
import { navigate, setTitle, showPage } from '../lib/router.js';
import { forgetPlayer, me, session } from '../lib/session.js';
import { button, confirmDialog, explain, field, form, toast } from '../lib/ui.js';

/** @type {(title: string, ...children: import('../lib/dom.js').Child[]) => HTMLElement} */
const panel = (title, ...children) => h('section', { class: 'panel stack tight' }, h('h2', null, title), ...children);

/** @type {import('../lib/router.js').Page['mount']} */
export async function mount(root, { signal }) {
  if (!me()) return navigate('/sign-in?next=/account', { replace: true });
  session.addEventListener('change', () => showPage(), { signal });
  setTitle(t('account.title'));
  const data = panel(
    t('account.data'),
    button(t('account.export'), download),
    button(t('account.erase'), erase, 'danger'),
  );
  /** @param {...import('../lib/dom.js').Child} parts */
  const draw = (...parts) =>
    fill(root, h('div', { class: 'page narrow' }, h('h1', null, t('account.title')), ...parts, data));
  try {
    noteName(await get('/v1/me', { signal }));
  } catch (error) {
    if (!(error instanceof ApiError && error.code === 'banned')) throw error;
    // Someone who is banned may still take their data, or have it erased.
    return void draw(h('p', { class: 'notice bad' }, explain(error)));
  }
  const links = h(
    'div',
    { class: 'row' },
    h('a', { class: 'button grow', href: '/games' }, t('games.title')),
    h('a', { class: 'button grow', href: `/p/${me()?.id}` }, t('account.rating')),
  );
  const [methods, keys] = await Promise.all([methodsPanel(signal), keyList(signal)]);
  draw(
    links,
    h('div', { class: 'panel' }, nameForm()),
    methods,
    pushPanel(),
    devicesPanel(signal, keys.refresh),
    panel(t('keys.title'), keys.node),
  );
}

function nameForm() {
  const name = nameInput();
  name.autofocus = false;
  name.value = me()?.name ?? '';
  async function save() {
    await rename(name.value);
    toast(t('account.renamed'), 'good');
  }
  const submit = h('button', { class: 'button' }, t('account.rename'));
  return form(save, field(t('name.label'), name, t('name.changes')), submit);
}

/** @param {AbortSignal} signal */
async function methodsPanel(signal) {
  const body = h('div', { class: 'stack tight' });
  const provider = await providerName();

  /** @param {Wire.Method} method */
  function row({ id, kind, added }) {
    async function remove() {
      if (!(await confirmDialog(t(`method.${kind}`), t('account.remove_text'), t('account.remove')))) return;
      await request('DELETE', `/v1/me/sign-ins/${id}`);
      await refresh();
    }
    const since = h('small', null, t('account.added', { time: dateTime(added) }));
    const title = h('span', { class: 'grow' }, t(`method.${kind}`), ' ', since);
    return h('li', { class: 'listing' }, title, button(t('account.remove'), remove, 'small'));
  }

  async function refresh() {
    /** @type {Wire.Method[]} */
    const methods = (await get('/v1/me/sign-ins', { signal })).methods;
    if (methods.length) settleOffer();
    const hasCode = methods.some(({ kind }) => kind === 'recovery');
    fill(
      body,
      methods.length ? h('ul', { class: 'methods plain' }, methods.map(row)) : h('p', null, t('keep.text')),
      keepButtons({ provider, hasCode }, refresh),
    );
  }
  await refresh();
  return panel(t('keep.title'), body);
}

/** @type {(signal: AbortSignal, onSignedOut: () => Promise<void>) => HTMLElement} */
function devicesPanel(signal, onSignedOut) {
  async function others() {
    await signOutOthers();
    toast(t('account.signed_out_others'), 'good');
    await onSignedOut();
  }
  return panel(
    t('account.devices'),
    button(t('account.transfer'), openTransfer),
    button(t('account.sign_out_others'), others),
    h('p', { class: 'small muted' }, t('account.sign_out_others_text')),
    button(t('account.sign_out'), signOut),
    otherPlayerList(signal),
  );
}

/** @param {Wire.Player} player */
async function leaveAs(player) {
  await navigate('/');
  forgetPlayer(player);
  await writeCookie();
}

async function signOut() {
  const player = me();
  const text = (await get('/v1/me')).signed_in ? t('account.sign_out_kept') : t('account.sign_out_guest');
  if (player && (await confirmDialog(t('account.sign_out'), text, t('account.sign_out_yes')))) await leaveAs(player);
}

async function download() {
  const file = URL.createObjectURL(await get('/v1/me/export', { as: 'blob' }));
  h('a', { href: file, download: 'hellapagos-player.json' }).click();
}

async function erase() {
  const player = me();
  if (!player || !(await confirmDialog(t('account.erase'), t('account.erase_text'), t('account.erase_yes')))) return;
  await request('DELETE', '/v1/me').catch((error) => {
    // That is the answer to a second try, after the first one's reply was lost.
    if (error.code !== 'unauthenticated') throw error;
    return get(`/v1/players/${player.id}`).then(
      ({ name }) => name && Promise.reject(error),
      () => {},
    );
  });
  await leaveAs(player);
  toast(t('account.erased'), 'good');
}
