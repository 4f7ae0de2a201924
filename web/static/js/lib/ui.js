// The components that every page shares.
import { ApiError } from './api.js';
import { icon, piece } from './art.js';
import { fill, h } from './dom.js';
import { t } from './i18n.js';
import { explain } from './refusals.js';

export { explain };

/** @typedef {import('./dom.js').Child} Child */

const TOAST_MS = 6000;
const toasts = document.body.appendChild(h('div', { id: 'toasts', role: 'status' }));

/**
 * A passing notice.
 * @param {Child} content
 * @param {'good' | 'bad' | 'warn'} [tone]
 */
export function toast(content, tone) {
  const notice = h('p', { class: ['notice', tone] }, content);
  // Everything outside an open dialog is dimmed and inert.
  ([...document.querySelectorAll('dialog[open]')].at(-1) ?? document.body).append(toasts);
  fill(toasts, notice);
  setTimeout(() => notice.remove(), TOAST_MS);
}

/** @param {unknown} error */
export const isAbort = (error) => error instanceof DOMException && error.name === 'AbortError';

/** @param {unknown} error */
export function showError(error) {
  if (!isAbort(error)) toast(explain(error), 'bad');
}

/**
 * A listener that runs one task at a time, marks its element busy, and shows what goes wrong.
 * @param {() => unknown} task
 * @param {(error: unknown) => void} [onError]
 * @returns {(event: Event) => Promise<void>}
 */
export function action(task, onError = showError) {
  return async (event) => {
    event.preventDefault();
    const element = /** @type {Element} */ (event.currentTarget);
    if (element.hasAttribute('aria-busy')) return;
    element.setAttribute('aria-busy', 'true');
    try {
      await task();
    } catch (error) {
      onError(error);
    } finally {
      element.removeAttribute('aria-busy');
    }
  };
}

/**
 * @param {Child} label
 * @param {() => unknown} task
 * @param {string} [kind] Any of `primary`, `danger`, `small` and `large`.
 * @param {import('./dom.js').Props} [props]
 */
export const button = (label, task, kind, props) =>
  h('button', { type: 'button', class: ['button', kind], onclick: action(task), ...props }, label);

/** @type {(id: string, label: string, task: () => unknown, key?: string) => HTMLButtonElement} */
export const iconButton = (id, label, task, key = id) =>
  h(
    'button',
    { type: 'button', class: 'icon-button', 'aria-label': label, title: label, 'data-key': key, onclick: action(task) },
    icon(id),
  );

/** @type {(label: string, control: HTMLElement, hint?: string) => HTMLLabelElement} */
export const field = (label, control, hint) =>
  h('label', { class: 'field' }, h('span', null, label), control, hint && h('small', null, hint));

/**
 * A form that shows its own errors, and keeps what was typed. A refusal that names a field shows beside the control
 * whose `name` or `data-field` that is.
 * @param {() => unknown} submit
 * @param {...Child} children
 */
export function form(submit, ...children) {
  const problem = h('p', { class: 'notice bad', role: 'alert' });
  const element = h('form', { class: 'stack', onsubmit: action(attempt, complain) }, ...children, problem);

  function attempt() {
    fill(problem);
    element.querySelector('[aria-invalid]')?.removeAttribute('aria-invalid');
    return submit();
  }

  /** @param {unknown} error */
  function complain(error) {
    const name = CSS.escape(String((error instanceof ApiError && error.problem.values?.field) || '?'));
    const control = element.querySelector(`[name="${name}"], [data-field="${name}"]`);
    if (control instanceof HTMLElement) {
      control.closest('details')?.setAttribute('open', '');
      (control.closest('fieldset, .field') ?? control).after(problem);
      if (control.matches('input, select, textarea')) control.setAttribute('aria-invalid', 'true');
      control.focus();
    } else element.append(problem);
    fill(problem, explain(error));
    problem.scrollIntoView({ block: 'nearest' });
  }
  return element;
}

/**
 * Opens a modal dialog, which removes itself when it closes.
 * @param {Child} title
 * @param {...Child} children
 */
export function openDialog(title, ...children) {
  const heading = h('h2', { class: 'grow' }, title);
  /** @type {HTMLDialogElement} */
  const dialog = h(
    'dialog',
    { 'aria-label': heading.textContent },
    h(
      'div',
      { class: 'dialog-head' },
      heading,
      iconButton('close', t('common.close'), () => dialog.close()),
    ),
    h('div', { class: 'dialog-body stack' }, ...children),
  );
  // The backdrop's target is the dialog, but so is that of the dialog's own scroll bar.
  dialog.addEventListener('mousedown', ({ target, clientX: x, clientY: y }) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    if (target === dialog && (x < left || x > right || y < top || y > bottom)) dialog.close();
  });
  dialog.addEventListener('close', () => {
    if (dialog.contains(toasts)) document.body.append(toasts);
    dialog.remove();
  });
  document.body.appendChild(dialog).showModal();
  return dialog;
}

/**
 * Asks before something that is hard to undo.
 * @param {string} title
 * @param {Child} text
 * @param {string} yes The label of the button that goes ahead.
 * @returns {Promise<boolean>}
 */
export function confirmDialog(title, text, yes) {
  const answers = h(
    'div',
    { class: 'row' },
    button(t('common.cancel'), () => dialog.close(), 'grow', { autofocus: true }),
    button(yes, () => dialog.close('yes'), 'danger grow'),
  );
  const dialog = openDialog(title, h('p', null, text), answers);
  return new Promise((resolve) => dialog.addEventListener('close', () => resolve(dialog.returnValue === 'yes')));
}

/**
 * A whole page that says one thing, and leads home.
 * @param {string} title
 * @param {Child} [text]
 */
export const messagePage = (title, text) =>
  h(
    'div',
    { class: 'page narrow center' },
    h('p', { class: 'mascot' }, piece('parrot')),
    h('h1', null, title),
    h('p', null, text),
    h('a', { class: 'button primary', href: '/' }, t('common.home')),
  );
