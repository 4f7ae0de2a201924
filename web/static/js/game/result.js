import { keepOffer } from '../account/keep.js';
import { ApiError, create, getAll, post } from '../lib/api.js';
import { icon, piece } from '../lib/art.js';
import { dealAndStart } from '../lib/deals.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { navigate } from '../lib/router.js';
import { button, confirmDialog } from '../lib/ui.js';
import { tellFate } from '../table/story.js';

/**
 * The end of a game: how it went for the viewer, and where to go from here.
 * @param {Wire.View} view
 */
export function result(view) {
  const status = view.you && view.seats[view.you.seat].status;
  const personal = view.ending === 'sailed' || status === 'dead' || status === 'expelled';
  const headline = status && personal ? t(`result.${status}`) : t(`result.${view.ending}`);
  const tournament = view.origin?.tournament;
  const onward = tournament
    ? h('a', { class: 'button primary grow', href: `/t/${tournament}` }, icon('trophy'), t('game.tournament'))
    : view.you
      ? button(t('result.rematch'), () => rematch(view), 'primary grow')
      : h('a', { class: 'button primary grow', href: '/' }, t('common.home'));
  return h(
    'div',
    { class: 'result stack tight' },
    h('h2', null, piece(status === 'boarded' ? 'star' : view.ending === 'sailed' ? 'boat' : 'skull'), ' ', headline),
    view.you && (status === 'dead' || status === 'expelled') && fate(view, view.you.seat),
    h(
      'div',
      { class: 'row' },
      onward,
      h('a', { class: 'button grow', href: `/g/${view.game}/replay` }, icon('play'), t('result.replay')),
      view.you &&
        view.round > 0 &&
        h(
          'a',
          { class: 'button grow', href: `/g/${view.game}/replay?seat=${view.you.seat}#review` },
          t('review.title'),
        ),
      view.you && tournament && keepOffer(true),
    ),
    view.you && !tournament && keepOffer(),
    view.hash &&
      h(
        'p',
        { class: 'record muted' },
        h('a', { href: `/v1/games/${view.game}/record`, download: `${view.game}.ndjson` }, t('result.record')),
        ' ',
        h('code', null, view.hash),
      ),
  );
}

/**
 * Why the player went out, which may be many rounds before those that the view tells of.
 * @type {(view: Wire.View, seat: number) => HTMLElement}
 */
function fate(view, seat) {
  /** @param {Wire.Round[]} rounds */
  const findIn = (rounds) => rounds.map((round) => tellFate(round, seat, view)).find(Boolean);
  const element = h('div', { class: 'fate' }, findIn(view.story ?? []));
  // The result is whole without it.
  if (!element.hasChildNodes() && view.round > 2)
    getAll(`/v1/games/${view.game}/history`, 'rounds').then(
      (rounds) => fill(element, findIn(rounds)),
      () => {},
    );
  return element;
}

/**
 * Against bots alone there is nobody to wait for, so the new game starts at once.
 * @param {Wire.View} view
 */
async function rematch({ game, seats, settings }) {
  const { id } = await post(`/v1/games/${game}/rematch`, undefined, { attempts: 4 }).catch(async (error) => {
    if (!(error instanceof ApiError && error.code === 'already_started')) throw error;
    const agreed = await confirmDialog(t('result.rematch'), t('result.rematch_missed'), t('result.new_table'));
    return agreed ? create('/v1/games', settings) : {};
  });
  if (!id) return;
  // If it doesn't start, the lobby has a button for that, or it has started already.
  if (seats.filter((seat) => !seat.bot).length === 1) await dealAndStart(id).catch(() => {});
  await navigate(`/g/${id}`);
}
