// The head of a tournament's pages: its name, where it stands, and its champion.
import { icon } from '../lib/art.js';
import { serverNow } from '../lib/clock.js';
import { h } from '../lib/dom.js';
import { rich, t } from '../lib/i18n.js';
import { hasEnded } from './live.js';
import { badge, entrantName, eventName, officialBadge, ticker, zonedTime } from './parts.js';
import { seriesTitle } from './series.js';

/**
 * @param {import('./live.js').Live} live
 * @param {(now: Wire.Tournament) => import('../lib/dom.js').Child} links
 */
export function banner(live, links) {
  return h(
    'header',
    { class: 'tour-banner stack tight' },
    h(
      'div',
      { class: 'row spread' },
      live.part(eventName, (now) => h('h1', null, h('bdi', null, eventName(now)))),
      live.part(
        (now) => [now.status, now.you?.organiser],
        (now) => h('div', { class: 'row' }, links(now)),
      ),
    ),
    live.part(
      (now) => [{ ...now, version: 0 }, live.stale, isOverdue(now)],
      (now) =>
        now.taken_down
          ? h('p', { class: 'notice bad' }, t('tour.taken_down_text'))
          : [
              h(
                'p',
                { class: 'row tour-facts' },
                badge('status', now.status),
                now.official && officialBadge(),
                facts(now).map((fact) => fact && h('span', null, fact)),
              ),
              now.status === 'running' && now.tables_open > 0 && meter(now),
              live.stale && h('p', { class: 'notice warn' }, t('tour.stale')),
              isOverdue(now) && h('p', { class: 'notice warn' }, t('tour.start_overdue')),
              now.status === 'running' &&
                now.waits_for_players_until &&
                h(
                  'p',
                  { class: 'notice warn' },
                  rich('tour.waits_for_players', { time: ticker(now.waits_for_players_until) }),
                ),
              now.status === 'over' && !now.champion && h('p', { class: 'notice' }, t('tour.no_champion')),
              now.champion && champion(now.champion),
            ],
    ),
  );
}

/** @param {Wire.Tournament} now */
const isOverdue = ({ status, starts_at, ready }) =>
  status === 'open' && ready < 3 && Date.parse(starts_at ?? '') < serverNow();

/** @param {Wire.Tournament} now */
function facts(now) {
  const entrants = t('tour.entrants', { count: now.entrants });
  if (hasEnded(now)) return [entrants];
  if (now.status === 'open') {
    const start = now.starts_at;
    return [
      entrants,
      now.ready !== now.entrants && t('tour.ready', { count: now.ready }),
      start ? rich('tour.starts_at', { time: zonedTime(start) }) : t('tour.starts_by_hand'),
      start && !isOverdue(now) && rich('tour.time_to_go', { time: ticker(start) }),
    ];
  }
  const ticking = now.status === 'running';
  return [
    entrants,
    roundName(now),
    now.tables_open > 0 && t('tour.tables_open', { count: now.tables_open, total: now.tables }),
    now.waiting_for_go && t('tour.waiting_for_go'),
    ticking && now.next_round_at && rich('tour.next_round', { time: ticker(now.next_round_at) }),
    ticking && now.arena_ends_at && rich('tour.time_to_go', { time: ticker(now.arena_ends_at) }),
  ];
}

/** @param {Wire.Tournament} now */
function roundName({ stages, stage, stage_round: round, series }) {
  const current = stages[stage - 1];
  if (!current) return '';
  if (round && current.format === 'swiss') return t('tour.swiss_round', { round, rounds: current.rounds ?? round });
  if (series) return seriesTitle(series);
  const format = t(`tour.format.${current.format}`);
  return round ? format : t('tour.next_stage', { format });
}

/** @param {Wire.Tournament} now */
const meter = ({ tables, tables_open }) =>
  h('progress', { max: tables, value: tables - tables_open, 'aria-label': t('tour.tables_done') });

/** @param {Wire.Standing} standing */
const champion = (standing) =>
  h(
    'section',
    { class: 'tour-champion', 'aria-label': t('tour.champion') },
    icon('trophy'),
    h('p', null, h('span', { class: 'small' }, t('tour.champion')), h('strong', null, entrantName(standing))),
  );
