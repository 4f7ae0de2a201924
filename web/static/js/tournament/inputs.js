// The form controls of the editor and the console.
import { h } from '../lib/dom.js';
import { asciiDigits, num, t } from '../lib/i18n.js';
import { field } from '../lib/ui.js';

/**
 * A labelled control, and a way to read it.
 * @template T
 * @typedef {{node: HTMLElement, read: () => T}} Input
 */

/**
 * A whole number in any digits. It may be left empty unless it begins with a value.
 * @param {string} label
 * @param {[number, number]} range
 * @param {number} [value]
 * @param {string} [placeholder] What an empty field means.
 * @returns {Input<number | undefined>}
 */
export function numberInput(label, [min, max], value, placeholder) {
  const input = h('input', {
    inputmode: 'numeric',
    required: value !== undefined,
    value: value === undefined ? null : num(value, { useGrouping: false }),
    placeholder,
  });
  const read = () => (input.value.trim() ? Number(asciiDigits(input.value)) : undefined);
  input.addEventListener('input', () => {
    const typed = read() ?? min;
    const fits = Number.isInteger(typed) && typed >= min && typed <= max;
    input.setCustomValidity(fits ? '' : t('tour.range', { min, max }));
  });
  return { node: field(label, input), read };
}

/**
 * @param {string} label
 * @param {Array<[string, string]>} choices Each a value and its label.
 * @param {string} [value]
 * @returns {Input<string>}
 */
export function choiceInput(label, choices, value) {
  const options = choices.map(([choice, text]) => h('option', { value: choice, selected: choice === value }, text));
  const select = h('select', null, options);
  return { node: field(label, select), read: () => select.value };
}

/** @type {(label: import('../lib/dom.js').Child, checked?: boolean) => Input<boolean>} */
export function checkInput(label, checked) {
  const box = h('input', { type: 'checkbox', checked });
  return { node: h('label', { class: 'check' }, box, h('span', null, label)), read: () => box.checked };
}

/** @type {(label: string, props?: import('../lib/dom.js').Props, hint?: string) => Input<string>} */
export function textInput(label, props, hint) {
  const input = h(props?.rows ? 'textarea' : 'input', { dir: 'auto', autocomplete: 'off', ...props });
  return { node: field(label, input, hint), read: () => input.value.trim() };
}

/**
 * A start time in the reader's zone, which may be left empty.
 * @param {string} [value]
 * @param {{stage?: boolean}} [of] Whether it is a stage's, and not the tournament's.
 * @returns {Input<string | undefined>}
 */
export function startInput(value, { stage } = {}) {
  const input = h('input', { type: 'datetime-local', value: value && localTime(new Date(value)) });
  input.addEventListener('input', () =>
    input.setCustomValidity(Date.parse(input.value) < Date.now() ? t('tour.edit.past') : ''),
  );
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return {
    node: stage
      ? field(t('tour.edit.stage_starts'), input, t('tour.edit.stage_starts_hint', { zone }))
      : field(t('tour.edit.starts_at'), input, t('tour.edit.starts_hint', { zone })),
    read: () => (input.value ? new Date(input.value).toISOString() : undefined),
  };
}

/** @param {Date} date */
const localTime = (date) => new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);

/**
 * Reads a group of inputs into an object with the same keys, leaving out the empty ones.
 * @param {Record<string, Input<unknown>>} inputs
 */
export function readAll(inputs) {
  const values = Object.entries(inputs).map(([key, input]) => [key, input.read()]);
  return Object.fromEntries(values.filter(([, value]) => value !== undefined && value !== ''));
}

/**
 * Inputs side by side, which read as one object.
 * @param {Record<string, Input<unknown>>} inputs
 * @returns {Input<Record<string, unknown>>}
 */
export function inputGroup(inputs) {
  const nodes = Object.values(inputs).map((input) => input.node);
  return { node: h('div', { class: 'tour-fields' }, nodes), read: () => readAll(inputs) };
}

/**
 * Reads minutes as seconds.
 * @param {Input<number | undefined>} minutes
 * @returns {Input<number | undefined>}
 */
export const asSeconds = ({ node, read }) => ({ node, read: () => (read() ?? 0) * 60 || undefined });

/** @param {string} [text] */
export function descriptionInput(text = '') {
  const input = textInput(t('tour.edit.description'), { rows: 4, maxlength: 4000 }, t('tour.edit.description_hint'));
  input.node.querySelector('textarea')?.append(text);
  return input;
}
