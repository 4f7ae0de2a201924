// A tournament's word to its players, who go from table to table and may never see its page.
import { command, get } from '../lib/api.js';
import { icon } from '../lib/art.js';
import { h, redraw } from '../lib/dom.js';
import { num, rich, t } from '../lib/i18n.js';
import { recall, remember } from '../lib/storage.js';
import { iconButton } from '../lib/ui.js';
import { hasEnded, hearOrAsk } from '../tournament/live.js';
import { entrantName, tableName, ticker } from '../tournament/parts.js';
import { restButton, restCommand } from '../tournament/rest.js';

/** @typedef {{key: string, text: string}} News */

const MOST_REMEMBERED = 200;

/** The keys of the news that the player has closed. @returns {string[]} */
const readNews = () => recall('read_news') ?? [];

/**
 * Its element fires `ruling` when an organiser has ruled on a game of the player's.
 * @param {string} id The tournament's.
 * @param {string} game
 * @param {AbortSignal} signal
 */
export function createBulletin(id, game, signal) {
  const [news, message, rulings, own, next, rest] = [0, 1, 2, 3, 4, 5].map(() => h('div'));
  const element = h('div', { class: 'bulletin', 'aria-live': 'polite' }, own, rulings, message, news, next, rest);
  let following = new AbortController();
  /** @type {Wire.Tournament | undefined} */
  let now;
  let ended = false;
  let out = false;

  function draw() {
    /** @param {Wire.Tournament['announcements']} [all] */
    const numbered = (all = []) => all.map(({ number, text }) => ({ key: `${id}/${number}`, text }));
    const earlier = (now?.you?.rulings ?? []).filter((ruling) => ruling.game !== game);
    drawUnread(news, t('tour.news.title'), numbered(now?.announcements));
    drawUnread(message, t('tour.message.title'), numbered(now?.you?.messages));
    drawUnread(rulings, t('tour.ruling.title'), earlier.map(rulingNews));
    const notes = ownNotes(now, ended);
    redraw(own, [notes, now?.you?.calls], () => [
      notes.map((text) => h('p', { class: 'notice warn' }, text)),
      now?.you?.calls && h('p', { class: 'notice warn' }, callLink(id, now.you.calls[0])),
    ]);
    // While the tournament has the player at this table, their rank lacks its result.
    const event = ended && now?.you?.game !== game ? now : undefined;
    const due = out && now && nextRound(now);
    redraw(next, [event?.status, event?.you?.standing, event?.champion, due], () => [
      event && outlook(event),
      due && h('p', { class: 'notice next-round' }, rich(due.text, { ...due, time: due.at ? ticker(due.at) : '' })),
    ]);
    // An arena seats its players again within seconds, so they must be able to say this beforehand.
    const toggle = now && restButton(now, send);
    redraw(rest, [now && restCommand(now), now?.you?.game], () => toggle && h('div', { class: 'notice' }, toggle));
  }

  /** @param {{type: string}} body */
  async function send(body) {
    await command(`/v1/tournaments/${id}/commands`, body);
    hear(await get(`/v1/tournaments/${id}`, { signal }));
  }

  /** @type {(node: HTMLElement, title: string, all: News[]) => void} */
  function drawUnread(node, title, all) {
    const unread = all.filter(({ key, text }) => text && !readNews().includes(key));
    function dismiss() {
      remember('read_news', [...readNews(), ...unread.map(({ key }) => key)].slice(-MOST_REMEMBERED));
      draw();
    }
    redraw(node, unread, () => unread.length > 0 && newsNotice(title, unread, dismiss));
  }

  /** @param {Wire.Tournament | undefined} latest */
  function hear(latest) {
    const ruled = JSON.stringify(latest?.you?.rulings) !== JSON.stringify(now?.you?.rulings);
    now = latest;
    if (ruled) element.dispatchEvent(new Event('ruling', { bubbles: true }));
    draw();
  }

  /** During the game only an organiser's word matters. After it, so does the player's rank. */
  function follow() {
    following.abort();
    following = new AbortController();
    const ask = async () => hear(await get(`/v1/tournaments/${id}`, { signal, attempts: 1 }).catch(() => now));
    hearOrAsk(`${ended || out ? 'tournament' : 'bulletin'}/${id}`, { hear, ask, now: () => now }, following.signal);
  }
  signal.addEventListener('abort', () => following.abort());
  if (!signal.aborted) follow();

  /**
   * @param {boolean} over Whether the table has shown its ending.
   * @param {boolean} waiting Whether the player is out, while the table plays on.
   */
  function show(over, waiting) {
    if (over === ended && waiting === out) return;
    const wasDone = ended || out;
    [ended, out] = [over, waiting];
    draw();
    if (wasDone !== (ended || out)) follow();
  }
  return { element, show };
}

/**
 * What a player must know at once. After the game, the outlook gives their status.
 * @type {(now: Wire.Tournament | undefined, ended: boolean) => string[]}
 */
function ownNotes(now, ended) {
  const { standing, muted, called } = now?.you ?? {};
  const status = standing?.status ?? '';
  return [
    !ended && ['disqualified', 'removed'].includes(status) ? t(`tour.own.${status}`) : '',
    now?.taken_down ? t('tour.taken_down_text') : '',
    muted ? t('tour.own.muted') : '',
    called ? t('tour.call.sent') : '',
  ].filter(Boolean);
}

/**
 * When a player who is out plays again.
 * @param {Wire.Tournament} now
 * @returns {{text: string, at?: string, count?: number} | undefined}
 */
function nextRound(now) {
  if (now.status !== 'running' || now.you?.standing?.status !== 'active') return undefined;
  if (now.next_round_at) return { text: 'out.next_at', at: now.next_round_at };
  if (now.waiting_for_go) return { text: 'tour.waiting_for_go' };
  const stage = now.stages[now.stage - 1];
  if (stage?.format === 'arena') return { text: 'out.next_in_arena' };
  const isLast = now.stage === now.stages.length && stage?.format === 'swiss' && now.stage_round === stage.rounds;
  return now.tables_open ? { text: isLast ? 'out.last_round' : 'out.next_after', count: now.tables_open } : undefined;
}

/** For an organiser who is playing. @type {(id: string, call: Wire.OrganiserCall) => HTMLElement} */
const callLink = (id, call) =>
  h(
    'a',
    { href: `/t/${id}/console`, target: '_blank' },
    rich('tour.call.from', { name: entrantName(call), table: tableName(call) }),
  );

/** @param {Wire.Ruling} ruling */
function rulingNews(ruling) {
  const outcome = ruling.status === 'void' ? 'void' : ruling.won ? 'won' : 'lost';
  return { key: `${ruling.game}/${outcome}`, text: t(`tour.ruling.your_${outcome}`, { table: tableName(ruling) }) };
}

/** @type {(title: string, unread: News[], dismiss: () => void) => HTMLElement} */
const newsNotice = (title, unread, dismiss) =>
  h(
    'div',
    { class: 'notice row' },
    h(
      'p',
      { class: 'grow', tabindex: 0 },
      h('strong', null, title, unread.length > 1 && ` (${num(unread.length)})`, ': '),
      unread.flatMap(({ text }) => [unread.length > 1 && '\n• ', h('bdi', null, text)]),
    ),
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
      rank > 0 && h('strong', null, t('tour.own.rank', { rank, total: now.entrants, points })),
      ' ',
      hasEnded(now) ? ending : t(`tour.own.${status}`),
    ),
  );
}
