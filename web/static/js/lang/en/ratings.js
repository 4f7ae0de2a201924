/** @type {import('../../lib/i18n.js').Messages} */
export default {
  'rating.leaderboard': 'Leaderboard',
  'rating.own': 'My rating',
  'rating.empty': 'Nobody is rated yet. Play a quick match or a tournament to be the first.',
  'rating.unrated': 'No rated games yet.',
  'rating.how':
    'Tournament and quick-match games of the contest, with no bots and no changed numbers, are rated. A rating starts at 0. It rises as you board the boat while others don’t, and as more games make it surer.',
  'rating.skill': 'Estimated skill {mu}, give or take {sigma}. The rating is the estimate less three times that doubt.',
  'rating.wins': 'Wins',
  'rating.recent': 'Recent games',
  'rating.game': 'Game',
  'rating.result': 'Result',
  'rating.change': 'Change',
  'rating.won': 'Won',
  'rating.lost': 'Lost',
  'rating.boarded': '{winners} of {seats} boarded',
  'rating.tournament': 'Tournament',
  'rating.quick_match': 'Quick match',
};
