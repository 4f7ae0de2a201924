import { randomId } from '../lib/api.js';
import { icon } from '../lib/art.js';
import { fill, h, redraw } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { me } from '../lib/session.js';
import { action, button, openDialog } from '../lib/ui.js';
import { messageText, nameOf, nameTag } from '../table/names.js';
import { readsChat } from './chat-feed.js';
import { moderation, mutedPlayers, mutes } from './people.js';
import { mySeat } from './sitting.js';

const PHRASES = [
  'hello',
  'lets_build',
  'need_water',
  'need_food',
  'vote_no',
  'expel',
  'suspect',
  'trust_me',
  'thanks',
  'sorry',
  'good_game',
];
const ABOUT_SOMEONE = ['expel', 'suspect'];
const MOST_SHOWN = 300;
const LONGEST_TEXT = 500;

/**
 * A table's chat. It lasts from the lobby to the end of the game.
 * @param {import('./sitting.js').Sitting} sitting
 */
export function createChat(sitting) {
  /** @type {Wire.Message[]} */
  let messages = [];
  const lines = h('ol', { class: 'plain' });
  const log = h(
    'div',
    { class: 'chat-log', role: 'log', tabindex: 0, 'aria-label': t('chat.log'), 'data-empty': t('chat.empty') },
    lines,
  );
  const foot = h('div', { class: 'chat-foot' });
  const element = h(
    'section',
    { class: 'chat', 'aria-label': t('chat.title') },
    h('h2', null, t('chat.title')),
    log,
    foot,
  );
  const chat = {
    element,
    show,
    hear,
    keepOnly,
    toEnd,
    wordsOf,
    onHeard: (/** @type {Wire.Message} */ message) => void message,
  };
  mutes.addEventListener('change', drawAll, { signal: sitting.signal });

  /** @param {Wire.Message} message */
  function wordsOf(message) {
    return messageText(message, sitting.view().seats);
  }

  /** @param {Wire.Message} message */
  function drawLine(message) {
    const mine = message.player === me()?.id;
    const person = sitting.view().seats.find((seat) => seat.player === message.player) ?? message;
    const onclick = () => openDialog(nameTag(person), moderation(sitting, person));
    const speaker = mine
      ? nameTag(person)
      : h('button', { type: 'button', class: 'speaker', onclick }, nameTag(person));
    return h('li', { class: ['said', mine && 'mine'] }, speaker, ' ', h('bdi', null, wordsOf(message)));
  }

  function drawAll() {
    const silent = mutedPlayers();
    fill(lines, messages.filter(({ player }) => !silent.includes(player)).map(drawLine));
    toEnd();
  }

  function toEnd() {
    log.scrollTop = log.scrollHeight;
  }

  /** @type {(fresh: Wire.Message[], old: boolean) => void} */
  function hear(fresh, old) {
    const inOrder = fresh[0].id > (messages.at(-1)?.id ?? 0);
    messages = [...messages, ...fresh].sort((a, b) => a.id - b.id).slice(-MOST_SHOWN);
    const audible = fresh.filter(({ player }) => !mutedPlayers().includes(player));
    const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    if (inOrder) lines.append(...audible.map(drawLine));
    else drawAll();
    while (lines.childElementCount > MOST_SHOWN) lines.firstElementChild?.remove();
    if (atEnd) toEnd();
    if (!old) audible.forEach((message) => chat.onHeard(message));
  }

  /**
   * Replaces the lines up to an ID with the server's, since a speaker may have been renamed or erased.
   * @type {(kept: Wire.Message[], upTo: number) => void}
   */
  function keepOnly(kept, upTo) {
    const fresh = [...kept, ...messages.filter(({ id }) => id > upTo)].slice(-MOST_SHOWN);
    if (JSON.stringify(fresh) === JSON.stringify(messages)) return;
    messages = fresh;
    drawAll();
  }

  let drawnNames = '';
  /** @param {Wire.View} view */
  function show(view) {
    element.hidden = !readsChat(view);
    const status = mySeat(view)?.status;
    const speaks = status === 'alive' || (Boolean(status) && view.phase === 'over');
    redraw(foot, speaks, () => (speaks ? composer(sitting) : h('p', { class: 'small muted' }, t('chat.read_only'))));
    const names = JSON.stringify(view.seats.map(nameOf));
    if (names !== drawnNames) drawAll();
    drawnNames = names;
  }
  return chat;
}

/** @param {import('./sitting.js').Sitting} sitting */
function composer(sitting) {
  const input = h('input', {
    class: 'grow',
    dir: 'auto',
    maxlength: LONGEST_TEXT,
    autocomplete: 'off',
    enterkeyhint: 'send',
    'aria-label': t('chat.message'),
    placeholder: t('chat.placeholder'),
  });
  const say = createSayer(sitting);
  async function submit() {
    const text = input.value;
    if (!text.trim()) return;
    await say({ text });
    // Until it is sent the text stays, and so does whatever was typed after it.
    if (input.value.startsWith(text)) input.value = input.value.slice(text.length);
  }
  return h(
    'form',
    { class: 'row', onsubmit: action(submit) },
    button(t('chat.phrases'), () => openPhrases(sitting, say), 'small'),
    input,
    h('button', { class: 'icon-button', 'aria-label': t('chat.send') }, icon('send')),
  );
}

/**
 * Words that are sent again after a failure go under the same ID: the server may have them already.
 * @param {import('./sitting.js').Sitting} sitting
 */
function createSayer(sitting) {
  /** @type {Map<string, string>} */
  const unanswered = new Map();
  return async (/** @type {{text?: string, phrase?: string, player?: string}} */ words) => {
    const key = JSON.stringify(words);
    const id = unanswered.get(key) ?? randomId();
    unanswered.set(key, id);
    await sitting.send({ id, type: 'say', ...words });
    unanswered.delete(key);
  };
}

/** @type {(sitting: import('./sitting.js').Sitting, send: ReturnType<typeof createSayer>) => void} */
function openPhrases(sitting, send) {
  const view = sitting.view();
  const others = view.seats.filter((seat) => seat.status === 'alive' && seat !== mySeat(view));
  /** @type {(label: import('../lib/dom.js').Child, phrase: string, player?: string) => HTMLElement} */
  const say = (label, phrase, player) => button(label, () => (dialog.close(), send({ phrase, player })), 'small');
  /** @param {string} phrase */
  const about = (phrase) =>
    h(
      'fieldset',
      { class: 'row' },
      h('legend', { class: 'small muted' }, t(`phrase_about.${phrase}`, { name: '…' })),
      others.map((seat) => say(nameTag(seat), phrase, seat.player)),
    );
  const dialog = openDialog(
    t('chat.phrases'),
    h('p', { class: 'small muted' }, t('chat.phrases_hint')),
    h(
      'div',
      { class: 'row' },
      PHRASES.filter((phrase) => !ABOUT_SOMEONE.includes(phrase)).map((phrase) => say(t(`phrase.${phrase}`), phrase)),
    ),
    others.length > 0 && view.phase !== 'lobby' && ABOUT_SOMEONE.map(about),
  );
}
