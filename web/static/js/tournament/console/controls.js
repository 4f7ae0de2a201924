// The commands that concern the whole tournament.
import { get } from '../../lib/api.js';
import { serverNow } from '../../lib/clock.js';
import { fill, h } from '../../lib/dom.js';
import { isolate, rich, t } from '../../lib/i18n.js';
import { showError } from '../../lib/ui.js';
import { nameOf } from '../../table/names.js';
import { asSeconds, numberInput, startInput, textInput } from '../inputs.js';
import { hasEnded } from '../live.js';
import { entrantNumber, linkButton, personName, tableName } from '../parts.js';
import { orderButton } from './ask.js';

const MOST_NAMED = 20;

export const extendInputs = () => ({ seconds: asSeconds(numberInput(t('tour.minutes'), [1, 1440], 2)) });

/** @param {import('../live.js').Live} live */
export function controls(live) {
  /** @type {(type: string, kind?: string, inputs?: import('./ask.js').Order['inputs']) => HTMLElement} */
  const order = (type, kind = '', inputs) => orderButton(live, type, { kind, inputs });
  /** @param {Wire.Tournament} now */
  const waits = (now) =>
    now.status === 'running' && (now.waiting_for_go || (Boolean(now.next_round_at) && !awaitsStageTime(now)));
  const announcement = () => ({
    text: textInput(t('tour.ask.announcement'), { rows: 4, required: true, maxlength: 2000 }),
  });
  return live.part(
    (now) => [
      now.status,
      now.taken_down,
      waits(now),
      comingStages(now),
      hasEnded(now) || now.pending,
      isShort(now),
      hasUnready(now),
      now.you?.calls,
    ],
    (now) =>
      !now.taken_down && [
        h(
          'div',
          { class: 'row', role: 'group', 'aria-label': t('tour.console.controls') },
          now.status === 'open' && [
            orderButton(live, 'start', { kind: 'primary', warning: () => leftOut(live) }),
            order('schedule', '', () => ({ starts_at: startInput(live.now.starts_at) })),
          ],
          comingStages(now).map((stage) => stageTimeButton(live, stage)),
          waits(now) && order('go', 'primary'),
          now.status === 'running' && order('pause'),
          now.status === 'paused' && order('resume', 'primary'),
          now.status !== 'open' && !hasEnded(now) && order('extend', '', extendInputs),
          isShort(now) && order('finish'),
          order('announce', '', announcement),
        ),
        hasUnready(now) && unready(now),
        (now.you?.calls ?? []).map((call) => callNotice(live, call)),
        !hasEnded(now) &&
          now.pending > 0 &&
          h(
            'div',
            { class: 'notice warn row' },
            h('p', { class: 'grow' }, t('tour.console.pending', { count: now.pending })),
            linkButton(`/t/${now.id}/console?tab=entrants&status=pending`, t('tour.console.see_them'), 'small'),
            orderButton(live, 'approve', { label: t('tour.console.approve_all'), fixed: { all: true } }),
          ),
      ],
  );
}

/** A go does not shorten that wait. @param {Wire.Tournament} now */
const awaitsStageTime = ({ stages, stage, stage_round }) =>
  stage_round === 0 && Date.parse(stages[stage - 1]?.starts_at ?? '') > serverNow();

/**
 * The numbers of the stages to come that have a start time, and of the next one in any case.
 * @param {Wire.Tournament} now
 */
function comingStages(now) {
  const first = now.stage_round ? now.stage + 1 : now.stage;
  const coming = now.stages
    .map((stage, index) => ({ ...stage, number: index + 1 }))
    .filter(({ number, format, starts_at }) => number >= first && (starts_at || (number > 1 && format !== 'cut')));
  return hasEnded(now) ? [] : coming.filter(({ starts_at }, index) => starts_at || !index).map(({ number }) => number);
}

/** @type {(live: import('../live.js').Live, stage: number) => HTMLElement} */
const stageTimeButton = (live, stage) =>
  orderButton(live, 'schedule', {
    kind: '',
    label: t('tour.do.schedule_stage', { stage }),
    fixed: { stage },
    inputs: () => ({ starts_at: startInput(live.now.stages[stage - 1].starts_at, { stage: true }) }),
  });

/** @param {Wire.Tournament} now */
const isShort = (now) => Boolean(now.waits_for_players_until);

/** @param {Wire.Tournament} now */
const hasUnready = (now) => (now.status === 'open' || isShort(now)) && now.ready < Math.min(now.entrants, 3);

/** Links to those whom a start or a round waits for. @param {Wire.Tournament} now */
function unready(now) {
  const statuses = ['invited', ...(now.check_in ? ['registered'] : []), ...(now.round ? ['withdrawn', 'no_show'] : [])];
  const links = statuses.map((status) =>
    h('a', { href: `/t/${now.id}/console?tab=entrants&status=${status}` }, t(`tour.entrant.${status}`)),
  );
  return h('p', { class: 'notice row' }, t('tour.not_ready'), links);
}

/** Names those whom a start would not seat. @param {import('../live.js').Live} live */
function leftOut(live) {
  /** @param {string} status */
  async function group(status) {
    const { entrants, total } = await get(`${live.path}/entrants?status=${status}&limit=${MOST_NAMED}`);
    const more = total > entrants.length ? [t('tour.flags.more', { count: total - entrants.length })] : [];
    const names = [...entrants.map((/** @type {Wire.Entrant} */ entrant) => isolate(nameOf(entrant))), ...more];
    const title = h('strong', null, t(`tour.start.${status}`, { count: total }));
    return total > 0 && h('p', { class: 'notice warn' }, title, ' ', names.join(t('tables.separator')));
  }
  const node = h('div', { class: 'tour-part', role: 'status' });
  Promise.all(['registered', 'invited', 'pending'].map(group)).then((groups) => fill(node, groups), showError);
  return node;
}

/** @type {(live: import('../live.js').Live, call: Wire.OrganiserCall) => HTMLElement} */
function callNotice(live, call) {
  const name = h('span', null, personName(call), ' ', entrantNumber(call.entrant));
  return h(
    'div',
    { class: 'notice warn row', role: 'alert' },
    h('p', { class: 'grow' }, rich('tour.call.from', { name, table: tableName(call) })),
    h('a', { class: 'button small', href: `/g/${call.game}`, target: '_blank' }, t('tour.call.open')),
    messageButton(live, call.entrant, name),
    orderButton(live, 'close_call', { fixed: { entrant: call.entrant } }),
  );
}

/** @type {(live: import('../live.js').Live, entrant: number, name: HTMLElement) => HTMLElement} */
export const messageButton = (live, entrant, name) =>
  orderButton(live, 'message', {
    about: name.textContent,
    fixed: { entrant },
    inputs: () => ({ text: textInput(t('tour.ask.message'), { rows: 4, required: true, maxlength: 2000 }) }),
  });
