// The screen of a game that has started.
import { portrait } from '../lib/art.js';
import { fill, h, redraw } from '../lib/dom.js';
import { num, rich, t } from '../lib/i18n.js';
import { me } from '../lib/session.js';
import { button, iconButton, toast } from '../lib/ui.js';
import { departures, noteResult } from '../shell/follow.js';
import { nameTag } from '../table/names.js';
import { cardText } from '../table/ruleset.js';
import { createTable } from '../table/table.js';
import { createAttention } from './attention.js';
import { createCoach } from './coach.js';
import { createDock } from './dock.js';
import { createHistory } from './history.js';
import { hostClaim } from './host.js';
import { openMenu } from './menu.js';
import { createOutbox, isSameMove } from './outbox.js';
import { seatTools } from './people.js';
import { isOut, myBar, mySeat } from './sitting.js';

const BUBBLE_MS = 5000;

/** @type {import('../pages/game.js').Screen} */
export function createPlay(sitting, chat) {
  const { signal } = sitting;
  const element = h('div', { class: 'play' });
  const table = createTable({
    signal,
    backlog: true,
    seatTools: (seat) => seatTools(sitting, seat),
    onRest: drawAround,
  });
  const outbox = createOutbox(sitting.feed, drawAround);
  const dock = createDock(sitting, (view, move) => {
    const standing = outbox.status(sitting.view()).move;
    // A double tap is one move. An away player's tap always goes, since it brings them back.
    const repeated =
      view.step === sitting.view().step && standing && isSameMove(standing, move) && !mySeat(sitting.view())?.away;
    if (!repeated) outbox.send(view, move);
    table.skip();
  });
  const history = createHistory(sitting);
  const coach = createCoach(element);
  const attention = createAttention(signal);
  const panes = createPanes(element, chat, history);
  const banner = h('div');
  const role = h('div', { class: 'role' });
  /** @type {ReturnType<typeof import('./bulletin.js').createBulletin> | undefined} */
  let bulletin;
  const { game, you, origin } = sitting.view();
  // The game goes on without the tournament's news.
  if ((you || myBar(sitting.view())) && origin?.tournament) addBulletin(origin.tournament).catch(() => {});

  /** @param {string} tournament */
  async function addBulletin(tournament) {
    bulletin = (await import('./bulletin.js')).createBulletin(tournament, game, signal);
    coach.element.before(bulletin.element);
    drawAround();
  }

  table.hud.append(
    panes.historyButton,
    panes.chatButton,
    iconButton('more', t('game.menu'), () => openMenu(sitting)),
  );
  const middle = h('div', { class: 'middle' }, banner, table.board, role);
  const side = h('div', { class: 'side' }, history.element, chat.element);
  fill(
    element,
    h('h1', { class: 'sr-only' }, t('game.title')),
    table.hud,
    middle,
    panes.bubble,
    coach.element,
    dock.element,
    side,
  );

  /** Everything but the table itself. */
  function drawAround() {
    const view = sitting.view();
    const playing = table.isPlaying();
    const mine = outbox.status(view);
    dock.show(view, mine, playing);
    coach.show(view, playing || Boolean(mine.move));
    if (!playing) history.show(view);
    const ended = view.phase === 'over' && !playing;
    noteResult(ended);
    bulletin?.show(ended, !playing && isOut(view));
    const character = view.step === 1 && mySeat(view)?.character;
    redraw(role, character, () => character && introduction(character, view));
  }

  // The ending takes longer to play out than the next table waits, and the player must see how it went.
  let animate = true;
  departures.addEventListener('soon', () => ((animate = false), table.skip()), { signal });

  let previous = sitting.view();
  /** @param {Wire.View} view */
  function show(view) {
    table.show(view, { animate });
    drawAround();
    attention(view);
    panes.chatButton.hidden = chat.element.hidden;
    const host = view.seats.find((seat) => seat.host)?.player;
    redraw(
      banner,
      [view.paused, host, view.you?.seat, view.host_claim],
      () => view.paused && pauseNotice(sitting, view),
    );
    for (const [number, seat] of view.seats.entries()) {
      if ((seat.reclaimed ?? 0) > (previous.seats[number].reclaimed ?? 0))
        toast(rich('game.reclaimed', { name: nameTag(seat) }), 'warn');
    }
    previous = view;
  }
  return { element, show };
}

/** @type {(sitting: import('./sitting.js').Sitting, view: Wire.View) => HTMLElement | null} */
function pauseNotice(sitting, view) {
  if (!mySeat(view)?.host) return h('div', { class: 'host-claim' }, hostClaim(sitting, view));
  const resume = button(t('game.resume'), () => sitting.send({ type: 'resume' }), 'small');
  return h('div', { class: 'notice row spread' }, t('table.paused'), resume);
}

/** @type {(character: string, view: Wire.View) => Element[]} */
const introduction = (character, view) => [
  portrait(character),
  h(
    'p',
    null,
    h('strong', null, t('game.you_are', { character: t(`character.${character}`) })),
    ' ',
    cardText(view.rules_version, character),
  ),
];

/**
 * On a phone, chat or the history takes the table's place, while the clock and the dock stay.
 * @param {HTMLElement} screen
 * @param {ReturnType<typeof import('./chat.js').createChat>} chat
 * @param {ReturnType<typeof createHistory>} history
 */
function createPanes(screen, chat, history) {
  const historyButton = iconButton('history', t('history.title'), () => toggle('history'));
  const chatButton = iconButton('chat', t('chat.title'), () => toggle('chat'));
  const unread = chatButton.appendChild(h('span', { class: 'unread', 'aria-hidden': true }));
  const bubble = h('div', { class: 'bubble-slot', 'aria-live': 'polite' });
  let count = 0;

  /** @param {string} name */
  function toggle(name) {
    const pane = (screen.dataset.pane = screen.dataset.pane === name ? '' : name);
    historyButton.setAttribute('aria-pressed', String(pane === 'history'));
    chatButton.setAttribute('aria-pressed', String(pane === 'chat'));
    history.toEnd();
    if (pane !== 'chat') return;
    count = 0;
    delete unread.dataset.count;
    chat.toEnd();
  }

  chat.onHeard = (message) => {
    if (screen.dataset.pane === 'chat' || message.player === me()?.id) return;
    unread.dataset.count = num(++count);
    const said = h('p', { class: 'said' }, nameTag(message), ' ', h('bdi', null, chat.wordsOf(message)));
    fill(bubble, bubble.lastElementChild, said);
    setTimeout(() => said.remove(), BUBBLE_MS);
  };
  historyButton.classList.add('pane-button');
  chatButton.classList.add('pane-button', 'chat-button');
  toggle('');
  return { historyButton, chatButton, bubble };
}
