// Edits a tournament's stages, and the rules of its tables.
import { icon } from '../lib/art.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { PRESETS } from '../lib/presets.js';
import { timersInput } from '../lib/timers.js';
import { button } from '../lib/ui.js';
import { asSeconds, checkInput, choiceInput, inputGroup, numberInput, startInput } from './inputs.js';

const MAX_STAGES = 16;
const DAY_S = 86_400;

/** @type {Record<string, Wire.Stage[]>} */
const TEMPLATES = {
  club: [{ format: 'swiss', rounds: 3 }],
  championship: [
    { format: 'swiss', rounds: 4 },
    { format: 'final', wait: true },
  ],
  arena: [{ format: 'arena', seconds: 3600 }],
  open: [
    { format: 'swiss', rounds: 5 },
    { format: 'cut', top: 25 },
    { format: 'swiss', rounds: 3, wait: true },
    { format: 'final', wait: true },
  ],
  final: [{ format: 'final' }],
};

/** @type {Record<Wire.Stage['format'], (stage: Wire.Stage) => Parameters<typeof inputGroup>[0]>} */
const FORMATS = {
  swiss: ({ rounds = 3 }) => ({ rounds: numberInput(t('tour.edit.rounds'), [1, 30], rounds) }),
  arena: ({ seconds = 1800, games = 30 }) => ({
    seconds: asSeconds(numberInput(t('tour.minutes'), [1, (7 * DAY_S) / 60], seconds / 60)),
    games: numberInput(t('tour.edit.most_games'), [1, 100], games),
  }),
  cut: ({ top = 10 }) => ({ top: numberInput(t('tour.edit.top'), [3, 250_000], top) }),
  final: ({ games = 3, extra_games = 2 }) => ({
    games: numberInput(t('tour.edit.games'), [1, 15], games),
    extra_games: numberInput(t('tour.edit.extra_games'), [0, 15], extra_games),
  }),
};

/** @type {Record<string, [number, number]>} */
const OPTIONS = {
  life: [1, 4],
  water: [0, 9],
  food: [0, 9],
  boat_wood: [1, 40],
  boat_seats: [2, 10],
  max_rounds: [1, 30],
};

/**
 * The rules of tables. A stage's begin empty, which means the tournament's.
 * @param {{inherited: boolean}} scope
 */
export function rulesEditor({ inherited }) {
  const unset = t(inherited ? 'tour.edit.same' : 'tour.edit.usual');
  /** @type {(name: string, values: string[]) => ReturnType<typeof choiceInput>} */
  const choice = (name, values) =>
    choiceInput(
      t(`tour.edit.${name}`),
      (inherited ? ['', ...values] : values).map((value) => [value, value ? t(`tour.${name}.${value}`) : unset]),
    );
  /** @param {Array<[string, [number, number]]>} ranges */
  const numbers = (ranges) =>
    inputGroup(
      Object.fromEntries(
        ranges.map(([key, range]) => [key, numberInput(t(`tour.rule.${key}`), range, undefined, unset)]),
      ),
    );
  const main = inputGroup({
    table_size: numberInput(t('tour.edit.table_size'), [3, 10], inherited ? undefined : 5, inherited ? unset : ''),
    preset: choice('preset', PRESETS),
    record: choice('record', ['open', 'sealed']),
  });
  const seconds = numbers(['choose', 'vote', 'board'].map((phase) => [phase, [1, DAY_S]]));
  const timers = timersInput(seconds.node, seconds.read);
  const options = numbers(Object.entries(OPTIONS));
  return {
    node: h('div', { class: 'stack' }, main.node, timers.node, fold(t('tour.edit.options'), options.node)),
    read: () => ({ ...main.read(), timers: timers.read(), options: options.read() }),
  };
}

/**
 * A section that is closed until it is wanted, or until a field in it is wrong.
 * @type {(title: string, content: HTMLElement) => HTMLElement}
 */
export function fold(title, content) {
  const details = h('details', null, h('summary', null, title), content);
  details.addEventListener('invalid', () => (details.open = true), { capture: true });
  return details;
}

/**
 * @param {Wire.Stage} stage
 */
function stageCard(stage) {
  const numbers = inputGroup(FORMATS[stage.format](stage));
  const wait = checkInput(t('tour.edit.wait'), stage.wait);
  const start = startInput(undefined, { stage: true });
  const rules = stage.format === 'cut' ? null : rulesEditor({ inherited: true });
  return {
    format: stage.format,
    body: [numbers.node, rules && start.node, rules && wait.node, rules && fold(t('tour.edit.own_rules'), rules.node)],
    read: () => ({
      format: stage.format,
      ...numbers.read(),
      starts_at: start.read(),
      wait: wait.read(),
      ...rules?.read(),
    }),
  };
}

/** @typedef {ReturnType<typeof stageCard>} Card */

/**
 * The key of the message that says why these stages can't be played, if they can't.
 * @param {string[]} formats
 */
function flaw(formats) {
  if (!formats.length) return 'none';
  if (formats.slice(0, -1).includes('final')) return 'final';
  return formats[0] === 'cut' || formats.at(-1) === 'cut' ? 'cut' : '';
}

/**
 * @param {Wire.Stage[]} [stages] To begin with, in place of the first template's.
 */
export function stageEditor(stages) {
  /** @type {Card[]} */
  let cards = [];
  const list = h('ol', { class: 'plain stack' });
  const warning = h('p', { class: 'notice warn', role: 'status', tabindex: -1 });
  const templates = h('div', { class: 'tour-templates', role: 'group', 'aria-label': t('tour.edit.templates') });

  /** @type {(next: Card[], template?: string) => void} */
  function show(next, template) {
    cards = next;
    fill(list, cards.map(item));
    fill(
      templates,
      Object.keys(TEMPLATES).map((name) => templateButton(name, name === template)),
    );
    const problem = flaw(cards.map((card) => card.format));
    fill(warning, problem && t(`tour.edit.flaw.${problem}`));
  }

  /** @type {(name: string, chosen: boolean) => HTMLElement} */
  const templateButton = (name, chosen) =>
    h(
      'button',
      {
        type: 'button',
        'aria-pressed': chosen,
        'data-key': name,
        onclick: () => show(TEMPLATES[name].map(stageCard), name),
      },
      h('strong', null, t(`tour.template.${name}`)),
      h('span', { class: 'small' }, t(`tour.template.${name}_hint`)),
    );

  /** @type {(card: Card, index: number) => HTMLElement} */
  function item(card, index) {
    const title = t('tour.edit.stage', { number: index + 1, format: t(`tour.format.${card.format}`) });
    const others = cards.filter((other) => other !== card);
    const raise = () => show(others.toSpliced(index - 1, 0, card));
    const head = h(
      'div',
      { class: 'row' },
      h('h3', { class: 'grow' }, title),
      index > 0 && button(t('tour.edit.earlier'), raise, 'small'),
      button(t('tour.remove'), () => show(others), 'small'),
    );
    return h('li', null, h('fieldset', { class: 'tour-stage stack tight', 'aria-label': title }, head, card.body));
  }

  /** @param {Wire.Stage['format']} format */
  function add(format) {
    const beforeFinal = format !== 'final' && cards.at(-1)?.format === 'final';
    if (cards.length >= MAX_STAGES) return fill(warning, t('tour.edit.flaw.many', { count: MAX_STAGES }));
    return show(cards.toSpliced(cards.length - Number(beforeFinal), 0, stageCard({ format })));
  }

  const adders = /** @type {Array<Wire.Stage['format']>} */ (Object.keys(FORMATS)).map((format) =>
    button([icon('plus'), t(`tour.format.${format}`)], () => add(format), 'small'),
  );
  show((stages ?? TEMPLATES.club).map(stageCard), stages ? undefined : 'club');
  return {
    node: h('div', { class: 'stack' }, templates, list, warning, h('div', { class: 'row' }, adders)),
    read: () => cards.map((card) => card.read()),
    /** Whether the stages can be played. If not, it moves to the reason. */
    reportValidity() {
      const sound = !flaw(cards.map((card) => card.format));
      if (!sound) warning.focus();
      return sound;
    },
  };
}
