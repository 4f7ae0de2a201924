import { assetUrl } from './art.js';
import { recall, remember } from './storage.js';

/** @typedef {Record<string, string | Partial<Record<Intl.LDMLPluralRule, string>>>} Messages */

/** The server lists the files in lang/, so a new language needs no other change. */
export const languages = document.querySelector('meta[name=languages]')?.getAttribute('content')?.split(' ') ?? ['en'];

/** @type {Messages} */
let messages = {};
let current = 'en';
let numbers = new Intl.NumberFormat(current);

export const language = () => current;

/** The link's `?lang=`, else the player's choice, else the browser's. */
export function preferredLanguage() {
  const wanted = [new URLSearchParams(location.search).get('lang'), recall('language'), ...navigator.languages];
  return wanted.flatMap((tag) => [tag, tag?.split('-')[0]]).find((tag) => languages.includes(tag)) ?? 'en';
}

/** @param {string} code */
export async function useLanguage(code, { save = false } = {}) {
  const file = await import(assetUrl(`js/lang/${code}.js`));
  messages = file.default;
  current = code;
  numbers = new Intl.NumberFormat(code);
  document.documentElement.lang = code;
  document.documentElement.dir = file.direction;
  if (save) remember('language', code);
}

/** @param {string} key */
export const has = (key) => key in messages;

/**
 * A message as a string. Numbers get the language's digits, and `count` picks the plural form.
 * @param {string} key
 * @param {Record<string, string | number>} [values]
 */
export const t = (key, values) => rich(key, values).join('');

/**
 * A message as children for `h`, for values that are nodes, such as a name in a `bdi`.
 * @param {string} key
 * @param {Record<string, string | number | Node>} [values]
 * @returns {Array<string | Node>}
 */
export function rich(key, values = {}) {
  const entry = messages[key];
  if (entry === undefined) console.error(`No message for ${key}`);
  const text =
    typeof entry === 'object'
      ? (entry[new Intl.PluralRules(current).select(Number(values.count))] ?? entry.other)
      : entry;
  return (text ?? key).split(/\{(\w+)\}/).map((part, index) => {
    const value = index % 2 ? (values[part] ?? '') : part;
    return typeof value === 'number' ? num(value) : value;
  });
}

/** @type {(value: number, options?: Intl.NumberFormatOptions) => string} */
export const num = (value, options) => (options ? new Intl.NumberFormat(current, options) : numbers).format(value);

/** @param {string | number} time */
export const dateTime = (time) => new Date(time).toLocaleString(current, { dateStyle: 'medium', timeStyle: 'short' });

/**
 * Seconds as m:ss, or h:mm:ss.
 * @param {number} seconds
 */
export function duration(seconds) {
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60].slice(seconds < 3600 ? 1 : 0);
  return parts.map((part, index) => num(part, { minimumIntegerDigits: index ? 2 : 1 })).join(':');
}

/**
 * Keeps a name's direction from disturbing the string around it. Among nodes, use a `bdi`.
 * @param {string} text
 */
export const isolate = (text) => `\u2068${text}\u2069`;

/** @param {string[]} items */
export const list = (items) => new Intl.ListFormat(current).format(items);

/**
 * Turns Persian and Arabic digits, as their keyboards type them, into ASCII.
 * @param {string} text
 */
export const asciiDigits = (text) => text.replace(/[٠-٩۰-۹]/g, (digit) => String(digit.charCodeAt(0) % 16));
