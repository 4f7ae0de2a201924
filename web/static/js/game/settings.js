import { get } from '../lib/api.js';
import { icon, piece } from '../lib/art.js';
import { h } from '../lib/dom.js';
import { asciiDigits, duration, num, t } from '../lib/i18n.js';
import { PRESETS } from '../lib/presets.js';
import { isMoveADay, timersInput } from '../lib/timers.js';
import { field, form, openDialog } from '../lib/ui.js';
import { contestButton } from '../table/ruleset.js';

const TIMERS = /** @type {const} */ (['choose', 'vote', 'board']);
const OPTIONS = /** @type {const} */ (['life', 'water', 'food', 'boat_wood', 'boat_seats', 'max_rounds']);
const CARDS = /** @type {const} */ (['water', 'food', 'boat', 'storm']);

/**
 * A table's rules and who sees what, for a player to read before they join.
 * @param {Wire.View} view
 */
export function summary({ settings, rules, origin }) {
  const [choose, vote, board] = TIMERS.map((phase) => duration(settings.timers?.[phase] ?? 0));
  const { life, water, food } = rules;
  const lines = [
    settings.preset === 'contest' ? [piece('star'), contestButton()] : null,
    [piece('boat'), t('settings.boat', { wood: rules.boat_wood, count: rules.boat_seats, rounds: rules.max_rounds })],
    [piece('life'), t('settings.start', { life, water, food })],
    [
      icon('clock'),
      isMoveADay(settings.timers) ? t('settings.move_a_day') : t('settings.clocks', { choose, vote, board }),
    ],
    [piece('vote'), t(`record.${settings.record}`)],
    [icon('eye'), settings.public || origin?.tournament ? t('settings.is_public') : t('settings.is_private')],
    origin?.caster_delay ? [icon('play'), t('settings.caster', { delay: duration(origin.caster_delay) })] : null,
  ];
  return h(
    'ul',
    { class: 'story plain' },
    lines.map((line) => line && h('li', { class: 'line' }, line)),
  );
}

/** @param {string} [commitment] As this browser noted it, before it gave its entropy. */
export const fairDeal = (commitment) =>
  commitment &&
  h(
    'details',
    { class: 'small' },
    h('summary', null, t('lobby.fair')),
    h('p', null, t('lobby.fair_text'), ' ', h('code', null, commitment)),
  );

/** @type {(values: string[], chosen: string | undefined, label: (value: string) => string) => HTMLSelectElement} */
const select = (values, chosen, label) =>
  h(
    'select',
    null,
    values.map((value) => h('option', { value, selected: value === chosen }, label(value))),
  );

/**
 * Fields for whole numbers, in any keyboard's digits. One that is left empty takes its default.
 * @template {string} K
 * @param {string} prefix What comes before a name where the API speaks of that field.
 * @param {readonly K[]} names
 * @param {(name: K) => string} label
 * @param {Partial<Record<K, number>> | undefined} values
 */
function numberFields(prefix, names, label, values) {
  /** @param {number} [value] */
  const text = (value) => (value === undefined ? '' : num(value, { useGrouping: false }));
  const inputs = names.map((name) =>
    h('input', {
      name: prefix + name,
      inputmode: 'numeric',
      pattern: '[0-9۰-۹٠-٩]*',
      title: t('settings.whole'),
      value: text(values?.[name]),
    }),
  );
  return {
    element: h(
      'div',
      { class: 'numbers' },
      names.map((name, index) => field(label(name), inputs[index])),
    ),
    /** @param {Partial<Record<K, number>>} defaults */
    hint: (defaults) => names.forEach((name, index) => (inputs[index].placeholder = text(defaults[name]))),
    read: () =>
      Object.fromEntries(
        names.flatMap((name, index) => (inputs[index].value ? [[name, Number(asciiDigits(inputs[index].value))]] : [])),
      ),
  };
}

/** @type {(title: string, fields: {element: HTMLElement}) => HTMLElement} */
const group = (title, fields) => h('fieldset', null, h('legend', { class: 'muted small' }, title), fields.element);

/** @param {import('./sitting.js').Sitting} sitting */
export async function openSettings(sitting) {
  const { settings, seats } = sitting.view();
  /** @type {{rules: Record<string, Wire.View['rules']>}} */
  const { rules } = await get(`/v1/presets?seats=${seats.length}`, { signal: sitting.signal });
  const preset = select(PRESETS, settings.preset, (value) => t(`preset.${value}`));
  const record = select(['open', 'sealed'], settings.record, (value) => t(`settings.record.${value}`));
  record.name = 'record';
  const listed = h('input', { type: 'checkbox', checked: settings.public });
  const slow = isMoveADay(settings.timers);
  const seconds = numberFields('timers.', TIMERS, (name) => t(`phase.${name}`), slow ? {} : settings.timers);
  const timers = timersInput(group(t('settings.timers'), seconds), seconds.read, slow);
  const options = numberFields('', OPTIONS, (name) => t(`option.${name}`), settings.options);
  const deck = numberFields('deck.', CARDS, (name) => t(`card.${name}`), settings.options?.deck);
  deck.element.dataset.field = 'deck';
  function showDefaults() {
    options.hint(rules[preset.value]);
    deck.hint(rules[preset.value].deck);
  }
  preset.addEventListener('change', showDefaults);
  showDefaults();

  async function save() {
    const counts = deck.read();
    const all = {
      ...options.read(),
      deck: Object.keys(counts).length ? { ...rules[preset.value].deck, ...counts } : undefined,
    };
    const chosen = {
      preset: preset.value,
      record: record.value,
      public: listed.checked,
      timers: timers.read(),
      options: all,
    };
    await sitting.send({ type: 'configure', settings: chosen });
    dialog.close();
  }
  const dialog = openDialog(
    t('settings.title'),
    form(
      save,
      field(t('settings.preset'), preset),
      timers.node,
      field(t('settings.record'), record),
      h('label', { class: 'check' }, listed, t('settings.public')),
      h(
        'details',
        null,
        h('summary', null, t('settings.more')),
        h('div', { class: 'stack' }, group(t('settings.options'), options), group(t('settings.deck'), deck)),
      ),
      h('button', { class: 'button primary' }, t('settings.save')),
    ),
  );
}
