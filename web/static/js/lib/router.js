import { ApiError } from './api.js';
import { fill, h } from './dom.js';
import { t } from './i18n.js';
import { explain, isAbort, messagePage } from './ui.js';

/**
 * @typedef {object} Context
 * @property {Record<string, string>} params The path's `:name` parts.
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal Aborts when the page is left, or drawn again in another language.
 */
/**
 * @typedef {object} Page
 * @property {(root: HTMLElement, context: Context) => void | Promise<void>} mount What it throws is shown as the page.
 * @property {boolean} [bare] Hides the top bar, and keeps the shell from moving the player to a table.
 */
/** @typedef {Record<string, () => Promise<Page>>} Routes */

/** @type {Routes} */
let routes = {};
let visit = new AbortController();
const main = /** @type {HTMLElement} */ (document.getElementById('page'));

/** @param {Routes} table */
export function startRouter(table) {
  routes = table;
  addEventListener('popstate', () => showPage());
  document.addEventListener('click', followLink);
  return showPage();
}

/** @param {string} path */
export async function navigate(path, { replace = false } = {}) {
  history[replace ? 'replaceState' : 'pushState'](null, '', path);
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
  await showPage();
}

/** @param {string} [title] */
export function setTitle(title) {
  document.title = title ? `${title} · ${t('app.name')}` : t('app.name');
}

/** Draws the page that the address names, from scratch. */
export async function showPage() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  document.querySelectorAll('dialog').forEach((dialog) => dialog.close());
  const root = h('div');
  try {
    const { load, params } = match(location.pathname);
    const page = await load();
    if (signal.aborted) return;
    document.body.classList.toggle('bare', Boolean(page.bare));
    setTitle();
    fill(main, root);
    await page.mount(root, { params, query: new URLSearchParams(location.search), signal });
  } catch (error) {
    if (!signal.aborted && !isAbort(error)) fill(main, messagePage(t('error.title'), explain(error)));
  }
}

/** @param {string} path */
function match(path) {
  for (const [pattern, load] of Object.entries(routes)) {
    const found = new RegExp(`^${pattern.replace(/:(\w+)/g, '(?<$1>[\\w-]+)')}/?$`).exec(path);
    if (found) return { load, params: { ...found.groups } };
  }
  throw new ApiError({ code: 'not_found' });
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element && event.target.closest('a');
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  if (link.origin !== location.origin || link.target || link.hasAttribute('download')) return;
  if (link.protocol === 'blob:' || /^\/v1\/|\./.test(link.pathname)) return;
  event.preventDefault();
  navigate(link.pathname + link.search + link.hash);
}
