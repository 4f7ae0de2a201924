import { getAll } from '../lib/api.js';
import { h, redraw } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { tellRound } from '../table/story.js';

/**
 * Every round so far. Views tell of the last two, and the server is asked only for what they left out, once
 * somebody looks: on a phone the history is out of sight, and all of a round's games end at about the same time.
 * @param {import('./sitting.js').Sitting} sitting
 */
export function createHistory(sitting) {
  /** @type {Map<number, Wire.Round>} */
  const rounds = new Map();
  const log = h('div', { class: 'history-log stack', tabindex: 0, role: 'group', 'aria-label': t('history.rounds') });
  const element = h(
    'section',
    { class: 'history', 'aria-label': t('history.title') },
    h('h2', null, t('history.title')),
    log,
  );
  let step = -1;
  let incomplete = false;
  let inSight = false;
  const watcher = new IntersectionObserver((changes) => {
    inSight = changes[changes.length - 1].isIntersecting;
    fetchMissing();
  });
  watcher.observe(element);
  sitting.signal.addEventListener('abort', () => watcher.disconnect());

  const toEnd = () => (log.scrollTop = log.scrollHeight);

  function draw() {
    const view = sitting.view();
    const all = [...rounds.values()].sort((a, b) => a.round - b.round);
    const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    redraw(log, [all, view.phase, view.seats.map((seat) => seat.name)], () =>
      all.map((round) => tellRound(round, view)),
    );
    if (atEnd) toEnd();
  }

  /** @param {Wire.Round} round */
  function keep(round) {
    const known = rounds.get(round.round);
    const fuller = (known?.happenings.length ?? 0) > (round.happenings?.length ?? 0) ? known : round;
    rounds.set(round.round, { ...round, happenings: fuller?.happenings ?? [], moves: round.moves ?? known?.moves });
  }

  async function fetchMissing() {
    if (!incomplete || !inSight) return;
    incomplete = false;
    try {
      (await getAll(`${sitting.path}/history`, 'rounds', sitting.signal)).forEach(keep);
      draw();
    } catch {
      incomplete = true; // The next view, or the next look, tries again.
    }
  }

  /** @param {Wire.View} view */
  function show(view) {
    view.story?.forEach(keep);
    const skipped = view.step > step + 1 && view.round > 2;
    // The secret ballots come only with the history, once the game is over.
    if (view.step !== step && (skipped || view.phase === 'over')) incomplete = true;
    fetchMissing();
    step = view.step;
    draw();
  }
  return { element, show, toEnd };
}
