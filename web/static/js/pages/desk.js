import { get, request } from '../lib/api.js';
import { fill, h, redraw } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { sleep } from '../lib/wait.js';
import { panel } from '../tournament/parts.js';
import { channelAddresses, pageButton } from '../watch/addresses.js';
import { createChannel } from '../watch/channel.js';
import { linksPanel } from '../watch/desk-links.js';
import { pinByNumber, tableList } from '../watch/desk-tables.js';
import { hideLinkSecret, linkHeaders, linkSecret, subscribeToChannel } from '../watch/source.js';

const RETRY_MS = 3000;

/** @type {import('../lib/router.js').Page['mount']} */
export function mount(root, context) {
  const { params, signal } = context;
  hideLinkSecret();
  const [path, secret, headers] = [`/v1/tournaments/${params.id}`, linkSecret(), linkHeaders()];
  const [tables, byNumber, links] = [h('div', { class: 'stack tight' }), h('div'), h('div')];
  /** @type {Wire.Channel} */
  let onAir;
  let asked = 0;

  /** The list is read when the table has got as far as a change, so that it tells no result first. @param {Wire.Channel} channel */
  function onChannel(channel) {
    onAir = channel;
    refresh();
  }
  const { heading, screen, standings, secrets, talk } = createChannel(root, context, onChannel, subscribeToChannel);

  /** @type {import('../watch/desk-tables.js').Pin} */
  const pin = (place) =>
    request(place ? 'PUT' : 'DELETE', `${path}/pin?feed=${secret ? 'delayed' : 'live'}`, { body: place, headers });

  async function refresh() {
    const mine = ++asked;
    /** @type {Wire.Desk | null} */
    const desk = await get(`${path}/desk`, { headers, signal }).catch(() => sleep(RETRY_MS, signal));
    if (mine !== asked || signal.aborted || !tables.isConnected) return;
    if (!desk) return refresh();
    const scrolled = tables.lastElementChild?.scrollTop;
    redraw(tables, [desk.tables, desk.may_pin, onAir.following], () => tableList(desk, onAir, pin));
    tables.lastElementChild?.scrollTo({ top: scrolled });
    const crowded = desk.may_pin && desk.total > desk.tables.length;
    redraw(byNumber, crowded && [desk.round, desk.total], () => crowded && pinByNumber(desk, pin));
    redraw(links, [desk.organiser, desk.links], () => desk.organiser && linksPanel(params.id, desk, refresh));
  }

  const channel = pageButton(`/t/${params.id}/channel`, t('desk.channel'));
  fill(
    root,
    h(
      'div',
      { class: 'watch' },
      h('div', { class: 'watch-top' }, heading, channel),
      h(
        'div',
        { class: 'stack' },
        screen,
        standings,
        h(
          'div',
          { class: 'columns desk-setup' },
          links,
          panel(t('desk.addresses'), channelAddresses(params.id, secret)),
        ),
      ),
      h('div', { class: 'watch-side' }, panel(t('desk.tables'), tables, byNumber), talk, secrets),
    ),
  );
}
