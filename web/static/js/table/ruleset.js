// Words that depend on the version of the rules that a table plays by.
import { piece } from '../lib/art.js';
import { h } from '../lib/dom.js';
import { has, t } from '../lib/i18n.js';
import { button, openDialog } from '../lib/ui.js';

/** What the pages play unless someone chooses another preset. */
export const CONTEST_VERSION = 2;

/** Each difference's art. */
const CONTEST = { boat: 'boat', lots: 'star', cards: 'food', sabotage: 'sabotage', abilities: 'storm', water: 'water' };

/**
 * The newest of `area.3.name` and `area.2.name` that a version has reached.
 * @type {(version: number | undefined, key: string) => string | undefined}
 */
function versioned(version = 1, key) {
  if (version < 2) return undefined;
  const own = key.replace('.', `.${version}.`);
  return has(own) ? own : versioned(version - 1, key);
}

/**
 * A message under a ruleset, or the plain one if no version has changed it.
 * @param {number | undefined} version
 * @param {string} key
 * @param {Record<string, string | number>} [values]
 */
export const ruleText = (version, key, values) => t(versioned(version, key) ?? key, values);

/**
 * All that a character's card says: its ability, and how its supplies differ.
 * @param {number | undefined} version
 * @param {string | undefined} character
 */
export function cardText(version, character) {
  const [ability, start] = [ruleText(version, `ability.${character}`), versioned(version, `start.${character}`)];
  return start ? `${ability} ${t(start)}` : ability;
}

export const contestDifferences = () =>
  h(
    'ul',
    { class: 'story plain' },
    Object.entries(CONTEST).map(([topic, art]) => h('li', { class: 'line' }, piece(art), t(`contest.${topic}`))),
  );

export const contestButton = () =>
  button(t('contest.title'), () => openDialog(t('contest.title'), contestDifferences()), 'small');
