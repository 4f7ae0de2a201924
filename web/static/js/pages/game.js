import { createChat } from '../game/chat.js';
import { Feed } from '../game/feed.js';
import { wasAnswered } from '../game/host.js';
import { createLobby } from '../game/lobby.js';
import { createPlay } from '../game/play.js';
import { createSitting } from '../game/sitting.js';
import { placeQueuedDeal } from '../lib/deals.js';
import { fill, h, redraw } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { explain, messagePage, toast } from '../lib/ui.js';
import { noteTable } from '../shell/recent.js';

/**
 * @typedef {(sitting: import('../game/sitting.js').Sitting, chat: ReturnType<typeof createChat>) =>
 *   {element: HTMLElement, show: (view: Wire.View) => void}} Screen
 */

/** @type {Screen} */
const createClosed = () => ({ element: messagePage(t('result.abandoned'), t('lobby.closed')), show() {} });

/** @type {import('../lib/router.js').Page['mount']} */
export function mount(root, { params, signal }) {
  const stage = h('div', null, h('p', { class: 'page center muted' }, t('common.loading')));
  const trouble = h('p', { class: 'link-trouble notice warn', role: 'status' });
  const ruling = h('div');
  fill(root, trouble, ruling, stage);
  document.querySelector(`.offer[data-game='${params.id}']`)?.remove();

  /** @type {ReturnType<Screen>} */
  let screen;
  /** @type {Wire.View | undefined} */
  let previous;
  /** @param {Wire.View} view */
  function onView(view) {
    const create = view.phase === 'lobby' ? createLobby : view.round > 0 ? createPlay : createClosed;
    redraw(stage, create.name, () => (screen = create(sitting, chat)).element);
    chat.show(view);
    screen.show(view);
    noteTable(view);
    placeQueuedDeal(view);
    if (wasAnswered(previous, view)) toast(t('host.is_here'));
    // The page is whole without the note.
    if (view.phase === 'over' && previous?.phase !== 'over') showRuling(view).catch(() => {});
    previous = view;
  }

  /** @param {Wire.View} view */
  async function showRuling({ origin, you }) {
    if (!origin?.tournament) return;
    const { createRuling, followRuling } = await import('../tournament/ruling.js');
    if (!you) return void fill(ruling, followRuling(origin, signal));
    // A player's bulletin says when there is one.
    const { element, refresh } = createRuling(origin, signal);
    root.addEventListener('ruling', refresh);
    fill(ruling, element);
  }

  /** @param {import('../game/feed.js').Link} link */
  function onLink(link) {
    root.dataset.link = link;
    redraw(trouble, link === 'offline', () => link === 'offline' && t('game.reconnecting'));
  }

  const feed = new Feed(
    params.id,
    {
      onView,
      onLink,
      onChat: (messages, old) => chat.hear(messages, old),
      onChatKept: (kept, upTo) => chat.keepOnly(kept, upTo),
      onRefused: (error) => fill(root, messagePage(t('error.title'), explain(error))),
    },
    signal,
  );
  const sitting = createSitting(feed);
  const chat = createChat(sitting);
}
