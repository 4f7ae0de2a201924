import { fairDeal } from '../game/settings.js';
import { isOut, mySeat } from '../game/sitting.js';
import { get, randomId, request } from '../lib/api.js';
import { portrait } from '../lib/art.js';
import { noteQueuedDeal } from '../lib/deals.js';
import { fill, h, redraw } from '../lib/dom.js';
import { duration, t } from '../lib/i18n.js';
import { requirePlayer } from '../lib/identity.js';
import { navigate, setTitle } from '../lib/router.js';
import { sleep } from '../lib/wait.js';
import { recentTables } from '../shell/recent.js';
import { createVista } from '../table/vista.js';

/** The server forgets a player whom it hasn't heard from for 10 s. */
const ASK_EVERY_MS = 3000;
const MOST_FACES = 10;

/** The player is done with this game, perhaps on another device. @type {(game: string, signal: AbortSignal) => Promise<boolean>} */
async function hasLeft(game, signal) {
  /** @type {Wire.View} */
  const view = await get(`/v1/games/${game}`, { signal });
  return view.phase === 'over' || isOut(view) || Boolean(mySeat(view)?.away);
}

/** @type {import('../lib/router.js').Page['mount']} */
export async function mount(root, { signal }) {
  const vista = createVista();
  const queue = h('div', { class: 'queue stack tight center', role: 'status' }, t('common.loading'));
  const countdown = h('p', { class: 'muted', role: 'timer' });
  const fair = h('div');
  const cancel = h('a', { class: 'button', href: '/' }, t('common.cancel'));
  vista.showBoat({ wood: 0, needed: 6, seats: 4 });
  setTitle(t('home.quick'));
  fill(
    root,
    h(
      'div',
      { class: 'lobby' },
      vista.element,
      h(
        'div',
        { class: 'page narrow center' },
        h('h1', null, t('quick.title')),
        queue,
        countdown,
        h('p', { class: 'small muted' }, t('quick.text')),
        fair,
        cancel,
      ),
    ),
  );
  if (!(await requirePlayer())) return signal.aborted ? undefined : navigate('/', { replace: true });

  // A language switch mounts this page again, and must not cost the place in the queue.
  const leave = () => /^\/(quick|g\/)/.test(location.pathname) || request('DELETE', '/v1/quick-match').catch(() => {});
  signal.addEventListener('abort', leave);
  const played = recentTables().map(({ game }) => game);
  /** @type {{commitment: string, entropy: string} | undefined} */
  let deal;
  while (!signal.aborted) {
    const status = await request('PUT', '/v1/quick-match', { body: deal, signal, attempts: Infinity });
    const { waiting, starts_in: seconds, game, commitment } = status;
    if (played.includes(game) || (game && !deal && (await hasLeft(game, signal)))) {
      // The server remembers a match for a while, and this player wants a new one.
      await request('DELETE', '/v1/quick-match', { signal });
      continue;
    }
    if (game) return navigate(`/g/${game}`, { replace: true });
    if (commitment !== deal?.commitment) {
      // The entropy is drawn only now that the server is bound to its seed.
      deal = { commitment, entropy: randomId() };
      noteQueuedDeal(deal);
      fill(fair, fairDeal(commitment));
      continue;
    }
    const faces = Array.from({ length: Math.min(waiting, MOST_FACES) }, () => portrait());
    redraw(queue, waiting, () => [h('p', null, faces), h('strong', null, t('quick.waiting', { count: waiting }))]);
    for (let passed = 0; passed < ASK_EVERY_MS / 1000; passed++) {
      fill(countdown, t('quick.starts_in', { time: duration(Math.max(0, Math.ceil(seconds - passed))) }));
      await sleep(1000, signal);
    }
  }
}
