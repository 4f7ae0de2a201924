// The event's own chat, for its entrants and organisers.
import { mutedPlayers, mutes, moderation } from '../game/people.js';
import { ApiError, get, post, randomId } from '../lib/api.js';
import { icon } from '../lib/art.js';
import { connection } from '../lib/connection.js';
import { fill, h, redraw } from '../lib/dom.js';
import { dateTime, t } from '../lib/i18n.js';
import { me } from '../lib/session.js';
import { action, button, openDialog, showError, toast } from '../lib/ui.js';
import { orderButton } from './console/ask.js';
import { hearOrAsk } from './live.js';
import { entrantName, timeSpan } from './parts.js';

/** @typedef {import('./live.js').Live} Live */

const EARLIER = 50;
const MOST_KEPT = 500;
const LONGEST_TEXT = 500;

/** It is there only while the reader may read it. @param {Live} live */
export function chatPanel(live) {
  let shown = new AbortController();
  return live.part(
    (now) => Boolean(now.you?.chat),
    (now) => {
      shown.abort();
      shown = new AbortController();
      return now.you?.chat && chat(live.until(shown.signal));
    },
  );
}

/** @param {Live} live */
function chat(live) {
  const path = `${live.path}/chat`;
  /** @type {Wire.EventMessage[]} */
  let messages = [];
  /** The messages are all those that follow this ID, up to `until`. */
  let after = 0;
  let until = 0;
  let edition = '';
  let slowSeconds = 0;
  const lines = h('div');
  const log = h('div', { class: 'event-chat', role: 'log', tabindex: 0, 'aria-label': t('chat.log') }, lines);
  const hint = h('p', { class: 'small muted' });

  /** Takes the latest messages, which replace those that they overlap: some may have been erased. @param {Wire.EventChat} page */
  function hear(page) {
    const follows = page.edition === edition && page.after <= until && messages.length < MOST_KEPT;
    edition = page.edition;
    messages = [...(follows ? messages.filter(({ id }) => id <= page.after) : []), ...page.messages];
    after = follows ? Math.min(after, page.after) : page.after;
    until = page.messages.at(-1)?.id ?? page.after;
    slowSeconds = page.slow_seconds;
    const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    draw();
    if (atEnd) log.scrollTop = log.scrollHeight;
  }

  async function loadEarlier() {
    const from = Math.max(after - EARLIER, 0);
    /** @type {Wire.EventChat} */
    const page = await get(`${path}?after=${from}&limit=${EARLIER}`, { signal: live.signal });
    messages = [...page.messages.filter(({ id }) => id <= after), ...messages];
    after = from;
    draw();
  }

  const earlier = button(t('tour.chat.earlier'), loadEarlier, 'small');
  const list = h('ol', { class: 'plain' });
  const muted = h('p', { class: 'small muted' });
  const empty = h('p', { class: 'muted small' }, t('tour.chat.empty'));
  fill(lines, earlier, list, empty, muted);
  /** Lines that stay the same keep their node, so that a screen reader reads only what is new. @type {Map<string, HTMLElement>} */
  let nodes = new Map();

  function draw() {
    const silenced = mutedPlayers();
    const audible = messages.filter(({ player }) => !silenced.includes(player));
    const keys = audible.map((message) => JSON.stringify(message));
    for (const [key, node] of nodes) if (!keys.includes(key)) node.remove();
    nodes = new Map(keys.map((key, index) => [key, nodes.get(key) ?? line(live, audible[index])]));
    [...nodes.values()].forEach((node, index) => {
      if (list.children[index] !== node) list.insertBefore(node, list.children[index] ?? null);
    });
    const unheard = silenced.flatMap((player) => messages.find((message) => message.player === player) ?? []);
    redraw(
      muted,
      unheard,
      () => unheard.length > 0 && [t('tour.chat.unheard'), ...unheard.map((one) => [' ', speaker(live, one)])],
    );
    earlier.hidden = after === 0;
    empty.hidden = audible.length > 0;
    fill(hint, slowSeconds > 0 && t('tour.chat.slow', { time: timeSpan(slowSeconds) }));
  }

  const refresh = () => get(path, { signal: live.signal, attempts: 1 }).then(hear, () => {});
  hearOrAsk(`event-chat/${live.now.id}`, { hear, ask: refresh, now: () => live.now }, live.signal);
  mutes.addEventListener('change', draw, { signal: live.signal });
  draw();

  const composer = composerFor(path, () => connection() || refresh());
  const foot = h('div');
  live.watch(() => {
    const access = live.now.you?.chat ?? 'ended';
    redraw(foot, access, () =>
      access === 'open' ? composer : h('p', { class: 'small muted' }, t(`tour.chat.closed.${access}`)),
    );
  });
  return h('section', { class: 'panel stack tight' }, h('h2', null, t('tour.chat.title')), log, foot, hint);
}

/** @type {(live: Live, message: Wire.EventMessage) => HTMLElement} */
function speaker(live, message) {
  const { entrant = 0 } = message;
  const name = () => entrantName({ ...message, entrant });
  function open() {
    const dialog = openDialog(
      name(),
      moderation({ path: `${live.path}/chat` }, message),
      live.now.you?.organiser && entrant > 0 && orderButton(live, 'mute', { about: name(), fixed: { entrant } }),
    );
    live.closeOnWrite(dialog);
  }
  if (message.player === me()?.id) return h('strong', null, name());
  return h('button', { type: 'button', class: 'speaker', onclick: open }, name());
}

/** @type {(live: Live, message: Wire.EventMessage) => HTMLElement} */
const line = (live, message) =>
  h(
    'li',
    { class: ['said', message.player === me()?.id && 'mine'], title: dateTime(message.at) },
    speaker(live, message),
    ' ',
    message.organiser && [h('span', { class: 'badge warn' }, t('tour.chat.organiser')), ' '],
    h('bdi', null, message.text),
  );

/** @type {(path: string, onSent: () => unknown) => HTMLElement} */
function composerFor(path, onSent) {
  const input = h('input', {
    class: 'grow',
    dir: 'auto',
    maxlength: LONGEST_TEXT,
    autocomplete: 'off',
    enterkeyhint: 'send',
    'aria-label': t('chat.message'),
    placeholder: t('chat.placeholder'),
  });
  /** A text that is sent again keeps its ID, so it counts once. */
  let sending = { id: '', text: '' };
  async function submit() {
    const text = input.value;
    if (!text.trim()) return;
    if (sending.text !== text) sending = { id: randomId(), text };
    await post(path, sending);
    sending = { id: '', text: '' };
    if (input.value.startsWith(text)) input.value = input.value.slice(text.length);
    await onSent();
  }
  /** @param {unknown} error */
  const onError = (error) =>
    error instanceof ApiError && error.code === 'rate_limited' ? toast(t('tour.chat.wait'), 'warn') : showError(error);
  return h(
    'form',
    { class: 'row event-chat-form', onsubmit: action(submit, onError) },
    input,
    h('button', { class: 'icon-button', 'aria-label': t('chat.send') }, icon('send')),
  );
}
