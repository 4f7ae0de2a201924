// What stands beside a replay's table.
import { piece, portrait } from '../lib/art.js';
import { notedDeal } from '../lib/deals.js';
import { h } from '../lib/dom.js';
import { list, t } from '../lib/i18n.js';
import { panel } from '../tournament/parts.js';
import { isSealed, moveList } from './secrets.js';
import { votePicture } from './votes.js';

/** @type {(title: string, content: Node) => HTMLElement} */
const part = (title, content) => h('div', { class: 'stack tight' }, h('h3', null, title), content);

/** @param {Wire.Card[]} cards */
const cardRow = (cards) =>
  h(
    'p',
    { class: 'replay-deck', role: 'img', 'aria-label': list(cards.map((kind) => t(`card.${kind}`))) },
    cards.map(piece),
  );

/**
 * All that a point of view knows at a moment and a spectator doesn't.
 * @param {Wire.Moment} moment
 */
export function secretsOf({ view, moves }) {
  const hidden = view.hidden ?? view.you?.hidden;
  const parts = [
    votePicture(moves, view.seats),
    moves.length > 0 && moveList(moves, view.seats),
    isSealed(view, view.phase) && h('p', { class: 'muted small' }, t('watch.sealed')),
    hidden &&
      part(t('replay.hidden'), h('p', { class: 'replay-hidden row' }, portrait(hidden), t(`character.${hidden}`))),
    view.deck?.length ? part(t('replay.deck'), cardRow(view.deck)) : null,
    view.you?.next_island?.length ? part(t('table.next_island'), cardRow(view.you.next_island)) : null,
  ].filter(Boolean);
  return parts.length ? parts : h('p', { class: 'muted small' }, t('replay.no_secrets'));
}

/**
 * @param {Wire.View} view The last.
 * @param {Wire.Tournament | null} tournament
 */
export function recordPanel({ game, hash, you, origin }, tournament) {
  const deal = notedDeal(game);
  const commitment = deal?.commitment ? `--commitment ${deal.commitment} ` : '';
  const seed = tournament?.seed ? `--tournament-seed ${tournament.seed} ` : '';
  const file = `hellapagos-${game}.ndjson`;
  return panel(
    t('result.record'),
    h('a', { class: 'button', href: `/v1/games/${game}/record`, download: file }, t('replay.download')),
    h('p', { class: 'muted small' }, t('replay.verify')),
    h('code', { class: 'replay-command' }, `hellapagos verify ${commitment}${seed}--hash ${hash} ${file}`),
    origin?.tournament && !seed && h('p', { class: 'muted small' }, t('replay.seed_later')),
    deal && you && h('p', { class: 'muted small' }, t('replay.entropy'), ' ', h('code', null, deal.entropy)),
  );
}
