import { piece } from '../lib/art.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { openDialog } from '../lib/ui.js';
import { characterCard } from '../table/profile.js';
import { CONTEST_VERSION, contestButton, contestDifferences, ruleText } from '../table/ruleset.js';

const ROUND = {
  reveal: 'star',
  choose: 'build',
  act: 'water',
  vote: 'vote',
  needs: 'food',
  storm: 'storm',
  sail: 'boat',
};
const FINE_PRINT = { ties: 'wood', time: 'peace', secrets: 'vote' };
const CHARACTERS = [
  'athlete',
  'elder',
  'dowser',
  'fisher',
  'forager',
  'carpenter',
  'medic',
  'sailor',
  'lookout',
  'scout',
  'diplomat',
  'drifter',
];

/**
 * @param {Record<string, string>} topics Each topic's art.
 * @param {number} version
 */
const points = (topics, version) =>
  Object.entries(topics).map(([topic, art]) =>
    h(
      'li',
      { class: 'character point' },
      piece(art),
      h('p', null, h('strong', null, t(`rules.${topic}`)), ' ', ruleText(version, `rules.${topic}_text`)),
    ),
  );

/** The rules, over whatever page is open, so that a game goes on behind them. A table or an event has its own. */
export function openRules() {
  const version = Number(document.querySelector('[data-rules]')?.getAttribute('data-rules')) || CONTEST_VERSION;
  openDialog(
    t('rules.title'),
    h('p', { class: 'notice' }, t('rules.goal')),
    version > 1 ? [h('h3', null, t('contest.title')), contestDifferences()] : contestButton(),
    h('h3', null, t('rules.round')),
    h('ol', { class: 'stack plain' }, points(ROUND, version)),
    h('h3', null, t('rules.fine_print')),
    h('ul', { class: 'stack plain' }, points(FINE_PRINT, version)),
    h('h3', null, t('rules.characters')),
    h(
      'div',
      { class: 'columns' },
      CHARACTERS.map((character) => characterCard(version, character)),
    ),
  ).classList.add('wide');
}
