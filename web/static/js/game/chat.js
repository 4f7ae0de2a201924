import { icon } from '../lib/art.js';
import { fill, h, redraw } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { me } from '../lib/session.js';
import { action, button, openDialog } from '../lib/ui.js';
import { messageText, nameTag } from '../table/names.js';
import { readsChat } from './feed.js';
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
  const chat = { element, show, hear, toEnd, wordsOf, onHeard: (/** @type {Wire.Message} */ message) => void message };
  mutes.addEventListener('change', drawAll, { signal: sitting.signal });

  /** Those who are muted, or who erased themselves. */
  const silenced = () => [
    ...mutedPlayers(),
    ...sitting
      .view()
      .seats.filter((seat) => !seat.name)
      .map((seat) => seat.player),
  ];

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
    const silent = silenced();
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
    const audible = fresh.filter(({ player }) => !silenced().includes(player));
    const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    if (inOrder) lines.append(...audible.map(drawLine));
    else drawAll();
    while (lines.childElementCount > MOST_SHOWN) lines.firstElementChild?.remove();
    if (atEnd) toEnd();
    if (!old) audible.forEach((message) => chat.onHeard(message));
  }

  let erased = 0;
  /** @param {Wire.View} view */
  function show(view) {
    element.hidden = !readsChat(view);
    const status = mySeat(view)?.status;
    const speaks = status === 'alive' || (Boolean(status) && view.phase === 'over');
    redraw(foot, speaks, () => (speaks ? composer(sitting) : h('p', { class: 'small muted' }, t('chat.read_only'))));
    const nameless = view.seats.filter((seat) => !seat.name).length;
    if (nameless !== erased) drawAll();
    erased = nameless;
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
  async function submit() {
    const text = input.value;
    if (!text.trim()) return;
    await sitting.send({ type: 'say', text });
    // Until it is sent the text stays, and so does whatever was typed after it.
    if (input.value.startsWith(text)) input.value = input.value.slice(text.length);
  }
  return h(
    'form',
    { class: 'row', onsubmit: action(submit) },
    button(t('chat.phrases'), () => openPhrases(sitting), 'small'),
    input,
    h('button', { class: 'icon-button', 'aria-label': t('chat.send') }, icon('send')),
  );
}

/** @param {import('./sitting.js').Sitting} sitting */
function openPhrases(sitting) {
  const view = sitting.view();
  const others = view.seats.filter((seat) => seat.status === 'alive' && seat !== mySeat(view));
  /** @type {(label: import('../lib/dom.js').Child, phrase: string, player?: string) => HTMLElement} */
  const say = (label, phrase, player) =>
    button(label, () => (dialog.close(), sitting.send({ type: 'say', phrase, player })), 'small');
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
