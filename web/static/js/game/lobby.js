// The screen of a table that is gathering its players.
import { post } from '../lib/api.js';
import { icon, portrait } from '../lib/art.js';
import { noteDeal } from '../lib/deals.js';
import { fill, h, redraw } from '../lib/dom.js';
import { isolate, num, rich, t } from '../lib/i18n.js';
import { setTitle } from '../lib/router.js';
import { qrCode, shareBox } from '../lib/share.js';
import { button, confirmDialog, iconButton, openDialog } from '../lib/ui.js';
import { nameOf, nameTag } from '../table/names.js';
import { createVista } from '../table/vista.js';
import { hostClaim } from './host.js';
import { joinForm } from './join.js';
import { leaveTable } from './menu.js';
import { moderation, mutedPlayers, mutes } from './people.js';
import { fairDeal, openSettings, summary } from './settings.js';
import { mySeat } from './sitting.js';

/** @typedef {import('./sitting.js').Sitting} Sitting */

const STRENGTHS = ['easy', 'normal', 'hard', 'expert'];

/** @type {import('../pages/game.js').Screen} */
export function createLobby(sitting, chat) {
  const vista = createVista();
  const title = h('h1');
  const [entry, players, invite, rules] = [0, 1, 2, 3].map(() => h('div', { class: 'panel stack tight' }));
  const footer = h('div', { class: 'lobby-foot row' });
  const main = h('div', { class: 'stack' }, entry, invite, players);
  const columns = h('div', { class: 'columns' }, main, h('div', { class: 'stack' }, rules, chat.element));
  const element = h('div', { class: 'lobby' }, vista.element, h('div', { class: 'page' }, title, columns), footer);
  const deal = noteDeal(sitting.view());
  const join = { type: 'join', entropy: deal.entropy };
  // A host, or someone at a rematch, sat down before seeing the commitment. Only entropy given after it counts.
  if (sitting.view().you) post(`${sitting.path}/commands`, join).catch(() => {});
  let greeted = false;
  let wasSeated = false;
  setTitle(t('phase.lobby'));
  mutes.addEventListener('change', () => element.isConnected && show(sitting.view()), { signal: sitting.signal });

  async function start() {
    const count = sitting.view().awaited;
    if (count && !(await confirmDialog(t('lobby.start'), t('lobby.start_early', { count }), t('lobby.start_anyway'))))
      return;
    await sitting.send({ type: 'start' });
  }

  /** @param {Wire.View} view */
  function show(view) {
    const seated = Boolean(view.you);
    const hosting = Boolean(mySeat(view)?.host);
    const host = view.seats.find((seat) => seat.host);
    element.dataset.rules = String(view.rules_version);
    vista.showBoat({ wood: 0, needed: view.rules.boat_wood, seats: view.rules.boat_seats });
    redraw(title, host?.name ?? '', () => rich('lobby.title', { name: nameTag(host) }));
    entry.hidden = seated;
    invite.hidden = footer.hidden = !seated;
    const sit = () => sitting.send(join);
    const opening = wasSeated
      ? h('p', { class: 'notice warn', role: 'alert' }, t('lobby.unseated'))
      : h('p', null, t('home.pitch'));
    redraw(entry, seated, () => !seated && [opening, joinForm(t('lobby.join'), sit)]);
    wasSeated = seated;
    if (!greeted) entry.querySelector('input')?.focus({ preventScroll: true });
    greeted = true;
    redraw(invite, seated, () => seated && invitation(sitting));
    redraw(players, [view.seats, view.you?.seat, view.host_claim, view.awaited, mutedPlayers()], () =>
      roster(sitting, view, hosting),
    );
    redraw(rules, [view.settings, view.rules, hosting], () => [
      h(
        'div',
        { class: 'row spread' },
        h('h2', null, t('lobby.rules')),
        hosting && button(t('lobby.change'), () => openSettings(sitting), 'small', { 'data-key': 'change' }),
      ),
      summary(view),
      fairDeal(deal.commitment),
    ]);
    redraw(footer, hosting, () => [
      button(t('lobby.leave'), () => leaveTable(sitting)),
      hosting
        ? button([icon('play'), t('lobby.start')], start, 'primary grow')
        : h('p', { class: 'grow muted' }, t('lobby.waiting')),
    ]);
  }
  return { element, show };
}

/** @type {(sitting: Sitting, view: Wire.View, hosting: boolean) => import('../lib/dom.js').Child} */
function roster(sitting, view, hosting) {
  /** @param {Wire.Seat} seat */
  const row = (seat) => {
    const badges = [
      seat === mySeat(view) && t('seat.you'),
      seat.host && t('seat.host'),
      seat.bot && t(`bot.${seat.strength ?? 'normal'}`),
      mutedPlayers().includes(seat.player) && t('people.muted'),
    ];
    const onclick = () => openDialog(nameTag(seat), moderation(sitting, seat));
    const name =
      seat === mySeat(view) ? nameTag(seat) : h('button', { type: 'button', class: 'speaker', onclick }, nameTag(seat));
    const remove = () => sitting.send({ type: 'remove', player: seat.player });
    return h(
      'li',
      null,
      portrait(seat.bot ? 'bot' : undefined),
      h('span', { class: 'grow' }, name),
      badges.map((text) => text && h('span', { class: 'badge' }, text)),
      hosting &&
        !seat.host &&
        iconButton('close', t('lobby.remove', { name: isolate(nameOf(seat)) }), remove, seat.player),
    );
  };
  /** @param {string} strength */
  const addBot = (strength) =>
    button([icon('plus'), t(`bot.${strength}`)], () => sitting.send({ type: 'add_bot', strength }), 'small', {
      'data-key': strength,
    });
  return [
    h(
      'div',
      { class: 'row spread' },
      h('h2', null, t('table.players'), ' ', h('span', { class: 'badge' }, num(view.seats.length))),
      h('span', { class: 'small muted' }, t('lobby.size')),
    ),
    h('ul', { class: 'castaways plain' }, view.seats.map(row)),
    view.awaited ? h('p', { class: 'small muted' }, t('lobby.awaited', { count: view.awaited })) : null,
    hosting && h('div', { class: 'add-bots' }, STRENGTHS.map(addBot)),
    hostClaim(sitting, view),
  ];
}

/** @param {Sitting} sitting */
function invitation(sitting) {
  const path = `/g/${sitting.view().game}`;
  const code = h('div', { class: 'grow' }, h('p', { class: 'small muted' }, t('lobby.invite_text')));
  // The link and the QR code work without the short code, so its failure needs no message.
  post(`${sitting.path}/code`, undefined, { attempts: 6, signal: sitting.signal }).then(
    (reply) => fill(code, code.firstChild, h('p', { class: 'table-code', dir: 'ltr' }, reply.code)),
    () => {},
  );
  return [
    h(
      'div',
      { class: 'row' },
      h('div', { class: 'grow stack tight' }, h('h2', null, t('lobby.invite')), code),
      qrCode(path),
    ),
    shareBox(path),
  ];
}
