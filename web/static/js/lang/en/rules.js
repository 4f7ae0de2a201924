/** @type {import('../../lib/i18n.js').Messages} */
export default {
  'rules.title': 'How to play',
  'rules.goal': 'Be alive and on the boat when it sails. Everyone aboard wins, and everyone else loses.',
  'rules.round': 'Each round',
  'rules.reveal': 'Reveal.',
  'rules.reveal_text': 'Island cards turn up: one for each seat at the table, and one more.',
  'rules.choose': 'Choose.',
  'rules.choose_text': 'Secretly pick water, food, build or sabotage. All choices are shown at once.',
  'rules.act': 'Act.',
  'rules.act_text':
    'In turn, take a water or food card if one is left, add 1 wood, or remove 1. The first turn moves on one seat each round.',
  'rules.vote': 'Vote.',
  'rules.vote_text': 'Vote no, or yes against someone. If yes outweighs no, the most named player is expelled.',
  'rules.needs': 'Needs.',
  'rules.needs_text': 'Use 1 water and 1 food. Lose 1 life for each that you lack. At 0 life you die.',
  'rules.storm': 'Storm.',
  'rules.storm_text':
    'If a storm card is up, lose 1 of whichever you hold more of (water on a tie), or 1 life if you hold neither.',
  'rules.sail': 'Sail.',
  'rules.sail_text':
    'With enough wood, the boat sails. If it seats too few, a last vote picks who stays. If the rounds run out first, nobody wins.',
  'rules.fine_print': 'Good to know',
  'rules.ties': 'Ties.',
  'rules.ties_text':
    'A tie between names goes against whoever built least (builds minus sabotages), then whoever acts later this round.',
  'rules.time': 'Time.',
  'rules.time_text':
    'You can change your move until everyone has moved. If time runs out, you gather what you have less of, or vote no. Miss two in a row and nobody waits for you.',
  'rules.secrets': 'Secrets.',
  'rules.secrets_text':
    'Only the totals of a vote are announced. Ballots are shown after the game, unless the table’s record is sealed.',
  'rules.characters': 'The characters',
};
