import { restartTips } from '../game/coach.js';
import { create, get } from '../lib/api.js';
import { icon, piece, portrait } from '../lib/art.js';
import { dealAndStart } from '../lib/deals.js';
import { fill, h } from '../lib/dom.js';
import { asciiDigits, t } from '../lib/i18n.js';
import { requirePlayer, signInLink } from '../lib/identity.js';
import { navigate } from '../lib/router.js';
import { me } from '../lib/session.js';
import { action, button, form } from '../lib/ui.js';
import { myTables } from '../shell/own-games.js';
import { publicTables } from '../shell/tables.js';
import { createVista } from '../table/vista.js';
import { nextEvents } from '../tournament/cards.js';

const CAST = ['sailor', 'forager', 'elder', 'dowser', 'lookout', 'diplomat'];
/** Bots don't mind waiting while a newcomer reads the rules. */
const QUICK_GAME = {
  preset: 'contest',
  timers: { choose: 180, vote: 180, board: 180 },
  bots: ['normal', 'normal', 'normal', 'normal'],
};
/** A short game with no hurry: there is time to read every tip. */
const GUIDED_GAME = {
  preset: 'long',
  options: { boat_wood: 9 },
  timers: { choose: 3600, vote: 3600, board: 3600 },
  bots: ['easy', 'easy', 'easy', 'easy'],
};

/** @type {import('../lib/router.js').Page['mount']} */
export function mount(root, { signal }) {
  const vista = createVista();
  vista.showBoat({ wood: 12, needed: 12, seats: 4, aboard: ['fisher', 'medic', 'carpenter', 'scout'] });
  const guided = () => (restartTips(), host(GUIDED_GAME));
  const ways = h(
    'div',
    { class: 'ways' },
    way(piece('parrot'), 'guide', guided),
    way(piece('boat'), 'friends', () => host({ preset: 'contest' })),
    way(piece('star'), 'quick', async () => (await requirePlayer()) && navigate('/quick')),
  );
  const more = h(
    'nav',
    { class: 'row home-more', 'aria-label': t('home.more') },
    h('a', { class: 'button grow', href: '/tournaments' }, icon('trophy'), t('home.tournaments')),
    h('a', { class: 'button grow', href: '/leaderboard' }, icon('chart'), t('home.leaderboard')),
    me()
      ? h('a', { class: 'button grow', href: '/games' }, icon('history'), t('games.title'))
      : signInLink(t('sign_in.title'), 'button grow'),
  );
  const heading = h(
    'div',
    { class: 'stack tight center' },
    h('p', { class: 'cast' }, CAST.map(portrait)),
    h('h1', null, t('app.name')),
    h('p', { class: 'pitch' }, t('home.pitch')),
  );
  const play = button([icon('play'), t('home.play')], () => host(QUICK_GAME), 'primary large');
  const about = h('a', { class: 'center small', href: '/about' }, t('about.link'));
  const lower = h('div', { class: 'columns' }, h('div', { class: 'stack' }, codeForm(), more), publicTables(signal));
  fill(
    root,
    h(
      'div',
      { class: 'home' },
      vista.element,
      h('div', { class: 'page' }, heading, myTables(signal), play, ways, nextEvents(signal), lower, about),
    ),
  );
}

/** @type {(art: Element, name: string, task: () => unknown) => HTMLElement} */
const way = (art, name, task) =>
  h(
    'button',
    { type: 'button', class: 'button way', onclick: action(task) },
    art,
    h('span', null, t(`home.${name}`), ' ', h('small', null, t(`home.${name}_text`))),
  );

/**
 * Makes a table and goes there. One with bots starts at once.
 * @param {Wire.Settings & {bots?: string[]}} settings
 */
async function host(settings) {
  if (!(await requirePlayer())) return;
  const { id } = await create('/v1/games', settings);
  if (settings.bots) await dealAndStart(id);
  await navigate(`/g/${id}`);
}

function codeForm() {
  const code = h('input', {
    id: 'code',
    class: 'grow',
    required: true,
    dir: 'ltr',
    autocomplete: 'off',
    autocapitalize: 'characters',
    spellcheck: 'false',
  });
  async function go() {
    const typed = asciiDigits(code.value).replace(/\s/g, '');
    const pasted = /\/[gj]\/[\w-]+/.exec(typed)?.[0];
    await navigate(pasted ?? `/g/${(await get(`/v1/codes/${encodeURIComponent(typed)}`)).game}`);
  }
  const row = h('div', { class: 'row' }, code, h('button', { class: 'button' }, t('home.code_go')));
  return h('div', { class: 'panel' }, form(go, h('h2', null, h('label', { for: 'code' }, t('home.code'))), row));
}
