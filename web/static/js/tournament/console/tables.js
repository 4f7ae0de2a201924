// What an organiser sees of a table, and does to it.
import { get } from '../../lib/api.js';
import { h, redraw } from '../../lib/dom.js';
import { list, rich, t } from '../../lib/i18n.js';
import { button } from '../../lib/ui.js';
import { sleep } from '../../lib/wait.js';
import { checkInput } from '../inputs.js';
import { entrantName, knownAs, tableName, ticker } from '../parts.js';
import { orderButton } from './ask.js';
import { extendInputs } from './controls.js';
import { openReview } from './review.js';

/** @typedef {import('../live.js').Live} Live */

const GLANCE_MS = 4000;
/** The games being followed, so that drawing the list again asks the server nothing. @type {Map<string, HTMLElement>} */
const glances = new Map();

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
  const state = glances.get(table.game) ?? h('p');
  if (!glances.has(table.game)) followGame(live, table, state);
  const playing = rich('tour.console.playing_for', { time: ticker(table.seated_at, { since: true }) });
  return h('div', { class: 'small muted' }, h('p', null, playing), state);
}

/** @type {(live: Live, table: Wire.TournamentTable, state: HTMLElement) => Promise<void>} */
async function followGame({ signal }, table, state) {
  glances.set(table.game, state);
  do {
    /** @type {Wire.View | null} */
    const view = document.hidden
      ? null
      : await get(`/v1/games/${table.game}`, { signal, attempts: 1 }).catch(() => null);
    if (view) redraw(state, view.version, () => waitingFor(table, view));
    await sleep(GLANCE_MS, signal);
  } while (state.isConnected && !signal.aborted);
  glances.delete(table.game);
}

/** @type {(table: Wire.TournamentTable, view: Wire.View) => import('../../lib/dom.js').Child} */
function waitingFor(table, { seats, round, deadline }) {
  const slow = seats.filter((seat) => seat.status === 'alive' && !seat.moved && !seat.away);
  if (!deadline || !slow.length) return null;
  const names = list(slow.map((seat) => knownAs(table, seat) || t('common.unnamed')));
  return rich('tour.console.waiting_for', { round, names, time: ticker(deadline) });
}
