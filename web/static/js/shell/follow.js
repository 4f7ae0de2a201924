// Takes the player to the tables that the server seats them at, and passes on invitations to a rematch.
import { get, post } from '../lib/api.js';
import { comeBackMs, connection, subscribe } from '../lib/connection.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { noteName } from '../lib/identity.js';
import { navigate } from '../lib/router.js';
import { me, noteBan, session } from '../lib/session.js';
import { button, iconButton } from '../lib/ui.js';
import { sleep } from '../lib/wait.js';
import { noteVisit, recentTables } from './recent.js';

/** How often to ask while the page has no connection. */
const POLL_MS = 4000;
const HIDDEN_POLL_MS = 10_000;
/** Time to see how the last game ended before the next one takes the screen. */
const LINGER_MS = 4000;

/** Fires `soon` when the player is about to be taken from the table that they are at. */
export const departures = new EventTarget();

/** When the page began to show its game's result, or 0. */
let resultShownAt = 0;

/** @param {boolean} shown Whether the table's ending has played out. */
export function noteResult(shown) {
  resultShownAt = shown ? resultShownAt || performance.now() : 0;
}

/** @type {Set<string>} */
const handled = new Set();

const isBare = () => document.body.classList.contains('bare');

export function startFollowing() {
  let following = new AbortController();
  const restart = () => {
    following.abort();
    following = new AbortController();
    follow(following.signal);
  };
  session.addEventListener('change', restart);
  restart();
}

/** @param {AbortSignal} signal */
async function follow(signal) {
  if (!me() || isBare()) return;
  subscribe('me', { onEvent: (event, data) => (event === 'player' ? onPlayer(data) : onTable(data)) }, signal);
  while (!signal.aborted) {
    await sleep((document.hidden ? HIDDEN_POLL_MS : POLL_MS) + comeBackMs(), signal);
    if (signal.aborted || connection()) continue;
    const reply = await get('/v1/me/tables', { signal, attempts: 1 }).catch(() => null);
    (reply?.tables ?? []).forEach(onTable);
  }
}

/** The server has let the player connect, so any ban is over. @param {Wire.Player} player */
function onPlayer(player) {
  noteBan(undefined);
  noteName(player);
}

/** @param {string} game */
const visited = (game) => location.pathname === `/g/${game}` || recentTables().some((visit) => visit.game === game);

/** @param {Wire.Table} table */
async function onTable({ game, origin, away, out }) {
  if (out || handled.has(game) || visited(game) || isBare()) return;
  handled.add(game);
  if (origin?.kind === 'rematch') return offerRematch(game, origin);
  // They may have left it on another device, for a table that needs them more.
  if (away && origin?.kind === 'quick_match') return offer(game, t('follow.left'), () => navigate(`/g/${game}`));
  // An organiser who is playing keeps the console, and plays in another tab.
  if (/^\/t\/[\w-]+\/console/.test(location.pathname) && document.querySelector('.tour-main'))
    return offer(game, t('follow.ready'), async () => {
      open(`/g/${game}`, '_blank');
      document.querySelector('.offer')?.remove();
    });
  const here = () => recentTables().find((visit) => location.pathname === `/g/${visit.game}`);
  if (here()) {
    if (origin?.kind === 'tournament') departures.dispatchEvent(new Event('soon'));
    await sleep(LINGER_MS - (resultShownAt ? performance.now() - resultShownAt : 0));
  }
  if (visited(game)) return;
  // Nobody is pulled out of a game that they are still playing, except to their own tournament's next table.
  if (here()?.live && origin?.kind !== 'tournament')
    return offer(game, t('follow.ready'), () => navigate(`/g/${game}`));
  noteVisit(game, true);
  await navigate(`/g/${game}`);
}

/** @type {(game: string, origin: Wire.Origin) => Promise<void>} */
async function offerRematch(game, origin) {
  // The player who asked for it hears of it too, while on their way there.
  await sleep(1000);
  if (visited(game)) return;
  const watching = new AbortController();
  const accept = async () => navigate(`/g/${(await post(`/v1/games/${origin.game}/rematch`)).id}`);
  const banner = offer(game, t('follow.rematch'), accept);
  /** The invitation lasts only as long as the lobby. @type {(event: string, view: Wire.View) => void} */
  const onEvent = (event, view) => {
    if (event !== 'view') return;
    if (view.phase !== 'lobby') banner.remove();
    if (!banner.isConnected) watching.abort();
  };
  subscribe(`table/${game}`, { onEvent }, watching.signal);
}

/** @type {(game: string, text: string, accept: () => Promise<unknown>) => HTMLElement} */
function offer(game, text, accept) {
  const decline = () => {
    noteVisit(game, false);
    banner.remove();
  };
  const banner = h(
    'aside',
    { class: 'offer panel row', 'data-game': game, 'aria-label': text },
    h('strong', { class: 'grow', role: 'alert' }, text),
    button(t('follow.go'), accept, 'primary small'),
    iconButton('close', t('follow.decline'), decline),
  );
  document.querySelector('.offer')?.remove();
  document.getElementById('page')?.before(banner);
  return banner;
}
