// Safari deletes what a page has stored after a week without a visit. A cookie that the server sets outlasts that.
import { post, request } from './api.js';
import { addOtherPlayers, embedded, me, otherPlayers, refusedTokens, session, setAside, setPlayer } from './session.js';
import { recall, remember } from './storage.js';

const MOST_TOKENS = 16;
const REFRESH_AFTER_MS = 24 * 3600 * 1000;

/** What the cookie was last known to hold. @returns {{tokens: string[], at: number} | null} */
const written = () => recall('cookie');

const heldTokens = () =>
  [me()?.token ?? '', ...otherPlayers().map(({ token }) => token), ...refusedTokens()]
    .filter(Boolean)
    .slice(0, MOST_TOKENS);

async function readCookie() {
  /** @type {Wire.Remembered} */
  const { players, refused = [] } = await post('/v1/cookie/tokens', undefined, { attempts: 2 });
  remember('cookie', { tokens: [...players.map(({ token }) => token), ...refused], at: Date.now() });
  remember('cookie_unread', null);
  if (players.length && !me()) setPlayer(players[0]);
  addOtherPlayers(players);
  refused.filter((token) => !heldTokens().includes(token)).forEach(setAside);
}

async function write() {
  // It may hold a player whom this page knows nothing of.
  if (recall('cookie_unread')) await readCookie();
  const [tokens, before] = [heldTokens(), written()];
  if (!tokens.length && !before?.tokens.length) return;
  const fresh = Math.abs(Date.now() - (before?.at ?? 0)) < REFRESH_AFTER_MS;
  if (fresh && String(tokens) === String(before?.tokens)) return;
  await request('PUT', '/v1/cookie', { body: { tokens } });
  remember('cookie', { tokens, at: Date.now() });
}

let writing = Promise.resolve();

/** Makes the cookie hold what the browser holds now. */
export function writeCookie() {
  writing = writing.catch(() => {}).then(write);
  return writing;
}

/** Gets back the players whom storage has lost, and from then on keeps the cookie up to date. */
export async function startCookie() {
  if (embedded) return;
  const lost = written()?.tokens.some((token) => !heldTokens().includes(token)) ?? true;
  if (lost && !me()) {
    remember('cookie_unread', true);
    // If this fails, it is read before it is next written.
    await readCookie().catch(() => {});
  }
  const keep = () => writeCookie().catch(() => {});
  session.addEventListener('stored', keep);
  if (heldTokens().length) keep();
}
