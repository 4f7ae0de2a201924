import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';

/** @typedef {(live: import('./live.js').Live) => import('../lib/dom.js').Child} Tab */

/**
 * A panel that shows one of several sections, and keeps which in the address.
 * @param {import('./live.js').Live} live
 * @param {Record<string, Tab>} tabs
 * @param {string} first Shown unless the address names another.
 */
export function tabbedPanel(live, tabs, first) {
  const names = Object.keys(tabs);
  const bar = h('nav', { class: 'tour-tabs', 'aria-label': t('tour.sections') });
  const body = h('div', { class: 'stack' });
  let shown = new AbortController();

  /** @param {string} current */
  function show(current) {
    shown.abort();
    shown = new AbortController();
    fill(
      bar,
      names.map((name) => link(name, name === current)),
    );
    fill(body, h('h2', { class: 'sr-only' }, t(`tour.tab.${current}`)), tabs[current](live.until(shown.signal)));
  }

  /** @type {(name: string, current: boolean) => HTMLElement} */
  function link(name, current) {
    const href = `?tab=${name}${location.hash}`;
    /** @param {MouseEvent} event */
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      history.replaceState(null, '', href);
      show(name);
    };
    return h('a', { href, onclick, 'data-key': name, 'aria-current': current ? 'page' : null }, t(`tour.tab.${name}`));
  }

  show(names.find((name) => name === new URLSearchParams(location.search).get('tab')) ?? first);
  return h('section', { class: 'panel stack tour-main' }, bar, body);
}
