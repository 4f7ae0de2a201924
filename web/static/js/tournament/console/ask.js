// The dialog behind each of an organiser's commands.
import { h } from '../../lib/dom.js';
import { has, t } from '../../lib/i18n.js';
import { button, form, openDialog, toast } from '../../lib/ui.js';
import { readAll, textInput } from '../inputs.js';

const NEEDS_REASON = ['disqualify', 'void', 'correct'];
const DRASTIC = ['disqualify', 'void', 'remove', 'reject', 'cancel', 'redact', 'remove_organiser'];

/**
 * @typedef {object} Order
 * @property {import('../../lib/dom.js').Child} [about] Whom or what it concerns.
 * @property {Record<string, unknown>} [fixed] The command's known fields.
 * @property {() => Record<string, import('../inputs.js').Input<unknown>>} [inputs] The fields to ask for.
 * @property {() => HTMLElement} [warning] What to know before going ahead.
 * @property {string} [kind] The button's.
 * @property {string} [label]
 */

/**
 * A button that says what a command will do, asks for its fields and its reason, and sends it.
 * @param {import('../live.js').Live} live
 * @param {string} type
 * @param {Order} [order]
 */
export function orderButton(
  live,
  type,
  { about, fixed, inputs, warning, kind = 'small', label = t(`tour.do.${type}`) } = {},
) {
  function open() {
    const required = NEEDS_REASON.includes(type);
    const asked = { ...inputs?.() };
    // The audit log keeps one text a line, and for these it is the command's own.
    if (!asked.text)
      asked.reason = textInput(t(required ? 'tour.ask.reason' : 'tour.ask.reason_optional'), {
        required,
        maxlength: 2000,
      });
    const submit = async () => {
      await live.send({ type, ...fixed, ...readAll(asked) });
      dialog.close();
      toast(t('tour.ask.done'), 'good');
    };
    const dialog = openDialog(
      label,
      about && h('p', null, h('strong', null, about)),
      has(`tour.effect.${type}`) && h('p', null, t(`tour.effect.${type}`)),
      warning?.(),
      form(
        submit,
        Object.values(asked).map((input) => input.node),
        h('button', { class: ['button', DRASTIC.includes(type) ? 'danger' : 'primary'] }, label),
      ),
    );
    /** @type {HTMLElement | null} */ (dialog.querySelector('form :is(input, textarea, select)'))?.focus();
  }
  return button(label, open, kind, { 'data-key': `${type}-${Object.values(fixed ?? {})}` });
}
