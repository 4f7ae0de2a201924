// The casters' links, which organisers make and revoke.
import { post, request } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { dateTime, t } from '../lib/i18n.js';
import { button, confirmDialog, openDialog } from '../lib/ui.js';
import { panel, timeSpan } from '../tournament/parts.js';
import { channelAddresses } from './addresses.js';

/** @type {(id: string, desk: Wire.Desk, refresh: () => Promise<void>) => HTMLElement} */
export function linksPanel(id, desk, refresh) {
  if (!desk.caster_delay) return panel(t('desk.links'), h('p', { class: 'muted' }, t('desk.no_feed')));
  const path = `/v1/tournaments/${id}/caster-links`;

  async function issue() {
    const { number, secret } = await post(path);
    const once = h('p', { class: 'notice warn' }, t('desk.link_once'));
    openDialog(t('desk.link', { number }), once, channelAddresses(id, secret));
    await refresh();
  }

  /** @param {number} number */
  async function revoke(number) {
    if (!(await confirmDialog(t('desk.revoke_link', { number }), t('desk.revoke_text'), t('desk.revoke')))) return;
    await request('DELETE', `${path}/${number}`);
    await refresh();
  }

  const rows = desk.links.map(({ number, created }) =>
    h(
      'li',
      { class: 'row' },
      h('strong', null, t('desk.link', { number })),
      h('span', { class: 'grow muted small' }, dateTime(created)),
      button(t('desk.revoke'), () => revoke(number), 'danger small', {
        'aria-label': t('desk.revoke_link', { number }),
      }),
    ),
  );
  return panel(
    t('desk.links'),
    h('p', { class: 'muted small' }, t('desk.links_hint', { delay: timeSpan(desk.caster_delay) })),
    rows.length > 0 && h('ul', { class: 'stack tight plain' }, rows),
    button(t('desk.new_link'), issue, 'primary', { 'data-key': 'new-link' }),
  );
}
