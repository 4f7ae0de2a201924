const MORE_WATER = 'Starts with 1 more water.';

/** The contest preset. A key with a number in it takes the place of the plain one from that ruleset on. */
export default {
  'contest.title': 'How the contest differs',
  'contest.boat': 'The boat seats half the table, rounded up, and needs 4 wood a player within 20 rounds.',
  'contest.lots': 'Turn order is drawn by lot. Of two who built alike, the last to skip building stands lower.',
  'contest.cards': 'You start with 3 water and 3 food. A water or food card gives 4.',
  'contest.sabotage': 'A sabotage that removes wood gives you 2 water and 2 food, and doesn’t lower what you built.',
  'contest.abilities':
    'The sailor’s and carpenter’s abilities work once. The scout sees the next lot, and doesn’t go first.',
  'contest.water':
    'The athlete starts with 3 less water. The elder, forager, carpenter, lookout, scout and diplomat start with 1 more.',
  'contest.next_turn': 'Your turn: {turn} of {living}',

  'preset.contest': 'Contest: about 8 rounds, half can win',
  'tour.preset.contest': 'Contest',
  'tour.strength.expert': 'Expert',

  'ability.2.dowser': 'Gets 5 water from a water card.',
  'ability.2.fisher': 'Gets 5 food from a food card.',
  'ability.2.carpenter': 'Adds 2 wood with their first boat card.',
  'ability.2.sailor': 'Loses nothing in their first storm.',
  'ability.2.scout': 'Secretly sees the next round’s lot.',
  'start.2.athlete': 'Starts with 3 less water.',
  'start.2.elder': MORE_WATER,
  'start.2.forager': MORE_WATER,
  'start.2.carpenter': MORE_WATER,
  'start.2.lookout': MORE_WATER,
  'start.2.scout': MORE_WATER,
  'start.2.diplomat': MORE_WATER,
  'start.2.drifter': 'Its extra water, or its lack, comes with it.',
  'choose.2.sabotage': 'wood for supplies',
  'rules.2.act_text':
    'In the order of the lot, take a water or food card if one is left, add 1 wood, or remove 1 for 2 water and 2 food.',
  'rules.2.ties_text':
    'A tie between names goes against whoever built least, then whoever is later in this round’s lot.',
  'story.2.tied': '{names} tied. A tie goes against whoever built least, then whoever is later in the lot.',
  'rules.3.ties_text':
    'A tie between names goes against whoever built least, then whoever last skipped building. If they built in all the same rounds, the first round’s lot decides.',
  'story.3.tied': '{names} tied. A tie goes against whoever built least, then whoever last skipped building.',
  'story.lot': 'The lot for round {round}: {names}.',
  'story.salvaged': 'They salvage {amount} water and {amount} food.',
  'story.more_water': 'They gain {amount} water.',
  'story.less_water': 'They give up {amount} water.',

  'level.expected': 'Entrants you expect',
  'level.top':
    'Of {entrants} entrants, about {level} will win every game and finish level, so tie-breaks will pick the champion.',
  'level.cut':
    'Of {entrants} entrants, about {level} will have won every game before stage {stage}, which has {places} places, so tie-breaks will pick who goes on.',
  'level.add_rounds': { one: 'Add {count} more round before that.', other: 'Add {count} more rounds before that.' },
  'level.add_final': { one: 'Add a final, or {count} more round.', other: 'Add a final, or {count} more rounds.' },
  'level.all_fit': 'The boat seats the whole table. Choose the contest’s rules, or a smaller boat.',
};
