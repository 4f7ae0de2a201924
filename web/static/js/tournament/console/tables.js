// What an organiser sees of a table, and does to it.
import { get } from '../../lib/api.js';
import { h, redraw } from '../../lib/dom.js';
import { isolate, list, rich, t } from '../../lib/i18n.js';
import { button } from '../../lib/ui.js';
import { sleep } from '../../lib/wait.js';
import { checkInput } from '../inputs.js';
import { entrantName, tableName, ticker } from '../parts.js';
import { orderButton } from './ask.js';
import { extendInputs } from './controls.js';
import { openReview } from './review.js';

/** @typedef {import('../live.js').Live} Live */

const GLANCE_MS = 4000;

/** @type {(live: Live, table: Wire.TournamentTable) => import('../../lib/dom.js').Child} */
export function tableTools(live, table) {
  const open = table.status === 'open';
  const fixed = { round: table.round, table: table.table };
  const review = () => openReview(live, fixed, (reviewed) => rulings(live, reviewed));
  return [
    open && holdUp(live, table),
    h(
      'div',
      { class: 'row' },
      open
        ? orderButton(live, 'extend', { about: tableName(table), fixed, inputs: extendInputs })
        : button(t('tour.review.open'), review, 'small'),
      rulings(live, table),
    ),
  ];
}

/** @type {(live: Live, table: Wire.TournamentTable) => Array<HTMLElement | false>} */
export function rulings(live, table) {
  const order = { about: tableName(table), fixed: { round: table.round, table: table.table } };
  return [
    orderButton(live, 'correct', { ...order, inputs: () => ({ winners: winnersInput(table) }) }),
    table.status !== 'void' && orderButton(live, 'void', order),
  ];
}

/** @param {Wire.TournamentTable} table */
function winnersInput({ seats }) {
  const boxes = seats.map((seat) => checkInput(entrantName(seat), seat.won));
  return {
    node: h(
      'fieldset',
      null,
      h('legend', null, t('tour.ask.winners')),
      boxes.map((box) => box.node),
    ),
    read: () => seats.filter((_, index) => boxes[index].read()).map((seat) => seat.entrant),
  };
}

/**
 * How long a table has been playing, and whom it waits for. It follows the game while it is in the page.
 * @type {(live: Live, table: Wire.TournamentTable) => HTMLElement}
 */
function holdUp(live, table) {
  const state = h('p');
  (async () => {
    do {
      /** @type {Wire.View | null} */
      const view = document.hidden
        ? null
        : await get(`/v1/games/${table.game}`, { signal: live.signal, attempts: 1 }).catch(() => null);
      if (view) redraw(state, view.version, () => waitingFor(view));
      await sleep(GLANCE_MS, live.signal);
    } while (state.isConnected && !live.signal.aborted);
  })();
  return h(
    'div',
    { class: 'small muted' },
    h('p', null, rich('tour.console.playing_for', { time: ticker(table.seated_at, { since: true }) })),
    state,
  );
}

/** @param {Wire.View} view */
function waitingFor({ seats, round, deadline }) {
  const slow = seats.filter((seat) => seat.status === 'alive' && !seat.moved && !seat.away);
  if (!deadline || !slow.length) return null;
  const names = list(slow.map(({ name }) => isolate(name || t('common.erased'))));
  return rich('tour.console.waiting_for', { round, names, time: ticker(deadline) });
}
