// A seat's review in the replay: its chance over the game, the moves that cost most, and every option's chance.
import { get } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { rich, t } from '../lib/i18n.js';
import { button, explain, isAbort } from '../lib/ui.js';
import { moveText, nameTag } from '../table/names.js';
import { phaseName } from '../watch/secrets.js';
import { createChart } from './chart.js';
import { percent, whyText } from './words.js';

const MOST_MARKED = 3;

/**
 * @param {Wire.View} last The game's end.
 * @param {{go: (step: number) => void, retry: (seat: number, move: Wire.Decision) => unknown, signal: AbortSignal}} replay
 */
export function createReview(last, { go, retry, signal }) {
  const [title, body] = [h('h2', null, t('review.title')), h('div', { class: 'stack' })];
  const element = h('section', { class: 'review panel stack', id: 'review' }, title, body);
  /** @type {number | undefined} */
  let shown;
  let step = 0;
  let mark = () => {};

  /** @param {number | undefined} seat */
  async function load(seat) {
    [shown, mark] = [seat, () => {}];
    fill(title, seat === undefined ? t('review.title') : rich('review.of', { name: nameTag(last.seats[seat]) }));
    fill(body, h('p', { class: 'muted', role: 'status' }, t(seat === undefined ? 'review.pick' : 'review.working')));
    if (seat === undefined) return;
    try {
      /** @type {Wire.SeatReview} */
      const review = await get(`/v1/games/${last.game}/review?seat=${seat}`, { signal, attempts: 3 });
      if (shown === seat) draw(review);
    } catch (error) {
      if (isAbort(error) || shown !== seat) return;
      const again = button(t('review.reload'), () => load(seat));
      fill(body, h('p', { role: 'alert' }, explain(error)), again);
    }
  }

  /** @param {Wire.SeatReview} review */
  function draw({ seat, moves, sealed }) {
    if (!moves.length) return void fill(body, h('p', { class: 'muted' }, t('review.no_moves')));
    const worst = moves
      .filter(({ mistake }) => mistake)
      .sort((a, b) => b.cost - a.cost)
      .slice(0, MOST_MARKED)
      .sort((a, b) => a.step - b.step);
    const chart = createChart(moves, worst, last.seats[seat].status === 'boarded');
    const cards = worst.map((move, number) => mistake(seat, move, number + 1));
    fill(
      body,
      chart.element,
      cards.length ? h('ol', { class: 'review-mistakes plain' }, cards) : h('p', null, t('review.clean')),
      h('details', null, h('summary', null, t('review.all')), h('ol', { class: 'review-moves plain' }, moves.map(row))),
      h('p', { class: 'muted small' }, t('review.assumes'), sealed && ` ${t('review.sealed')}`),
    );
    mark = () => chart.show(step);
    mark();
  }

  /** @type {(seat: number, move: Wire.Decision, number: number) => HTMLElement} */
  const mistake = (seat, move, number) =>
    h(
      'li',
      { class: 'stack tight' },
      h('h3', null, h('span', { class: 'review-number' }, t('review.number', { number })), ' ', phaseName(move)),
      h('p', null, whyText(move, last.seats)),
      button(t('review.retry'), () => retry(seat, move), 'primary'),
    );

  /** @param {Wire.Decision} move */
  function row(move) {
    const played = JSON.stringify(move.played);
    const options = move.options.map((option) => {
      const mine = JSON.stringify(option.move) === played;
      const text = moveText(option.move, last.seats);
      return h(
        'li',
        { class: [mine && 'played', mine && move.mistake && 'mistake'], vars: { win: option.win } },
        h('span', null, mine ? t(move.missed ? 'review.missed' : 'review.played', { move: text }) : text),
        h('b', null, percent(option.win)),
      );
    });
    const name = button(phaseName(move), () => go(move.step), 'small');
    return h('li', null, name, h('ul', { class: 'plain small' }, options));
  }

  /** @param {number} at The step that the replay is at. */
  function show(at) {
    step = at;
    mark();
  }
  return { element, load, show };
}
