// Moving a player between devices, and a device between players.
import { ApiError, get, post } from '../lib/api.js';
import { onChange } from '../lib/changes.js';
import { h, redraw } from '../lib/dom.js';
import { dateTime, rich, t } from '../lib/i18n.js';
import { navigate, showPage } from '../lib/router.js';
import { forgetPlayer, me, otherPlayers, setAside, setPlayer } from '../lib/session.js';
import { qrCode, shareBox } from '../lib/share.js';
import { button, confirmDialog, openDialog, toast } from '../lib/ui.js';
import { nameTag } from '../table/names.js';
import { settleOffer } from './keep.js';

export async function openTransfer() {
  const { code, expires_at: expiry } = await post('/v1/me/transfers');
  openDialog(
    t('account.transfer'),
    h('p', null, t('account.transfer_text', { time: dateTime(expiry) })),
    h('div', { class: 'stack tight center' }, qrCode(`/transfer#${code}`), h('code', null, code)),
    shareBox(`/transfer#${code}`),
  );
}

/**
 * Plays as someone who has just signed in, and goes on to a page. If the device holds another player, it asks first.
 * @param {Wire.Player} player
 * @param {string | null} [next] A path of this site.
 * @returns {Promise<boolean>} Whether the device now plays as them.
 */
export async function arriveAs(player, next) {
  const current = me();
  if (current && current.id !== player.id) {
    const text = rich('sign_in.switch_text', { current: nameTag(current), name: nameTag(player) });
    if (!(await confirmDialog(t('sign_in.switch_title'), text, t('sign_in.switch_yes')))) return false;
  }
  setPlayer(player);
  // Whoever signs in has a way to, or another device.
  settleOffer();
  await navigate(/^\/(?!sign-in)[\w-]/.test(next ?? '') ? String(next) : '/', { replace: true });
  toast(rich('transfer.done', { name: nameTag(player) }), 'good');
  return true;
}

/**
 * A player under their present name, or nothing if their token has stopped working.
 * @param {Wire.Player} player
 * @returns {Promise<Wire.Player[]>}
 */
async function checked(player) {
  try {
    const { name } = await get('/v1/me', { headers: { Authorization: `Bearer ${player.token}` }, attempts: 1 });
    return [{ ...player, name }];
  } catch (error) {
    if (!(error instanceof ApiError && error.code === 'unauthenticated')) return [player];
    if (error.problem.reason === 'erased') forgetPlayer(player);
    else setAside(player.token);
    return [];
  }
}

/**
 * The players whom a sign-in displaced, each with a button that goes back to them.
 * @param {AbortSignal} signal
 */
export function otherPlayerList(signal) {
  if (!otherPlayers().length) return null;
  const list = h('div', { class: 'stack tight' });
  /** @param {Wire.Player} player */
  const choice = (player) =>
    button(h('span', null, rich('account.switch_to', { name: nameTag(player) })), () => {
      setPlayer(player);
      return showPage();
    });
  async function draw() {
    const others = (await Promise.all(otherPlayers().map(checked))).flat();
    redraw(list, others, () => others.length > 0 && [h('h3', null, t('account.others')), others.map(choice)]);
  }
  draw();
  onChange(['players'], draw, signal);
  return list;
}
