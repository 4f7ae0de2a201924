// A list that the server pages, and the table that most such lists are drawn as.
import { get } from './api.js';
import { fill, h, redraw } from './dom.js';
import { asciiDigits, t } from './i18n.js';
import { button, explain, isAbort } from './ui.js';

/** @typedef {import('./dom.js').Child} Child */

const TYPING_PAUSE_MS = 250;

/**
 * @template T
 * @typedef {object} Source
 * @property {string} path
 * @property {string} field The list's name in the reply.
 * @property {(items: T[]) => Child} draw
 * @property {() => string} empty What to say of an empty list.
 * @property {AbortSignal} signal
 * @property {() => Record<string, string | number | boolean | undefined>} [query] Empty values are left out.
 * @property {() => unknown} [depends] Whatever else `draw` reads.
 * @property {HTMLInputElement} [searchField] Gets its text back when the reader returns.
 * @property {number} [limit]
 */

/**
 * One page at a time, with buttons for the pages around it. `refresh` loads the same page again, and `restart` the
 * first one, or the one after a cursor. `version` is that of the page shown, if the server gives one.
 * @template T
 * @param {Source<T>} source
 */
export function pagedList({ path, field, draw, empty, signal, query, depends, searchField, limit = 25 }) {
  const body = h('div', null, h('p', { class: 'muted' }, t('common.loading')));
  const pager = h('div', { class: 'row spread' });
  const problem = h('p', { class: 'notice bad', role: 'alert' });
  let cursors = [''];
  let asked = 0;
  let shown = 0;
  let version = 0;
  let listed = '';

  // The browser's history keeps the page and the search, so that going back returns to them.
  let kept = history.state?.[path];
  if (kept && searchField) searchField.value = kept.search;
  const listKey = () => JSON.stringify({ ...query?.(), min_version: undefined });

  /** @returns {Promise<void>} */
  async function refresh() {
    // News may come while a search is being typed, and that search starts on its own first page.
    if (listed && listed !== listKey()) return turn(['']);
    listed = listKey();
    if (kept?.key === listKey()) cursors = kept.cursors;
    kept = undefined;
    const ticket = ++asked;
    const values = Object.entries({ limit, after: cursors.at(-1), ...query?.() }).filter(([, value]) => value);
    try {
      const page = await get(`${path}?${new URLSearchParams(values.map(([k, v]) => [k, String(v)]))}`, {
        signal,
        attempts: 2,
      });
      if (ticket < shown) return;
      shown = ticket;
      version = page.version ?? 0;
      show(page[field] ?? [], page.next, page.total);
    } catch (error) {
      if (!isAbort(error)) fill(problem, explain(error));
    }
  }

  /** @type {(items: T[], next?: string, total?: number) => unknown} */
  function show(items, next, total) {
    if (!items.length && cursors.length > 1) return turn(cursors.slice(0, -1));
    fill(problem);
    redraw(body, items.length ? [items, depends?.()] : empty(), () =>
      items.length ? draw(items) : h('p', { class: 'muted' }, empty()),
    );
    const trail = cursors;
    pager.hidden = !next && trail.length === 1;
    redraw(pager, [trail, next, total], () => [
      button(t('paged.previous'), () => turn(trail.slice(0, -1)), 'small', {
        disabled: trail.length === 1,
        'data-key': 'previous',
      }),
      total !== undefined && h('span', { class: 'muted small' }, t('paged.total', { count: total })),
      button(t('paged.next'), () => turn([...trail, next ?? '']), 'small', { disabled: !next, 'data-key': 'next' }),
    ]);
  }

  /** @param {string[]} trail */
  function turn(trail) {
    cursors = trail;
    kept = undefined;
    listed = listKey();
    const place = { key: listed, cursors, search: searchField?.value };
    if (!signal.aborted) history.replaceState({ ...history.state, [path]: place }, '');
    version = 0;
    shown = asked + 1; // what is still on its way belongs to another page
    return refresh();
  }

  /** Takes a first page that was not asked for, if that is the one shown. @param {any} page */
  function offerFirst(page) {
    if (cursors.length > 1 || page.version < version) return;
    shown = asked + 1;
    version = page.version;
    show(page[field] ?? [], page.next, page.total);
  }

  pager.hidden = true;
  const restart = (after = '') => turn(after ? ['', after] : ['']);
  return {
    node: h('div', { class: 'stack tight' }, problem, body, pager),
    refresh,
    restart,
    offerFirst,
    isFirst: () => cursors.length === 1,
    version: () => version,
  };
}

/**
 * A search field that calls back when typing pauses.
 * @param {string} label
 * @param {() => unknown} onSearch
 */
export function searchBox(label, onSearch) {
  let timer = 0;
  const oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(onSearch, TYPING_PAUSE_MS);
  };
  const node = h('input', { type: 'search', class: 'grow', placeholder: label, 'aria-label': label, oninput });
  const text = () => node.value.trim().replace(/^#.*/, asciiDigits);
  return { node, text };
}

/**
 * @template T
 * @typedef {{title: Child, cell: (item: T) => Child, kind?: string}} Column `kind` is its cells' class.
 */

/**
 * @template T
 * @param {string} label
 * @param {Array<Column<T> | false>} columns
 * @param {T[]} items
 * @param {(item: T) => unknown} [isOwn] Marks the reader's own row.
 */
export function dataTable(label, columns, items, isOwn) {
  const used = columns.filter((column) => column !== false);
  /** @param {T} item */
  const row = (item) =>
    h(
      'tr',
      { class: isOwn?.(item) ? 'own' : null },
      used.map(({ cell, kind }) => h('td', { class: kind }, cell(item))),
    );
  const titles = used.map(({ title, kind }) => h('th', { scope: 'col', class: kind }, title));
  return h(
    'div',
    { class: 'scroll-x', role: 'group', 'aria-label': label, tabindex: 0, 'data-key': 'table' },
    h('table', { class: 'data ranks' }, h('thead', null, h('tr', null, titles)), h('tbody', null, items.map(row))),
  );
}
