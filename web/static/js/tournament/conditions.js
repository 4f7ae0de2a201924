// Conditions of entry and the question: in the editor, in words, and in the form that enters.
import { h } from '../lib/dom.js';
import { isolate, num, t } from '../lib/i18n.js';
import { checkInput, inputGroup, numberInput, readAll, textInput } from './inputs.js';

/** @type {Record<string, [number, number]>} */
const LIMITS = { min_age_days: [1, 3650], min_games: [1, 10_000], max_per_network: [1, 250_000] };

/** @param {string} key */
const label = (key) => t(`tour.conditions.${key}`);

/** @param {string} [provider] The name of the site's sign-in provider, if it has one. */
export function conditionsEditor(provider) {
  const password = textInput(label('password'), { maxlength: 100, placeholder: t('tour.edit.none') });
  const question = textInput(label('question'), { maxlength: 500 }, label('question_hint'));
  const limits = inputGroup(
    Object.fromEntries(
      Object.entries(LIMITS).map(([key, range]) => [
        key,
        numberInput(label(key), range, undefined, t('tour.edit.none')),
      ]),
    ),
  );
  const offered = ['signed_in', ...(provider ? ['provider'] : []), 'no_bots'];
  const switches = Object.fromEntries(offered.map((key) => [key, checkInput(label(key))]));
  const boxes = Object.values(switches).map((input) => input.node);
  return {
    node: h('div', { class: 'stack' }, password.node, question.node, limits.node, h('div', null, boxes)),
    read: () => ({ ...readAll({ question }), conditions: { ...readAll({ password, ...switches }), ...limits.read() } }),
  };
}

/** Only an organiser is sent the password itself. @param {Wire.Tournament} now */
export function conditionsInWords({ conditions = {} }) {
  return Object.entries(conditions).map(([key, value]) => {
    if (key === 'has_password') return !conditions.password && label('password');
    if (value === true) return label(key);
    return `${label(key)}: ${typeof value === 'number' ? num(value) : isolate(String(value))}`;
  });
}

/** @type {(question: string, value?: string) => import('./inputs.js').Input<string>} */
export const answerInput = (question, value) =>
  textInput(isolate(question), { required: true, maxlength: 500, value }, label('answer_hint'));

/**
 * What a newcomer is asked. A personal link needs no password.
 * @param {Wire.Tournament} now
 * @returns {Record<string, import('./inputs.js').Input<string>>}
 */
export const entryInputs = ({ conditions, question }, { byLink = false } = {}) => ({
  ...(conditions?.has_password &&
    !byLink && {
      password: textInput(label('password'), { required: true, maxlength: 100, autocapitalize: 'none' }),
    }),
  ...(question && { answer: answerInput(question) }),
});
