import { get, getAll } from '../lib/api.js';
import { onChange } from '../lib/changes.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { setTitle, showPage } from '../lib/router.js';
import { field, messagePage, showError } from '../lib/ui.js';
import { createReview } from '../review/panel.js';
import { retryPanel } from '../review/retry.js';
import { nameOf } from '../table/names.js';
import { createTable } from '../table/table.js';
import { linkButton, panel, tableName } from '../tournament/parts.js';
import { followRuling } from '../tournament/ruling.js';
import { copyField } from '../watch/addresses.js';
import { createCharts } from '../watch/replay-charts.js';
import { createControls } from '../watch/replay-controls.js';
import { recordPanel, secretsOf } from '../watch/replay-panels.js';
import { turningPoints, turnList } from '../watch/replay-turns.js';
import { phaseName } from '../watch/secrets.js';
import { talkLog } from '../watch/talk.js';

/** Browsers refuse a page that rewrites its address at the pace of a held key. */
const ADDRESS_MS = 150;

/** @type {import('../lib/router.js').Page['mount']} */
export async function mount(root, context) {
  const { params, query, signal } = context;
  setTitle(t('result.replay'));
  /** @type {Wire.View} */
  const last = await get(`/v1/games/${params.id}`, { signal });
  if (last.phase !== 'over') return void fill(root, notYet(params.id));
  if (!last.round) return void fill(root, messagePage(t('result.abandoned'), t('lobby.closed')));

  const eyes = eyeSelect(last, query.get('seat'));
  const load = () =>
    getAll(`/v1/games/${params.id}/replay${eyes.value === 'none' ? '' : `?seat=${eyes.value}`}`, 'moments', signal);
  let eye = eyes.value;
  /** @type {[Wire.Moment[], Wire.Message[], Wire.Tournament | null]} */
  const [first, chat, tournament] = await Promise.all([
    load(),
    getAll(`/v1/games/${params.id}/replay/chat`, 'messages', signal).catch(goOnWithout([])),
    last.origin?.tournament
      ? get(`/v1/tournaments/${last.origin.tournament}`, { signal }).catch(goOnWithout(null))
      : null,
  ]);
  drawAgainOnChange(last, chat, signal);
  let moments = first;
  let index = Math.max(
    0,
    moments.findIndex(({ view }) => String(view.step) === query.get('step')),
  );

  const [turns, charts] = [turningPoints(moments), createCharts(moments)];
  const marked = [...new Set(turns.map((turn) => turn.index))];
  const controls = createControls(
    moments.length,
    marked,
    (to, playing) => show(to, playing && to === index + 1),
    signal,
  );
  const table = createTable({ signal, clock: false, suspense: true, onRest: controls.rest });
  const [secrets, link, turning, talk] = [h('div', { class: 'stack' }), h('div'), h('div'), h('div')];
  const spoken = h('p', { class: 'sr-only', role: 'status' });
  const review = createReview(last, { go, retry, signal });
  const retrying = h('div');
  const screen = h('div', { class: 'watch-screen' }, table.element);
  let addressing = 0;
  signal.addEventListener('abort', () => clearTimeout(addressing));

  /** @type {(to: number, animate: boolean) => void} */
  function show(to, animate) {
    index = to;
    const { view, moves, at } = moments[index];
    controls.show(index, phaseName(view));
    table.show(view, { moves, animate });
    if (!table.isPlaying()) controls.rest();
    fill(spoken, phaseName(view));
    fill(secrets, secretsOf(moments[index]));
    fill(
      turning,
      turnList(turns, moments, index, (turn) => show(turn, false)),
    );
    const said = chat.filter((message) => view.phase === 'over' || Date.parse(message.at) <= Date.parse(at));
    fill(talk, talkLog(said, view.seats));
    charts.show(view);
    review.show(view.step);
    fill(retrying);
    const address = new URL(location.href);
    address.searchParams.set('seat', eye);
    address.searchParams.set('step', String(view.step));
    fill(link, copyField(t('replay.link'), address.href));
    clearTimeout(addressing);
    addressing = setTimeout(() => history.replaceState(null, '', address), ADDRESS_MS);
  }

  /** @param {number} step */
  function go(step) {
    controls.stop();
    show(
      moments.findIndex(({ view }) => view.step === step),
      false,
    );
    screen.scrollIntoView();
  }

  /**
   * Goes back to a move, and shows only what its seat knew.
   * @type {(seat: number, move: Wire.Decision) => Promise<void>}
   */
  async function retry(seat, move) {
    eyes.value = String(seat);
    if (eye !== eyes.value) await changeEye();
    if (eye !== String(seat)) return;
    go(move.step);
    const question = retryPanel(move, moments[index].view, () => (fill(retrying), review.element.scrollIntoView()));
    fill(retrying, question);
    question.focus({ preventScroll: true });
    question.scrollIntoView({ block: 'end' });
  }

  /** The seat that is looked through, or else the viewer's own. */
  const reviewed = () => (/^\d/.test(eye) ? Number(eye) : last.you?.seat);

  async function changeEye() {
    const [wanted, before] = [eyes.value, reviewed()];
    const loaded = await load().catch(showError);
    if (wanted !== eyes.value || signal.aborted) return;
    if (loaded) [eye, moments] = [wanted, loaded];
    eyes.value = eye;
    show(index, false);
    if (reviewed() !== before) void review.load(reviewed());
  }
  eyes.addEventListener('change', changeEye);

  const origin = last.origin?.tournament && h('a', { href: `/t/${last.origin.tournament}` }, tableName(last.origin));
  fill(
    root,
    h(
      'div',
      { class: 'watch replay' },
      h(
        'div',
        { class: 'watch-top' },
        h('div', { class: 'watch-title' }, h('h1', null, t('result.replay')), origin),
        field(t('replay.eye'), eyes),
      ),
      h(
        'div',
        { class: 'stack tight' },
        last.origin?.tournament && followRuling(last.origin, signal),
        controls.element,
        screen,
        retrying,
        h('p', { class: 'replay-keys muted small' }, t('replay.keys')),
        spoken,
        review.element,
        panel(t('replay.turns'), turning),
      ),
      h(
        'div',
        { class: 'watch-side' },
        chat.length > 0 && panel(t('watch.talk'), talk),
        panel(t('watch.secrets'), secrets, link),
        recordPanel(last, tournament),
      ),
      panel(t('replay.charts'), charts.element),
    ),
  );
  show(index, false);
  const wantsReview = location.hash === '#review';
  void review.load(reviewed()).then(() => wantsReview && review.element.scrollIntoView());
}

/**
 * Names and lines can change after the game. The address keeps the step and the seat, so the page can start afresh.
 * @type {(view: Wire.View, chat: Wire.Message[], signal: AbortSignal) => void}
 */
function drawAgainOnChange(view, chat, signal) {
  /** @type {(view: Wire.View, chat: Wire.Message[]) => string} */
  const words = ({ seats }, lines) => JSON.stringify([seats.map(nameOf), lines]);
  async function compare() {
    const path = `/v1/games/${view.game}`;
    const now = await Promise.all([
      get(path, { signal }),
      getAll(`${path}/replay/chat`, 'messages', signal).catch(() => chat),
    ]);
    if (words(...now) !== words(view, chat)) await showPage();
  }
  onChange(['players'], compare, signal);
}

/**
 * For a part that the replay can do without.
 * @template T
 * @param {T} standIn
 */
const goOnWithout = (standIn) => (/** @type {unknown} */ error) => {
  showError(error);
  return standIn;
};

/** @type {(view: Wire.View, wanted: string | null) => HTMLSelectElement} */
function eyeSelect({ seats }, wanted) {
  const eyes = [
    ['all', t('replay.all')],
    ['none', t('replay.spectator')],
    ...seats.map((seat, number) => [String(number), nameOf(seat)]),
  ];
  return h(
    'select',
    null,
    eyes.map(([value, label]) => h('option', { value, selected: value === wanted }, label)),
  );
}

/** @param {string} game */
const notYet = (game) =>
  h(
    'div',
    { class: 'page narrow center' },
    h('h1', null, t('result.replay')),
    h('p', null, t('replay.not_yet')),
    linkButton(`/g/${game}`, t('tour.watch'), 'primary'),
  );
