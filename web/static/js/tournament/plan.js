// What a tournament promises its entrants, in words.
import { icon } from '../lib/art.js';
import { h } from '../lib/dom.js';
import { isolate, list, num, rich, t } from '../lib/i18n.js';
import { isMoveADay } from '../lib/timers.js';
import { shareBox } from '../lib/share.js';
import { contestButton } from '../table/ruleset.js';
import { conditionsInWords } from './conditions.js';
import { panel, timeSpan, zonedTime } from './parts.js';

/**
 * Who gets to see a player's secret moves. It stands above every button that enters the tournament.
 * @param {Wire.Tournament} now
 */
export function disclosures(now) {
  const records = new Set(
    now.stages.filter(({ format }) => format !== 'cut').map((stage) => stage.record ?? now.record ?? 'open'),
  );
  const lines = [
    t(`tour.told.${records.size > 1 ? 'mixed' : [...records][0]}`),
    t('tour.told.organisers'),
    t('tour.told.network'),
    now.caster_delay ? t('tour.told.caster', { delay: timeSpan(now.caster_delay) }) : t('tour.told.no_caster'),
    ...(now.chat_on_air ? [now.caster_delay ? t('tour.told.chat_on_air') : t('tour.told.chat_in_replays')] : []),
  ];
  return h(
    'ul',
    { class: 'plain stack tight small tour-told' },
    lines.map((line) => h('li', null, icon('eye'), line)),
  );
}

/** @param {Wire.Stage} stage */
function stageText({ format, rounds = 0, seconds = 0, games = 0, extra_games = 0, top = 0 }) {
  if (format === 'swiss') return t('tour.plan.swiss', { count: rounds });
  if (format === 'arena') return t('tour.plan.arena', { time: timeSpan(seconds), count: games });
  if (format === 'cut') return t('tour.plan.cut', { top });
  const extra = extra_games ? t('tour.plan.extra', { count: extra_games }) : '';
  return [t('tour.plan.final', { count: games }), extra, t('tour.plan.title_rule')].join(' ');
}

/**
 * The rules that differ from `base`.
 * @param {Wire.TableRules} rules
 * @param {Wire.TableRules} base
 */
function rulesInWords(rules, base = {}) {
  /** @type {(own: object | undefined, usual: object | undefined) => string[]} */
  const numbers = (own, usual) =>
    Object.entries(own ?? {})
      .filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(Object(usual)[key]))
      .map(([key, value]) => (key === 'deck' ? t('tour.rule.deck', value) : `${t(`tour.rule.${key}`)}: ${num(value)}`));
  const { table_size: size, preset, record } = rules;
  return [
    size && size !== base.table_size && t('tour.plan.table_size', { size }),
    preset && preset !== base.preset && t(`tour.preset.${preset}`),
    record && record !== base.record && t(`tour.record.${record}`),
    ...(isMoveADay(rules.timers)
      ? [!isMoveADay(base.timers) && t('settings.move_a_day')]
      : numbers(rules.timers, base.timers)),
    ...numbers(rules.options, base.options),
  ];
}

/** @param {unknown[]} terms Those that are empty are left out. */
function chips(terms) {
  const items = terms.filter(Boolean).map((term) => h('li', null, String(term)));
  return items.length > 0 && h('ul', { class: 'plain tour-terms' }, items);
}

/** @param {Wire.Tournament} now */
export function planPanel(now) {
  const playing = now.status === 'running' || now.status === 'paused';
  const stages = now.stages.map((stage, index) =>
    h(
      'li',
      { 'aria-current': playing && index + 1 === now.stage ? 'step' : null },
      h('strong', null, t(`tour.format.${stage.format}`)),
      h('p', { class: 'small' }, stageText(stage), stage.wait && ` ${t('tour.plan.wait')}`),
      stage.starts_at && h('p', { class: 'small' }, rich('tour.plan.not_before', { time: zonedTime(stage.starts_at) })),
      chips(rulesInWords(stage, now)),
    ),
  );
  const staff = [now.owner, ...(now.organisers ?? [])].map(({ name }) => isolate(name || t('common.unnamed')));
  const terms = [
    ...rulesInWords(now),
    t(`tour.entry.${now.entry}`),
    ...conditionsInWords(now),
    now.check_in && t('tour.edit.check_in'),
    now.chat_on_air && t('tour.edit.chat_on_air'),
    now.late_join && t('tour.edit.late_join'),
    now.break_seconds && t('tour.plan.break', { time: timeSpan(now.break_seconds) }),
  ];
  return panel(
    t('tour.plan.title'),
    h('ol', { class: 'plain tour-steps' }, stages),
    chips(terms),
    [now, ...now.stages].some(({ preset }) => preset === 'contest') && contestButton(),
    h('p', { class: 'small' }, t('tour.plan.run_by', { names: list(staff) })),
    h(
      'details',
      { class: 'small' },
      h('summary', null, t('tour.plan.fairness')),
      h(
        'div',
        { class: 'stack tight' },
        disclosures(now),
        h('p', null, t('tour.plan.commitment'), ' ', h('code', null, now.commitment)),
        now.seed && h('p', null, t('tour.plan.seed'), ' ', h('code', null, now.seed)),
      ),
    ),
    shareBox(`/t/${now.id}`),
  );
}
