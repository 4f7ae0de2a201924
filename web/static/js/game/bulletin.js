// A tournament's word to its players, who go from table to table and may never see its page.
import { get } from '../lib/api.js';
import { icon } from '../lib/art.js';
import { h, redraw } from '../lib/dom.js';
import { rich, t } from '../lib/i18n.js';
import { recall, remember } from '../lib/storage.js';
import { iconButton } from '../lib/ui.js';
import { hasEnded, hearOrAsk } from '../tournament/live.js';
import { entrantName } from '../tournament/parts.js';

/**
 * @param {string} id The tournament's.
 * @param {string} game
 * @param {AbortSignal} signal
 */
export function createBulletin(id, game, signal) {
  const [news, next] = [0, 1].map(() => h('div'));
  const element = h('div', { class: 'bulletin', 'aria-live': 'polite' }, news, next);
  let following = new AbortController();
  /** @type {Wire.Tournament | undefined} */
  let now;
  let ended = false;

  function draw() {
    const latest = now?.announcements?.find(({ text }) => text);
    const mark = `${id}/${latest?.number}`;
    const unread = recall('announcement') === mark ? undefined : latest?.text;
    const dismiss = () => (remember('announcement', mark), draw());
    redraw(news, [mark, unread], () => unread && announcement(unread, dismiss));
    // While the tournament has the player at this table, their rank lacks its result.
    const event = ended && now?.you?.game !== game ? now : undefined;
    redraw(next, [event?.status, event?.you?.standing, event?.champion], () => event && outlook(event));
  }

  /** @param {Wire.Tournament | undefined} latest */
  function hear(latest) {
    now = latest;
    draw();
  }

  /** During the game only an organiser's word matters. After it, so does the player's rank. */
  function follow() {
    following.abort();
    following = new AbortController();
    const ask = async () => hear(await get(`/v1/tournaments/${id}`, { signal, attempts: 1 }).catch(() => now));
    hearOrAsk(`${ended ? 'tournament' : 'bulletin'}/${id}`, { hear, ask, now: () => now }, following.signal);
  }
  signal.addEventListener('abort', () => following.abort());
  if (!signal.aborted) follow();

  /** @param {boolean} over Whether the table has shown its ending. */
  function show(over) {
    if (over === ended) return;
    ended = over;
    draw();
    follow();
  }
  return { element, show };
}

/** @type {(text: string, dismiss: () => void) => HTMLElement} */
const announcement = (text, dismiss) =>
  h(
    'div',
    { class: 'notice row' },
    h('p', { class: 'grow', tabindex: 0 }, h('strong', null, t('tour.news.title'), ': '), h('bdi', null, text)),
    iconButton('close', t('common.close'), dismiss),
  );

/**
 * Where the player stands after their game, and what comes next.
 * @param {Wire.Tournament} now
 */
function outlook(now) {
  const standing = now.you?.standing;
  if (!standing) return null;
  const { rank, points, status } = standing;
  const ending = now.champion
    ? rich('tour.own.champion', { name: entrantName(now.champion) })
    : t(`tour.status.${now.status}`);
  return h(
    'div',
    { class: 'notice row' },
    icon('trophy'),
    h(
      'p',
      { class: 'grow' },
      h('strong', null, t('tour.own.rank', { rank, total: now.entrants, points })),
      ' ',
      hasEnded(now) ? ending : t(`tour.own.${status}`),
    ),
  );
}
